#include "import/objects/volume_users.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

// Pods that have claims and need a node: one of the dump, or those of a role.
struct VolumeUser {
  PodTemplate* pod;
  std::string name_space;
  // How many there may be at once.
  std::int64_t count = 1;
  bool is_dumped = false;
  // The claims about which the inputs say enough.
  std::vector<std::pair<VolumeClaim, ClaimBinding>> bindings;
};

bool awaits_node(const Dump::Pod& pod) { return pod.state.state == ExistingPod::State::kPending; }

bool holds_volumes(const Dump::Pod& pod) {
  return !awaits_node(pod) && pod.state.state < ExistingPod::State::kSucceeded;
}

void add_unmodelled(PodTemplate& pod, std::string what) {
  if (std::ranges::count(pod.unmodelled, what) == 0) pod.unmodelled.push_back(std::move(what));
}

// Kubernetes names such a claim after the pod and the volume.
void name_ephemeral_claims(Dump::Pod& pod, const Storage& storage) {
  const bool must_exist = pod.spec.admitted && storage.lists_claims_of(pod.spec.name_space);
  for (VolumeClaim& claim : pod.spec.volume_claims) {
    if (claim.ephemeral_volume.empty()) continue;
    const std::string name = pod.state.name + "-" + claim.ephemeral_volume;
    if (must_exist || storage.claims.contains({pod.spec.name_space, name})) claim.name = name;
  }
}

void note_lost_selected_nodes(Scenario& scenario) {
  std::set<std::string> nodes;
  for (const NodePool& pool : scenario.pools) nodes.insert(pool.kind.name);
  nodes.erase("");
  for (auto& [key, claim] : scenario.admission.storage.claims) {
    // Without Node objects, the claim's node is no part of the question.
    if (nodes.empty()) claim.selected_node.clear();
    claim.is_selected_node_gone = !nodes.contains(claim.selected_node);
  }
}

std::vector<VolumeUser> volume_users_in(ObjectReading& reading) {
  std::vector<VolumeUser> users;
  const auto add = [&](PodTemplate& pod, const std::string& name_space, std::int64_t count,
                       bool is_dumped) {
    if (pod.volume_claims.empty()) return;
    VolumeUser& user = users.emplace_back(VolumeUser{&pod, name_space, count, is_dumped});
    for (const VolumeClaim& claim : pod.volume_claims) {
      if (auto binding = reading.scenario->admission.storage.binding_of(claim, name_space))
        user.bindings.emplace_back(claim, std::move(*binding));
    }
  };
  for (Dump::Pod& pod : reading.dump.pods) {
    if (awaits_node(pod)) add(pod.spec, pod.spec.name_space, 1, true);
  }
  for (Workload* workload : reading.scenario->all_workloads()) {
    for (JobTemplate& job_template : workload->templates) {
      for (Role& role : job_template.roles)
        add(role.pod, workload->name_space, std::max(1, role.replicas), false);
    }
  }
  return users;
}

bool is_for_one_pod(const ClaimKey& key, const Storage& storage) {
  const auto found = storage.claims.find(key);
  return found != storage.claims.end() &&
         std::ranges::count(found->second.spec.access_modes, "ReadWriteOncePod") > 0;
}

// VolumeRestrictions lets one pod have such a claim. That is a fault only for a pod that waits now,
// behind one that stays and that it cannot preempt.
void restrict_to_one_pod(std::vector<VolumeUser>& users, const Dump& dump,
                         const AdmissionControl& admission) {
  std::map<ClaimKey, const Dump::Pod*> holders;
  for (const Dump::Pod& pod : dump.pods | std::views::filter(holds_volumes)) {
    for (const VolumeClaim& claim : pod.spec.volume_claims)
      holders[{pod.spec.name_space, claim.name}] = &pod;
  }
  std::map<ClaimKey, std::int64_t> wanted;
  for (const VolumeUser& user : users) {
    for (const VolumeClaim& claim : user.pod->volume_claims)
      wanted[{user.name_space, claim.name}] += user.count;
  }
  const auto priority_of = [&](const PodTemplate& pod) {
    const auto known = admission.priority_classes.find(pod.priority_class_name);
    return pod.priority.value_or(known == admission.priority_classes.end() ? 0
                                                                           : known->second.value);
  };
  for (VolumeUser& user : users) {
    for (const VolumeClaim& claim : user.pod->volume_claims) {
      const ClaimKey key{user.name_space, claim.name};
      const Dump::Pod* holder = holders[key];
      if (!is_for_one_pod(key, admission.storage) || (holder == nullptr && wanted[key] < 2))
        continue;
      if (holder != nullptr && user.is_dumped &&
          holder->state.state != ExistingPod::State::kTerminating &&
          priority_of(holder->spec) >= priority_of(*user.pod)) {
        user.pod->constraints.volumes.push_back(
            VolumeTopology::at_fault(VolumeCheck::kClaimNotInUse, claim.name,
                                     fmt::format("is ReadWriteOncePod, and the pod {} uses it",
                                                 in_quotes(holder->state.name))));
      } else {
        add_unmodelled(*user.pod,
                       "the sharing of the ReadWriteOncePod claim " + in_quotes(claim.name));
      }
    }
  }
}

// A volume goes to one claim, but a pod's constraints do not change as others take theirs.
void note_contested_volumes(std::vector<VolumeUser>& users) {
  std::map<const PersistentVolume*, std::int64_t> takers;
  std::set<ClaimKey> seen;
  for (const VolumeUser& user : users) {
    for (const auto& [claim, binding] : user.bindings) {
      if (!claim.name.empty() && !seen.emplace(user.name_space, claim.name).second) continue;
      for (const PersistentVolume* volume : binding.candidates)
        takers[volume] += claim.name.empty() ? user.count : 1;
    }
  }
  for (VolumeUser& user : users) {
    for (const auto& [claim, binding] : user.bindings) {
      if (std::ranges::none_of(binding.candidates, [&](auto* each) { return takers[each] > 1; }))
        continue;
      add_unmodelled(*user.pod,
                     fmt::format("the sharing of {} of the StorageClass {} among several claims",
                                 counted(std::ssize(binding.candidates), "available volume"),
                                 in_quotes(binding.candidates.front()->storage_class)));
    }
  }
}

void note_storage_capacity(std::vector<VolumeUser>& users, const Storage& storage) {
  for (VolumeUser& user : users) {
    for (const auto& [claim, binding] : user.bindings) {
      if (binding.awaits_provisioning && storage.drivers_with_capacity.contains(binding.driver))
        add_unmodelled(*user.pod, "the free storage of the driver " + in_quotes(binding.driver));
    }
  }
}

// Finds the pods that NodeVolumeLimits could keep off a node, for one CSI driver.
class AttachLimits {
 public:
  AttachLimits(const std::string& driver, const ObjectReading& reading)
      : driver_(driver), storage_(&reading.scenario->admission.storage) {
    for (const NodePool& pool : reading.scenario->pools) {
      const auto& limits = storage_->attach_limits.at(driver);
      if (const auto limit = limits.find(pool.kind.name); limit != limits.end())
        nodes_[pool.kind.name] = {&pool.kind, limit->second, pool.allocatable};
    }
    for (const Dump::Pod& pod : reading.dump.pods | std::views::filter(holds_volumes)) {
      const auto node = nodes_.find(pod.state.node);
      if (node == nodes_.end()) continue;
      add_to(node->second.used, requests_of(pod.spec));
      for (const VolumeClaim& claim : pod.spec.volume_claims) {
        const auto binding = storage_->binding_of(claim, pod.spec.name_space);
        if (binding && binding->driver == driver_)
          node->second.attached.emplace(pod.spec.name_space,
                                        claim.name.empty() ? pod.state.name : claim.name);
      }
    }
  }

  void note(std::vector<VolumeUser>& users) const {
    // Pods that may use the same nodes compete for their attachments.
    std::map<std::pair<NodeConstraints, ResourceList>, std::vector<VolumeUser*>> alike;
    for (VolumeUser& user : users) {
      NodeConstraints constraints = user.pod->constraints;
      for (const auto& [claim, binding] : user.bindings) {
        for (const VolumeTopology& each : binding.topologies)
          constraints.volumes.push_back(each.for_claim(""));
      }
      if (volumes_of(user) > 0) alike[{constraints, requests_of(*user.pod)}].push_back(&user);
    }
    for (const auto& [key, group] : alike) {
      std::int64_t pods = 0;
      std::int64_t each = 0;
      for (const VolumeUser* user : group) {
        pods += user->count;
        each = std::max(each, volumes_of(*user));
      }
      const auto tight = std::ranges::find_if(nodes_, [&](const auto& entry) {
        const Node& node = entry.second;
        return node.left() < pods * each && eligibility(key.first, *node.kind).allowed() &&
               node.room_for(key.second) > 0 &&
               node.left() < std::min(pods, node.room_for(key.second)) * each;
      });
      if (tight == nodes_.end()) continue;
      const Node& node = tight->second;
      for (VolumeUser* user : group) {
        add_unmodelled(
            *user->pod,
            fmt::format("the limit on attached volumes of the node {} ({} of {} for {})",
                        in_quotes(node.kind->name), node.attached.size(), node.limit, driver_));
      }
    }
  }

 private:
  struct Node {
    const NodeKind* kind = nullptr;
    std::int64_t limit = 0;
    ResourceList allocatable;
    ResourceList used;
    std::set<ClaimKey> attached;

    [[nodiscard]] std::int64_t left() const { return limit - std::ssize(attached); }
    // How many such pods fit, counted only as far as the limit could matter.
    [[nodiscard]] std::int64_t room_for(const ResourceList& requests) const {
      Int128 pods = limit + 1;
      for (const auto& [resource, amount] : requests) {
        if (amount.is_zero()) continue;
        const Int128 free = amount_of(allocatable, resource).in_thousandths() -
                            amount_of(used, resource).in_thousandths();
        pods = std::min(pods, free / amount.in_thousandths());
      }
      return static_cast<std::int64_t>(pods);
    }
  };

  [[nodiscard]] std::int64_t volumes_of(const VolumeUser& user) const {
    return std::ranges::count_if(user.bindings,
                                 [&](const auto& each) { return each.second.driver == driver_; });
  }

  std::string driver_;
  const Storage* storage_;
  std::map<std::string, Node> nodes_;
};

// "data-*" for data-0 and data-1.
std::string pattern_of_names(const std::vector<VolumeTopology*>& alike) {
  std::string_view start = alike.front()->claim;
  std::string_view end = start;
  std::size_t shortest = start.size();
  for (const VolumeTopology* each : alike) {
    shortest = std::min(shortest, each->claim.size());
    while (!each->claim.starts_with(start)) start.remove_suffix(1);
    while (!each->claim.ends_with(end)) end.remove_prefix(1);
  }
  const auto is_first = [&](const VolumeTopology* each) { return each->claim == start; };
  if (std::ranges::all_of(alike, is_first)) return std::string(start);
  return fmt::format("{}*{}", start,
                     end.substr(end.size() - std::min(end.size(), shortest - start.size())));
}

// Each pod may have a claim of its own name, which would otherwise make it a role of its own.
void name_like_claims_alike(Dump& dump) {
  using Key = std::tuple<std::string, std::string, std::size_t, VolumeTopology>;
  std::map<Key, std::vector<VolumeTopology*>> alike;
  for (Dump::Pod& pod : dump.pods | std::views::filter(awaits_node)) {
    std::size_t position = 0;
    for (VolumeTopology& each : pod.spec.constraints.volumes) {
      // For the earlier checks, kube-scheduler's own message names the claim.
      if (each.check < VolumeCheck::kClaimBound || pod.owner_name.empty()) continue;
      alike[{pod.spec.name_space, pod.owner_name, position++, each.for_claim("")}].push_back(&each);
    }
  }
  for (const auto& [key, topologies] : alike) {
    const std::string name = pattern_of_names(topologies);
    for (VolumeTopology* each : topologies) *each = each->for_claim(name);
  }
}

// A pod that has a node is past every fault. If it is made again, it follows its bound volumes.
void keep_only_bound_volumes(PodTemplate& pod) {
  pod.volume_claims.clear();
  std::erase_if(pod.constraints.volumes, [](const VolumeTopology& each) {
    return !each.fault.empty() ||
           std::ranges::any_of(each.terms, [](const auto& term) { return !term.fields.empty(); });
  });
  for (VolumeTopology& each : pod.constraints.volumes) each.claim.clear();
}

}  // namespace

void settle_volume_users(ObjectReading& reading) {
  const Storage& storage = reading.scenario->admission.storage;
  note_lost_selected_nodes(*reading.scenario);
  for (Dump::Pod& pod : reading.dump.pods) name_ephemeral_claims(pod, storage);
  std::vector<VolumeUser> users = volume_users_in(reading);
  if (!users.empty()) {
    restrict_to_one_pod(users, reading.dump, reading.scenario->admission);
    note_contested_volumes(users);
    note_storage_capacity(users, storage);
    for (const auto& [driver, limits] : storage.attach_limits)
      AttachLimits(driver, reading).note(users);
  }
  for (Dump::Pod& pod : reading.dump.pods) {
    bind_volume_claims(pod.spec, storage);
    if (!awaits_node(pod)) keep_only_bound_volumes(pod.spec);
  }
  name_like_claims_alike(reading.dump);
}

}  // namespace muster
