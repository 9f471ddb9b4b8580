// Kueue's queues, flavors and cohorts, in v1beta1 and v1beta2.

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "scheduler/core/routing.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/group_binding.hpp"
#include "scheduler/kueue/local_queues/fair_sharing_reader.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

using PreemptionPolicy = KueueConfig::PreemptionPolicy;

template <typename Meaning, std::size_t kCount>
using Words = std::array<std::pair<std::string_view, Meaning>, kCount>;

constexpr Words<bool, 2> kIsStrict = {{{"BestEffortFIFO", false}, {"StrictFIFO", true}}};
constexpr Words<bool, 3> kIsHeld = {{{"None", false}, {"Hold", true}, {"HoldAndDrain", true}}};
constexpr Words<PreemptionPolicy, 3> kWithinQueue = {
    {{"Never", PreemptionPolicy::kNobody},
     {"LowerPriority", PreemptionPolicy::kLowerPriority},
     {"LowerOrNewerEqualPriority", PreemptionPolicy::kLowerOrNewerEqual}}};
constexpr Words<PreemptionPolicy, 3> kWithinCohort = {
    {{"Never", PreemptionPolicy::kNobody},
     {"LowerPriority", PreemptionPolicy::kLowerPriority},
     {"Any", PreemptionPolicy::kAny}}};
constexpr Words<bool, 2> kPreemptsToBorrow = {{{"Never", false}, {"LowerPriority", true}}};
constexpr Words<bool, 3> kWhenCanBorrow = {
    {{"MayStopSearch", false}, {"Borrow", false}, {"TryNextFlavor", true}}};
constexpr Words<bool, 3> kWhenCanPreempt = {
    {{"MayStopSearch", false}, {"Preempt", false}, {"TryNextFlavor", true}}};
constexpr Words<bool, 2> kPrefersPreempting = {
    {{"BorrowingOverPreemption", false}, {"PreemptionOverBorrowing", true}}};

template <typename Target, typename Choices>
void read_word(const Value& map, std::string_view key, Target& target, const Choices& choices) {
  if (!as_text(map[key]).empty()) target = as_choice(map[key], choices);
}

KueueConfig::FlavorQuotas as_flavor_quotas(const Value& value,
                                           const std::vector<std::string>& covered) {
  value.allow_only({"name", "resources"});
  KueueConfig::FlavorQuotas flavor{as_name(value.require("name"))};
  for (const Value& entry : value.require("resources").list()) {
    entry.allow_only({"name", "nominalQuota", "borrowingLimit", "lendingLimit"});
    const Value& name = entry.require("name");
    if (std::ranges::count(covered, as_name(name)) == 0)
      name.refuse("which is not among the coveredResources", "add it there");
    KueueConfig::Quota quota{as_quantity(entry.require("nominalQuota"))};
    read_if_given(entry, "borrowingLimit", quota.borrowing_limit, as_quantity);
    read_if_given(entry, "lendingLimit", quota.lending_limit, as_quantity);
    if (!flavor.resources.emplace(name.text, quota).second)
      name.refuse("for the second time", "keep one");
  }
  for (const std::string& resource : covered) {
    if (flavor.resources.contains(resource)) continue;
    throw InputError(value.origin,
                     "the flavor " + in_quotes(flavor.flavor) + " has no quota of " + resource,
                     "give each flavor all the coveredResources, if need be with nominalQuota: 0");
  }
  return flavor;
}

std::vector<KueueConfig::ResourceGroup> as_resource_groups(const Value& list) {
  std::vector<KueueConfig::ResourceGroup> groups;
  std::set<std::string> covered;
  for (const Value& entry : list.list()) {
    entry.allow_only({"coveredResources", "flavors"});
    KueueConfig::ResourceGroup& group = groups.emplace_back();
    group.resources = as_names(entry.require("coveredResources"));
    for (const std::string& resource : group.resources) {
      if (!covered.insert(resource).second)
        throw InputError(entry.origin, resource + " is covered twice",
                         "keep it in one resource group");
    }
    for (const Value& flavor : entry.require("flavors").list())
      group.flavors.push_back(as_flavor_quotas(flavor, group.resources));
  }
  return groups;
}

// Each version has its own name for the cohort above.
KueueConfig::CohortMember as_member(const Value& object, const char* old_key, const char* new_key) {
  const Value& spec = object["spec"];
  KueueConfig::CohortMember member{
      .name = required_name(object),
      .origin = object.origin,
      .cohort = as_text(spec[spec.find(new_key) != nullptr ? new_key : old_key]),
      .groups = as_resource_groups(spec["resourceGroups"])};
  spec["fairSharing"].allow_only({"weight"});
  if (const Value* weight = spec["fairSharing"].find("weight"))
    member.weight = static_cast<double>(as_quantity(*weight).in_thousandths()) / 1000;
  for (const Value& group : spec["resourceGroups"].list()) {
    for (const Value& flavor : group["flavors"].list()) {
      for (const Value& quota : flavor["resources"].list()) {
        for (const char* key : {"borrowingLimit", "lendingLimit"}) {
          if (quota.find(key) != nullptr && member.cohort.empty())
            quota[key].refuse("but it has no cohort, and Kueue refuses that",
                              std::string("remove it, or set ") + new_key);
        }
      }
    }
  }
  return member;
}

void read_preemption(const Value& preemption, KueueConfig::ClusterQueue& queue) {
  preemption.allow_only({"withinClusterQueue", "reclaimWithinCohort", "borrowWithinCohort"});
  read_word(preemption, "withinClusterQueue", queue.within_queue, kWithinQueue);
  read_word(preemption, "reclaimWithinCohort", queue.within_cohort, kWithinCohort);
  const Value& borrow = preemption["borrowWithinCohort"];
  borrow.allow_only({"policy", "maxPriorityThreshold"});
  read_word(borrow, "policy", queue.preempts_to_borrow, kPreemptsToBorrow);
  read_if_given(borrow, "maxPriorityThreshold", queue.borrow_threshold, any_integer);
  if (queue.preempts_to_borrow && queue.within_cohort == PreemptionPolicy::kNobody)
    borrow["policy"].refuse("but reclaimWithinCohort is Never", "set that to LowerPriority or Any");
}

}  // namespace

JobScope jobs_awaiting_queue(const std::string& name) {
  return both(jobs_awaiting(kName), [name](const Workload& workload, const Scenario& scenario) {
    const auto local =
        config_in(scenario.settings)
            .local_queue(workload.name_space,
                         local_queue_of(workload, queue_setting_is_placers(workload, scenario)));
    return local && local->cluster_queue == name;
  });
}

void read_cluster_queue(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos(
      {"cohort", "cohortName", "resourceGroups", "namespaceSelector", "queueingStrategy",
       "preemption", "flavorFungibility", "fairSharing", "stopPolicy", "admissionScope"},
      reading.notes());
  KueueConfig::ClusterQueue queue{.member = as_member(object, "cohort", "cohortName"),
                                  .namespaces = as_label_selector(spec["namespaceSelector"])};
  read_word(spec, "queueingStrategy", queue.strict, kIsStrict);
  read_word(spec, "stopPolicy", queue.held, kIsHeld);
  read_preemption(spec["preemption"], queue);
  const Value& fungibility = spec["flavorFungibility"];
  fungibility.allow_only({"whenCanBorrow", "whenCanPreempt", "preference"});
  read_word(fungibility, "whenCanBorrow", queue.tries_next_before_borrowing, kWhenCanBorrow);
  read_word(fungibility, "whenCanPreempt", queue.tries_next_before_preempting, kWhenCanPreempt);
  read_word(fungibility, "preference", queue.prefers_preempting, kPrefersPreempting);
  for (const char* key : {"admissionChecks", "admissionChecksStrategy"})
    reading.add_unmodelled(spec[key], "the ClusterQueue", jobs_awaiting_queue(queue.member.name));
  queue.is_usage_based = is_usage_based(spec["admissionScope"]);
  if (queue.is_usage_based)
    doubt_order_without_configuration(spec["admissionScope"],
                                      jobs_awaiting_queue(queue.member.name), *reading.scenario);
  warn_not_modelled(spec["concurrentAdmissionPolicy"], reading.notes());
  reading.scenario->settings.plugins.edit<KueueConfig>().queues.push_back(std::move(queue));
}

void read_cohort(const Value& object, ObjectReading& reading) {
  object["spec"].warn_of_typos({"parent", "parentName", "resourceGroups", "fairSharing"},
                               reading.notes());
  reading.scenario->settings.plugins.edit<KueueConfig>().cohorts.push_back(
      as_member(object, "parent", "parentName"));
}

void read_local_queue(const Value& object, ObjectReading& reading) {
  const Value& spec = object.require("spec");
  KueueConfig::LocalQueue queue{as_name(spec.require("clusterQueue"))};
  read_word(spec, "stopPolicy", queue.held, kIsHeld);
  read_fair_sharing(object, queue);
  reading.scenario->settings.plugins.edit<KueueConfig>()
      .local_queues[name_of_object(object).name_space + "/" + required_name(object)] = queue;
}

void read_resource_flavor(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos({"nodeLabels", "nodeTaints", "tolerations", "topologyName"}, reading.notes());
  reading.scenario->settings.plugins.edit<KueueConfig>().flavors.push_back(
      {required_name(object), as_labels(spec["nodeLabels"]), as_taints(spec["nodeTaints"]),
       as_tolerations(spec["tolerations"]), as_text(spec["topologyName"])});
}

void read_workload_priority_class(const Value& object, ObjectReading& reading) {
  reading.scenario->settings.plugins.edit<KueueConfig>().priority_classes[required_name(object)] =
      as_integer(object.require("value"));
}

}  // namespace muster::kueue
