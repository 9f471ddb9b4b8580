#include "import/devices/claim_users.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "import/devices/claim_demand.hpp"

namespace muster {
namespace {

// The API's limit on a claim's status.reservedFor.
constexpr int kMostPodsOfAClaim = 256;
// Every DeviceClass backs an extended resource of this prefix and its own name.
constexpr std::string_view kImplicitResourcePrefix = "deviceclass.resource.kubernetes.io/";

bool is_waiting(const Dump::Pod& pod) { return pod.state.state == ExistingPod::State::kPending; }
bool is_on_a_node(const Dump::Pod& pod) { return !is_waiting(pod) && !pod.state.finished(); }

// A ResourceClaim or a template, with the pods that name it.
struct UsedClaim {
  std::string title;
  // Null if it is not among the inputs.
  const ResourceClaim* spec = nullptr;
  // Whether each pod gets a claim of its own.
  bool is_template = false;
  // How many pods may want it at once, and how many of the dump's have it on a node.
  std::int64_t users = 0;
  int holders = 0;
  ClaimDemand wanted;

  [[nodiscard]] bool is_allocated() const { return spec != nullptr && spec->allocation; }
};

class ClaimSettlement {
 public:
  explicit ClaimSettlement(ObjectReading& reading)
      : reading_(&reading),
        scenario_(reading.scenario),
        objects_(&reading.devices),
        bindings_(&scenario_->admission.devices),
        sets_(reading.devices, scenario_->pools),
        judge_(reading.devices, sets_, scenario_->status->gaps),
        withheld_(sets_.named({})) {}

  void settle() {
    find_users();
    if (claims_.empty() && extended_.empty()) return;
    sets_.count_classes(classes_in_use());
    judge_claims();
    withhold_devices_of_absent_pods();
    sets_.publish(withheld_);
    doubt_interfering_claims();
    for (auto& [resource, claim] : extended_) bind_extended_resource(resource, claim);
    for (auto& [key, claim] : claims_) bindings_->claims[key] = binding_of(key, claim);
    bind_pods();
    charge_standing_claims();
  }

 private:
  // Visits each pod with its namespace and the number of such pods, except those of the dump.
  template <typename Visit>
  void for_each_template(Visit visit) {
    for (Workload* workload : scenario_->all_workloads()) {
      const auto* known = std::get_if<Submissions>(&workload->arrivals.pattern);
      const int jobs = known != nullptr && known->size() < 2 ? 1 : 2;
      for (JobTemplate& job_template : workload->templates) {
        for (Role& role : job_template.roles)
          visit(role.pod, workload->name_space, std::int64_t{jobs} * std::max(1, role.replicas));
      }
    }
    for (DaemonSet& daemon : scenario_->daemon_sets) visit(daemon.pod, daemon.pod.name_space, 1);
  }

  void find_users() {
    // An overlay may yet give pods these requests.
    for (const auto& [name, each] : objects_->classes) {
      if (!each.extended_resource.empty() && !sets_.empty())
        extended_resource(each.extended_resource);
    }
    for (Dump::Pod& pod : reading_->dump.pods) {
      if (pod.state.finished()) continue;
      follow_generated_claims(pod);
      for (UsedClaim* claim : use(pod.spec, pod.spec.name_space)) {
        ++claim->users;
        claim->holders += is_on_a_node(pod) ? 1 : 0;
      }
    }
    for_each_template([&](PodTemplate& pod, const std::string& name_space, std::int64_t count) {
      for (UsedClaim* claim : use(pod, name_space)) claim->users += count;
    });
    // These describe pods that the dump may or may not have.
    const auto expect = [&](const PodTemplate& pod, const std::string& name_space, int count) {
      for (UsedClaim* claim : use(pod, name_space))
        claim->users = std::max<std::int64_t>(claim->users, count);
    };
    for (const Dump::Group& group : reading_->dump.groups) {
      for (const Dump::PodSet& set : group.pod_sets) expect(set.pod, group.name_space, set.count);
    }
    for (const JobStatus& job : scenario_->status->jobs) {
      for (const Role& role : job.roles) expect(role.pod, job.name_space, role.replicas);
    }
  }

  // Once a claim has been made from a template, the pod has that claim, whatever becomes of the
  // template. Messages still name the template, so that a job's pods stay alike.
  void follow_generated_claims(Dump::Pod& pod) {
    const auto is_of_its_devices = [&](const QuotaLimit& quota) {
      return quota.name_space == pod.spec.name_space && quota.measure.ends_with(kDeviceQuotaSuffix);
    };
    for (DeviceClaim& claim : pod.spec.devices.claims) {
      const std::string made = std::exchange(claim.generated, "");
      pod.spec.devices.awaits_claim |=
          claim.is_template && made.empty() && is_waiting(pod) &&
          std::ranges::any_of(scenario_->admission.quotas, is_of_its_devices);
      const auto found = objects_->claims.find({pod.spec.name_space, made});
      if (found == objects_->claims.end()) continue;
      claims_[{pod.spec.name_space, made, false}] = {title_of(claim), &found->second, true};
      claim.generated = std::exchange(claim.name, made);
      claim.is_template = false;
    }
  }

  std::set<UsedClaim*> use(const PodTemplate& pod, const std::string& name_space) {
    std::set<UsedClaim*> used;
    for (const DeviceClaim& claim : pod.devices.claims) {
      const auto& known = claim.is_template ? objects_->templates : objects_->claims;
      const auto found = known.find({name_space, claim.name});
      const UsedClaim fresh{title_of(claim), found == known.end() ? nullptr : &found->second,
                            claim.is_template};
      used.insert(
          &claims_.try_emplace({name_space, claim.name, claim.is_template}, fresh).first->second);
    }
    if (objects_->classes.empty() || sets_.empty()) return used;
    for (const auto& [resource, amount] : requests_of(pod)) {
      if (UsedClaim* claim = amount.is_zero() ? nullptr : extended_resource(resource))
        used.insert(claim);
    }
    return used;
  }

  // Null unless a DeviceClass backs the resource.
  UsedClaim* extended_resource(const std::string& resource) {
    const std::string name = class_behind(resource);
    if (name.empty()) return nullptr;
    ResourceClaim& spec = extended_specs_[resource];
    spec.requests = {{.device_class = name}};
    return &extended_.try_emplace(resource, UsedClaim{resource, &spec, true}).first->second;
  }

  // Of several classes with one extendedResourceName, the newest counts. Empty if there is none.
  [[nodiscard]] std::string class_behind(const std::string& resource) const {
    std::string found;
    for (const auto& [name, each] : objects_->classes) {
      if (resource == fmt::format("{}{}", kImplicitResourcePrefix, name)) return name;
      if (each.extended_resource == resource &&
          (found.empty() || each.created > objects_->classes.at(found).created))
        found = name;
    }
    return found;
  }

  [[nodiscard]] std::vector<UsedClaim*> all_claims() {
    std::vector<UsedClaim*> all;
    all.reserve(claims_.size() + extended_.size());
    for (auto& [key, claim] : claims_) all.push_back(&claim);
    for (auto& [resource, claim] : extended_) all.push_back(&claim);
    return all;
  }

  std::set<std::string> classes_in_use() {
    std::set<std::string> classes;
    for (const UsedClaim* claim : all_claims()) {
      if (claim->spec == nullptr) continue;
      for (const DeviceRequest& request : claim->spec->requests) {
        if (objects_->classes.contains(request.device_class)) classes.insert(request.device_class);
      }
    }
    return classes;
  }

  void judge_claims() {
    for (UsedClaim* claim : all_claims()) {
      if (claim->spec != nullptr && !claim->is_allocated())
        claim->wanted = judge_.demand_of(*claim->spec, claim->title);
    }
    for (auto& [key, claim] : claims_) {
      const auto& [name_space, name, is_template] = key;
      if (claim.spec == nullptr) claim.wanted.demand = judge_.demand_of_absent({name, is_template});
    }
  }

  [[nodiscard]] DeviceSets::Set devices_of(const ResourceClaim& claim) const {
    return sets_.named(claim.allocation.value_or(std::vector<std::string>()));
  }

  // An allocated claim keeps its devices even if none of the dump's pods would give them back.
  void withhold_devices_of_absent_pods() {
    std::map<DeviceObjects::Key, Dump::Pod*> pods;
    for (Dump::Pod& pod : reading_->dump.pods) pods[{pod.spec.name_space, pod.state.name}] = &pod;
    for (const auto& [key, claim] : objects_->claims) {
      const auto used = claims_.find({key.first, key.second, false});
      if (!claim.allocation || (used != claims_.end() && used->second.holders > 0)) continue;
      const auto pod = claim.reserved_for.size() == 1
                           ? pods.find({key.first, claim.reserved_for[0]})
                           : pods.end();
      if (used != claims_.end() || pod == pods.end()) {
        withheld_ |= devices_of(claim);
      } else if (is_on_a_node(*pod->second)) {
        // The scheduler made this claim for an extended resource.
        add_to(held_by_pod_[pod->second], sets_.requests_of_holder(devices_of(claim)));
      }
    }
  }

  void doubt_interfering_claims() {
    // Each set of devices with the claims that may yet take from it, or that hold some of it
    // without the dump saying which.
    std::map<DeviceSets::Set, std::vector<UsedClaim*>> takers;
    std::string unknown_holder;
    for (UsedClaim* claim : all_claims()) {
      if (claim->users == 0) continue;
      for (const DeviceSets::Set& each : claim->wanted.choices) takers[each].push_back(claim);
      if (claim->holders > 0 && !claim->is_allocated() && claim->wanted.choices.empty() &&
          (claim->wanted.demand.spoils_run || claim->spec == nullptr))
        unknown_holder = claim->title;
    }
    for (const auto& [devices, claims] : takers) {
      std::string doubt;
      for (const auto& [others, rivals] : takers) {
        if (!doubt.empty() || !sets_.interfere(devices, others)) continue;
        doubt =
            fmt::format("the choice among a node's unlike devices ({} selects some of them too)",
                        rivals.front()->title);
      }
      if (!unknown_holder.empty())
        doubt = "the use of devices by the running pods of " + unknown_holder;
      for (UsedClaim* claim : claims) {
        if (!doubt.empty()) claim->wanted.demand.add_doubt(doubt);
        if (devices.intersects(withheld_) && !fits_somewhere(claim->wanted.demand.requests))
          doubt_lack_of_withheld_devices(*claim);
      }
    }
  }

  // Without the withheld devices it would be said never to fit, although they may come free.
  static void doubt_lack_of_withheld_devices(UsedClaim& claim) {
    claim.wanted.demand.add_doubt(
        "the end of allocated claims whose pods are not among the inputs");
    claim.wanted.demand.requests.clear();
  }

  [[nodiscard]] static bool fits(const ResourceList& requests, const NodePool& pool) {
    return std::ranges::all_of(requests, [&](const auto& each) {
      return each.second <= amount_of(pool.allocatable, each.first);
    });
  }

  [[nodiscard]] bool fits_somewhere(const ResourceList& requests) const {
    return std::ranges::any_of(scenario_->pools, [&](auto& pool) { return fits(requests, pool); });
  }

  // kube-scheduler takes the resource from a device plugin on the nodes that have one.
  void bind_extended_resource(const std::string& resource, UsedClaim& claim) {
    const std::string& name = claim.spec->requests.front().device_class;
    const DeviceSets::Set& devices = sets_.select(name).devices;
    const bool has_plugins = std::ranges::any_of(scenario_->pools, [&](const NodePool& pool) {
      return !amount_of(pool.allocatable, resource).is_zero();
    });
    for (const auto& [pool, count] : sets_.count_by_pool(devices - withheld_)) {
      Quantity& amount = scenario_->pools[pool].allocatable[resource];
      if (amount.is_zero()) amount = Quantity::whole(count);
    }
    DeviceDemand& demand = claim.wanted.demand;
    if (has_plugins || devices.none()) demand.requests.clear();
    for (auto& [key, rival] : claims_) {
      const auto overlaps = [&](const DeviceSets::Set& each) { return each.intersects(devices); };
      const bool competes = rival.is_allocated()
                                ? overlaps(devices_of(*rival.spec))
                                : std::ranges::any_of(rival.wanted.choices, overlaps);
      if (!has_plugins || !competes || claim.users == 0) continue;
      for (DeviceDemand* each : {&demand, &rival.wanted.demand})
        each->add_doubt("the mix of claims, device plugins and a DeviceClass for " + resource);
    }
    bindings_->extended[resource] = {name, demand};
  }

  DeviceDemand binding_of(const DeviceBindings::Key& key, const UsedClaim& claim) {
    DeviceDemand demand = claim.wanted.demand;
    if (claim.is_allocated()) {
      demand = {.requests = sets_.requests_of_holder(devices_of(*claim.spec)),
                .by_class = devices_by_class(*claim.spec),
                .is_allocated = true};
      if (demand.requests.empty())
        demand.add_doubt("the allocation of " + claim.title + ", whose devices no node has");
      if (sets_.empty()) demand = {.by_class = demand.by_class, .doubts = {"resourceClaims"}};
    }
    if (!claim.is_template) {
      demand.by_class.clear();
      demand.why_uncountable = "it names " + claim.title + " and not a template";
    }
    const bool is_shared = !claim.is_template && claim.users > 1;
    const bool is_tied = claim.is_allocated() && claim.holders == 0;
    if ((!is_shared && !is_tied) || demand.requests.empty() || !demand.fault.empty()) return demand;
    // Each pod takes only a place in the claim, which the nodes have that could serve it.
    const auto& [name_space, name, is_template] = key;
    const std::string place =
        fmt::format("share of the devices of the claim {} in {}", name, name_space);
    const ResourceList devices = std::exchange(demand.requests, {{place, Quantity::whole(1)}});
    const auto own =
        is_tied ? sets_.count_by_pool(devices_of(*claim.spec)) : std::map<std::size_t, int>();
    for (std::size_t index = 0; index < scenario_->pools.size(); ++index) {
      NodePool& pool = scenario_->pools[index];
      if (is_tied ? own.contains(index) : fits(devices, pool))
        pool.allocatable[place] = Quantity::whole(kMostPodsOfAClaim);
    }
    if (!is_tied) demand.shared[place] = devices;
    return demand;
  }

  void bind_pods() {
    for (Workload* workload : scenario_->all_workloads()) bind_claims_of(*workload, *bindings_);
    for (Dump::Group& group : reading_->dump.groups) {
      for (Dump::PodSet& set : group.pod_sets)
        bind_device_claims(set.pod, group.name_space, *bindings_);
    }
    for (Dump::Pod& pod : reading_->dump.pods) {
      PodDevices& devices = pod.spec.devices;
      if (pod.state.finished()) devices.claims.clear();
      bind_device_claims(pod.spec, pod.spec.name_space, *bindings_);
      for (DeviceClaim& claim : devices.claims) {
        if (!claim.generated.empty()) claim = {claim.generated, true};
      }
      if (!is_waiting(pod)) keep_only_held_devices(pod);
    }
  }

  // A pod that has a node is past every fault and doubt.
  void keep_only_held_devices(Dump::Pod& pod) {
    DeviceDemand& demand = pod.spec.devices.demand;
    for (const std::string& what : demand.doubts) std::erase(pod.spec.unmodelled, what);
    if (!demand.fault.empty()) demand.requests.clear();
    demand = {.requests = demand.requests, .shared = demand.shared, .by_class = demand.by_class};
    const auto held = held_by_pod_.find(&pod);
    if (held != held_by_pod_.end()) raise_to(demand.requests, held->second);
  }

  // A ResourceClaim counts against a quota from its creation, whether or not a pod uses it.
  void charge_standing_claims() {
    for (const auto& [key, claim] : objects_->claims) {
      const auto used = claims_.find({key.first, key.second, false});
      if (claim.is_generated || (used != claims_.end() && used->second.is_template)) continue;
      for (const auto& [name, count] : devices_by_class(claim)) {
        for (QuotaLimit& quota : scenario_->admission.quotas) {
          if (quota.name_space != key.first ||
              quota.measure != name + std::string(kDeviceQuotaSuffix))
            continue;
          quota.hard = Quantity::thousandths(
              std::max<Int128>(0, quota.hard.in_thousandths() - count.in_thousandths()));
        }
      }
    }
  }

  ObjectReading* reading_;
  Scenario* scenario_;
  const DeviceObjects* objects_;
  DeviceBindings* bindings_;
  DeviceSets sets_;
  ClaimJudge judge_;
  std::map<DeviceBindings::Key, UsedClaim> claims_;
  // The extended resources that a DeviceClass backs, each as a claim for one device.
  std::map<std::string, ResourceClaim> extended_specs_;
  std::map<std::string, UsedClaim> extended_;
  // The devices of allocated claims that no running pod has.
  DeviceSets::Set withheld_;
  std::map<const Dump::Pod*, ResourceList> held_by_pod_;
};

}  // namespace

void bind_claims_of(Workload& workload, const DeviceBindings& bindings) {
  for (JobTemplate& job_template : workload.templates) {
    for (Role& role : job_template.roles) {
      if (role.pod.devices.is_bound) continue;
      bind_device_claims(role.pod, workload.name_space, bindings);
      if (role.pod.devices.takes_any()) role.credit({"resourceClaims", workload.origin});
    }
  }
}

void settle_device_claims(ObjectReading& reading) {
  drop_old_generations(reading.devices.slices);
  ClaimSettlement(reading).settle();
}

}  // namespace muster
