#include "scheduler/volcano/topology/subgroups.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster::volcano {
namespace {

// A Volcano Job's controller labels each pod with its task and its partition. A template lacks the
// second, so the pod's number stands in.
bool is_numbered(const SubGroupPolicy& policy, const PodClass& cls) {
  return policy.label_keys.size() == 1 && policy.label_keys.front() == kPartitionKey &&
         cls.pod->label(kPartitionKey).empty();
}

bool selects(const SubGroupPolicy& policy, const PodClass& cls) {
  if (is_numbered(policy, cls)) {
    return policy.selector.matches({{std::string(kTaskKey), details_of(cls).task}});
  }
  return !policy.label_keys.empty() && policy.selector.matches(cls.pod->labels) &&
         std::ranges::none_of(policy.label_keys,
                              [&](const std::string& key) { return cls.pod->label(key).empty(); });
}

class SubGroupSorter {
 public:
  SubGroupSorter(const Cluster& cluster, GroupId id)
      : cluster_(&cluster), details_(&details_of(cluster.spec_of(id))) {
    for (const ClassCount& each : cluster[id].class_counts)
      policies_[each.cls] = policy_of(*details_, cluster.catalog()[each.cls]);
    // The pods of a dump's job are numbered through all of its tasks.
    if (!details_->is_dumped) return;
    for (const PodId pod : cluster[id].pods) {
      const std::uint32_t number = cluster[pod].owner.ordinal;
      std::uint32_t& first = first_numbers_.try_emplace(cluster[pod].cls, number).first->second;
      first = std::min(first, number);
    }
  }

  SubGroup& subgroup_for(ClassId id, std::uint32_t ordinal) {
    const PodClass& cls = cluster_->catalog()[id];
    const int position = policies_[id];
    if (position < 0) return opened({.limit = details_->limit});
    const auto& [policy, limit] = details_->subgroups[static_cast<std::size_t>(position)];
    std::vector<std::string> values;
    if (is_numbered(policy, cls)) {
      const std::uint32_t number = ordinal - std::min(ordinal, first_numbers_[id]);
      values.push_back(std::to_string(number / static_cast<unsigned>(std::max(policy.size, 1))));
    } else {
      for (const std::string& key : policy.label_keys) values.push_back(cls.pod->label(key));
    }
    return opened({.key = {position, joined(values, "-")},
                   .index = parse_integer(values.front()).value_or(0),
                   .minimum = policy.size,
                   .limit = limit});
  }

  std::vector<SubGroup> finish() {
    std::vector<SubGroup> all;
    all.reserve(subgroups_.size());
    for (auto& [key, subgroup] : subgroups_) all.push_back(std::move(subgroup));
    return all;
  }

 private:
  SubGroup& opened(const SubGroup& fresh) {
    return subgroups_.try_emplace(fresh.key, fresh).first->second;
  }

  const Cluster* cluster_;
  const GroupDetails* details_;
  std::map<ClassId, int> policies_;
  std::map<ClassId, std::uint32_t> first_numbers_;
  std::map<SubGroup::Key, SubGroup> subgroups_;
};

}  // namespace

int SubGroup::placed(const Cluster& cluster) const {
  return succeeded + static_cast<int>(std::ranges::count_if(pods, [&](PodId id) {
           const Pod& pod = cluster[id];
           return pod.held() || (pod.phase == PodPhase::kPending && pod.nominated == kNo<NodeId> &&
                                 cluster.class_of(id).best_effort());
         }));
}

int SubGroup::placed_or_pipelined(const Cluster& cluster) const {
  return placed(cluster) + static_cast<int>(std::ranges::count_if(pods, [&](PodId pod) {
           return cluster[pod].nominated != kNo<NodeId>;
         }));
}

int policy_of(const GroupDetails& details, const PodClass& cls) {
  const auto found = std::ranges::find_if(
      details.subgroups, [&](const SubGroupRule& each) { return selects(each.policy, cls); });
  return found == details.subgroups.end() ? -1
                                          : static_cast<int>(found - details.subgroups.begin());
}

std::optional<TierLimit> limit_of(const GroupDetails& details, const PodClass& cls) {
  const int position = policy_of(details, cls);
  return position < 0 ? details.limit : details.subgroups[static_cast<std::size_t>(position)].limit;
}

std::vector<SubGroup> subgroups_of(const Cluster& cluster, GroupId id) {
  const Group& group = cluster[id];
  const GroupSpec& spec = cluster.spec_of(id);
  if (details_of(spec).subgroups.empty()) {
    std::vector<SubGroup> whole;
    whole.push_back({.minimum = spec.min_member,
                     .limit = details_of(spec).limit,
                     .pods = group.pods,
                     .succeeded = group.succeeded});
    return whole;
  }
  SubGroupSorter sorter(cluster, id);
  for (const PodId pod : group.pods)
    sorter.subgroup_for(cluster[pod].cls, cluster[pod].owner.ordinal).pods.push_back(pod);
  for (const ClassCount& each : group.class_counts) {
    if (each.succeeded > 0) sorter.subgroup_for(each.cls, 0).succeeded += each.succeeded;
  }
  return sorter.finish();
}

bool has_topology(const Cluster& cluster, GroupId group) {
  const GroupDetails& details = details_of(cluster.spec_of(group));
  return details.limit ||
         (!details.subgroups.empty() &&
          std::ranges::any_of(cluster[group].class_counts, [&](const ClassCount& each) {
            return limit_of(details, cluster.catalog()[each.cls]).has_value();
          }));
}

}  // namespace muster::volcano
