#include "scheduler/kueue/topology/binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster::kueue {
namespace {

using Flavors = std::vector<const KueueConfig::Flavor*>;

// Those of the queue's flavors that exist.
Flavors flavors_of(const KueueConfig::ClusterQueue& queue, const KueueConfig& config) {
  Flavors flavors;
  for (const KueueConfig::ResourceGroup& group : queue.member.groups) {
    for (const KueueConfig::FlavorQuotas& each : group.flavors) {
      if (const KueueConfig::Flavor* flavor = config.flavor(each.flavor)) flavors.push_back(flavor);
    }
  }
  return flavors;
}

void add_need(std::vector<ResourceNeed>& needs, ResourceNeed more) {
  const auto own = std::ranges::find(needs, more.resource, &ResourceNeed::resource);
  if (own == needs.end()) {
    needs.push_back(more);
  } else {
    own->amount += more.amount;
  }
}

// The first of the roles to ask of each resource group chooses its flavor for them all.
void join_requests(const std::vector<std::size_t>& roles, std::vector<PodSet>& sets) {
  std::map<std::size_t, PodSet::Request::Place> firsts;
  for (const std::size_t role : roles) {
    for (std::size_t index = 0; index < sets[role].requests.size() && sets[role].count > 0;
         ++index) {
      PodSet::Request& request = sets[role].requests[index];
      const auto [first, is_new] = firsts.try_emplace(request.resource_group, role, index);
      if (!is_new) request.follows = first->second;
      auto& joint = sets[first->second.first].requests[first->second.second].joint_needs;
      for (const auto& [resource, amount] : request.needs)
        add_need(joint, {resource, amount * sets[role].count});
    }
  }
}

void add_dumped_domains(std::uint32_t pod_set, const DumpedPodSet& dumped,
                        AdmissionSpec& admission) {
  for (const auto& [labels, count] : dumped.domains)
    admission.dumped_domains.push_back({pod_set, labels, count});
}

}  // namespace

std::string pod_set_named_by(const PodTemplate& pod) {
  const std::string name = pod.label(kPodSetLabel);
  return name.empty() ? pod.annotation_or_label(kRoleHashKey) : name;
}

TopologyBinder::TopologyBinder(const JobRequest& request, const Catalog& catalog,
                               const KueueConfig::ClusterQueue* queue)
    : request_(&request),
      catalog_(&catalog),
      config_(&config_in(catalog.settings())),
      set_indices_(request.parts.size()) {
  if (queue == nullptr && !config_->queues.empty()) return;
  const auto flavors = queue != nullptr ? flavors_of(*queue, *config_) : Flavors();
  knows_topology_ =
      queue != nullptr && std::ranges::none_of(flavors, &KueueConfig::Flavor::topology_is_unknown);
  warn_of_idle_keys();
  if (!knows_topology_) return;
  if (request.existing_group != nullptr)
    dumped_ = std::any_cast<DumpedAdmission>(&request.existing_group->details);
  const bool is_implied = !flavors.empty() && std::ranges::none_of(flavors, [](const auto* flavor) {
    return flavor->levels.empty();
  });
  for (std::size_t role = 0; role < request.job_template->roles.size(); ++role) {
    if (request.parts[role].joins) add_role(role, is_implied);
  }
  for (NamedSet& own : sets_) pair_up(own);
}

void TopologyBinder::warn_of_idle_keys() {
  for (const std::string_view key :
       {kRequiredKey, kPreferredKey, kSliceLevelKey, kSliceLayersKey}) {
    const auto has_it = [&](const JobRequest::Part& part) {
      return part.role->pod.annotations.contains(key);
    };
    if (std::ranges::any_of(request_->parts, has_it)) {
      if (knows_topology_) continue;
      warnings_.push_back(
          {.text = fmt::format("{} does nothing without a Topology", key),
           .remedy = "add it to the inputs, with the ResourceFlavor that names it"});
    } else if (!request_->workload->label(key).empty()) {
      warnings_.push_back({.text = fmt::format("Kueue ignores {} where it stands", key),
                           .remedy = "make it an annotation of the pod template"});
    }
  }
}

void TopologyBinder::add_role(std::size_t role, bool is_implied) {
  const JobRequest::Part& part = request_->parts[role];
  TopologyRequest request = topology_request_in(part.role->pod.annotations);
  if (!request.fault.empty()) {
    refuse(
        fmt::format("Kueue refuses the annotations of its {} ({})", part.role->name, request.fault),
        "correct them");
    return;
  }
  const bool is_dump = request_->workload->existing.has_value();
  const bool has_only_one = dumped_ != nullptr && dumped_->size() == 1;
  const std::string given =
      has_only_one ? dumped_->begin()->first : pod_set_named_by(part.role->pod);
  const std::string name = given.empty() ? part.role->name : given;
  const DumpedPodSet* dumped = nullptr;
  if (dumped_ != nullptr && dumped_->contains(name) && !dumped_->at(name).domains.empty())
    dumped = &dumped_->at(name);
  if (!request.is_explicit && !is_implied && dumped == nullptr) return;

  const std::vector<ResourceNeed>& needs = (*catalog_)[part.cls].needs;
  auto own = std::ranges::find_if(sets_, [&](const NamedSet& each) {
    return each.name == name && (!given.empty() || (is_dump && each.set.shape.needs == needs));
  });
  const bool is_new = own == sets_.end();
  if (is_new) own = sets_.insert(own, {name, {}, {.request = std::move(request)}, dumped});
  set_indices_[role] = own - sets_.begin();
  own->roles.push_back(role);
  own->set.is_requested = own->set.request.is_explicit || is_implied;
  own->set.name_space = request_->workload->name_space;
  own->set.count += part.role->replicas;
  if (is_new) own->set.shape = {pod_of(role).constraints, needs, {}, own->set.request.slices};
}

void TopologyBinder::pair_up(NamedSet& own) {
  const TopologyRequest& request = own.set.request;
  if (request.group.empty()) return;
  std::vector<const NamedSet*> others;
  for (const NamedSet& each : sets_) {
    if (&each != &own && each.set.request.group == request.group) others.push_back(&each);
  }
  const TopologyPodSet* other = others.size() == 1 ? &others.front()->set : nullptr;
  if (other == nullptr || (own.set.count != 1 && other->count != 1) ||
      other->request.mode != request.mode || other->request.level != request.level) {
    // A dump may lack the pods of one of the two.
    if (request_->workload->existing) return;
    refuse("Kueue refuses the pod set group " + in_quotes(request.group),
           "give it one leader pod and one role of workers, with the same topology");
    return;
  }
  own.set.partner = static_cast<std::uint32_t>(others.front()->roles.front());
  own.set.is_leader =
      own.set.count != other->count ? own.set.count < other->count : others.front() < &own;
  if (!own.set.is_leader) own.set.shape.leader_needs = other->shape.needs;
}

const TopologyBinder::NamedSet* TopologyBinder::set_of(std::size_t role) const {
  const std::optional<std::size_t>& index = set_indices_[role];
  return index ? &sets_[*index] : nullptr;
}

PodTemplate TopologyBinder::pod_of(std::size_t role) const {
  PodTemplate pod = request_->parts[role].role->pod;
  if (const NamedSet* own = set_of(role); own != nullptr && own->dumped != nullptr) {
    for (const auto& [level, value] : own->dumped->domains.front().first)
      pod.constraints.node_selector.erase(level);
  }
  return pod;
}

std::vector<std::size_t> TopologyBinder::companions_of(std::size_t role) const {
  const NamedSet* own = set_of(role);
  if (own == nullptr) return {role};
  std::vector<std::size_t> roles = own->roles;
  if (own->set.partner) append_to(roles, set_of(*own->set.partner)->roles);
  std::ranges::sort(roles);
  return roles;
}

bool TopologyBinder::suits(std::size_t role, const KueueConfig::Flavor& flavor) const {
  const NamedSet* own = set_of(role);
  if (own == nullptr) return flavor.suits(request_->parts[role].role->pod.constraints);
  return flavor.suits(own->set.shape.constraints) &&
         (!own->set.partner || flavor.suits(set_of(*own->set.partner)->set.shape.constraints));
}

bool TopologyBinder::allows(std::size_t role, const KueueConfig::Flavor& flavor,
                            const std::vector<ResourceNeed>& needs) const {
  // The role that later attempts fall back to is bound again with them.
  if (!knows_topology_ || role >= request_->job_template->roles.size()) return true;
  const NamedSet* own = set_of(role);
  if (own == nullptr) return flavor.levels.empty() || fault_;
  if (!flavor.levels.empty()) return tiers_of(own->set.request, flavor.levels).has_value();
  return needs.size() == 1 && needs.front().resource == kPods;
}

TopologyBinder::Fault TopologyBinder::mismatch_of(std::size_t role,
                                                  const std::string& queue_name) const {
  const std::string& name = request_->parts[role].role->name;
  const NamedSet* own = set_of(role);
  if (own == nullptr) {
    return {.text = fmt::format("its {} asks for no topology, and the flavors of {} that suit it "
                                "take only pods that do",
                                name, queue_name),
            .remedy = fmt::format("annotate its pods with {}: \"true\"", kUnconstrainedKey)};
  }
  const TopologyRequest& request = own->set.request;
  std::vector<std::string> levels;
  if (!request.level.empty()) levels.push_back(request.level);
  for (const SliceRequest& slice : request.slices) levels.push_back(slice.level);
  const std::string wanted =
      levels.empty() ? "" : " with " + joined(levels, " and, no higher than that, ");
  return {.text = fmt::format("no flavor of {} that suits its {} has a topology{}", queue_name,
                              name, wanted),
          .remedy = "name a level of the flavor's Topology, or give the flavor a topologyName"};
}

void TopologyBinder::finish(std::vector<PodSet>& sets, AdmissionSpec& admission) {
  for (const NamedSet& own : sets_) {
    const auto first = static_cast<std::uint32_t>(own.roles.front());
    sets[first].topology = std::make_shared<TopologyPodSet>(own.set);
    admission.pod_set_names[first] = own.name;
    for (const std::size_t role : own.roles) admission.roles[role].pod_set = first;
    if (own.dumped != nullptr) add_dumped_domains(first, *own.dumped, admission);
    const std::vector<std::size_t> companions = companions_of(first);
    if (companions.size() > 1 && companions.front() == first) join_requests(companions, sets);
    check(own, sets);
  }
  if (dumped_ == nullptr) return;
  for (const auto& [name, dumped] : *dumped_) {
    if (!dumped.domains.empty() && std::ranges::count(sets_, name, &NamedSet::name) == 0)
      add_dumped_set(name, dumped, sets, admission);
  }
}

void TopologyBinder::check_labels(const PodSet& set) {
  const auto& existing = request_->workload->existing;
  if (fault_ || (existing && existing->is_admitted)) return;
  const std::vector<KueueConfig::Flavor>& flavors = config_in(catalog_->settings()).flavors;
  const auto is_unlabelled = [&](int flavor) { return !flavors[flavor].missing_level.empty(); };
  for (const PodSet::Request& request : set.requests) {
    if (request.flavors.empty() || !std::ranges::all_of(request.flavors, is_unlabelled)) continue;
    const KueueConfig::Flavor& flavor = flavors[request.flavors.front()];
    fault_ =
        Fault{.text = fmt::format("the nodes of the flavor {} lack the label {} of its Topology",
                                  in_quotes(flavor.name), flavor.missing_level),
              .remedy = "label the nodes with every level, as a pool's topology does"};
  }
}

void TopologyBinder::check(const NamedSet& own, const std::vector<PodSet>& sets) {
  const auto asks_for_quota = [&](std::size_t role) { return !sets[role].requests.empty(); };
  // Kueue finds no room for a pod that has no requests at all, not even for a leader.
  if (own.set.count > 0 &&
      (own.set.shape.needs.size() == 1 ||
       std::ranges::none_of(companions_of(own.roles.front()), asks_for_quota))) {
    fault_ = fault_.value_or(Fault{
        .text =
            fmt::format("its {} requests nothing of a flavor, and so has no topology", own.name),
        .remedy = "let it request a resource that the ClusterQueue covers"});
  }
  if (own.set.count > 0 && own.dumped == nullptr) check_labels(sets[own.roles.front()]);
  if (own.set.request.slices.empty() || request_->workload->existing) return;
  const int size = own.set.request.slices.front().size;
  const std::string facts =
      fmt::format("its {} has {} in slices of {}", own.name, counted(own.set.count, "pod"), size);
  const std::string remedy = "make the number of pods a multiple of the slice size";
  if (size > own.set.count) {
    refuse(facts + ", which Kueue refuses", remedy);
  } else if (own.set.count % size != 0) {
    warnings_.push_back({.rule = kUnreachableRule,
                         .text = facts + ", and Kueue never ungates the pods that are left over",
                         .remedy = remedy});
  }
}

// A pod set of which the dump has no pod still holds its domains.
void TopologyBinder::add_dumped_set(const std::string& name, const DumpedPodSet& dumped,
                                    std::vector<PodSet>& sets, AdmissionSpec& admission) const {
  const auto has_topology = [&](const auto& entry) {
    const KueueConfig::Flavor* flavor = config_->flavor(entry.second);
    return flavor != nullptr && !flavor->levels.empty();
  };
  const auto given = std::ranges::find_if(dumped.flavors, has_topology);
  if (given == dumped.flavors.end()) return;
  TopologyPodSet set{.request = topology_request_in(dumped.pod.annotations),
                     .name_space = request_->workload->name_space};
  Amounts request = catalog_->resources().dense(requests_of(dumped.pod));
  request[kPods] = 1;
  set.shape = {.constraints = dumped.pod.constraints, .slices = set.request.slices};
  for (ResourceId resource = 0; resource < request.size(); ++resource) {
    if (request[resource] > 0) set.shape.needs.push_back({resource, request[resource]});
  }
  const auto index = static_cast<std::uint32_t>(sets.size());
  const auto flavor = static_cast<int>(config_->flavor(given->second) - config_->flavors.data());
  sets.push_back({.requests = {{set.shape.needs, {flavor}}}});
  sets.back().topology = std::make_shared<TopologyPodSet>(std::move(set));
  admission.pod_set_names[index] = name;
  add_dumped_domains(index, dumped, admission);
}

void TopologyBinder::refuse(std::string text, std::string remedy) {
  if (!fault_) fault_ = {Reason::kRejected, "", std::move(text), std::move(remedy)};
}

}  // namespace muster::kueue
