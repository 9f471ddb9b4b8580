#include "scheduler/volcano/actions/worksheet.hpp"

#include <algorithm>
#include <numeric>

namespace muster::volcano {
namespace {

auto order_of(const Worksheet::Part& part, const Session& session) {
  return std::tuple_cat(
      std::tuple(!part.is_required, session.rules().ranks_of(part.subgroup, part.priority)),
      std::tie(part.subgroup.index, part.subgroup.key));
}

// The first subgroups that are not ready are required, until each policy has its minSubGroups.
void mark_required(Worksheet& sheet, const Session& session) {
  const GroupDetails& details = details_of(session.cluster().spec_of(sheet.group));
  std::map<int, int> counts;
  std::vector<Worksheet::Part*> unready;
  for (Worksheet::Part& part : sheet.parts) {
    if (part.subgroup.key.first < 0) continue;
    if (session.rules().is_ready(sheet.group, &part.subgroup)) {
      ++counts[part.subgroup.key.first];
    } else {
      unready.push_back(&part);
    }
  }
  std::ranges::sort(unready, [&](const auto* one, const auto* other) {
    return order_of(*one, session) < order_of(*other, session);
  });
  for (Worksheet::Part* part : unready) {
    const int policy = part->subgroup.key.first;
    part->is_required =
        counts[policy]++ < details.subgroups[static_cast<std::size_t>(policy)].policy.min_subgroups;
  }
}

}  // namespace

bool Worksheet::is_done() const {
  return std::ranges::all_of(progress, [](const Progress& each) { return each.untried.empty(); });
}

std::size_t Worksheet::next_part(const Session& session) const {
  std::size_t best = parts.size();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (progress[i].untried.empty()) continue;
    if (best == parts.size() || order_of(parts[i], session) < order_of(parts[best], session))
      best = i;
  }
  return best;
}

Worksheet Allocations::open_worksheet(GroupId group) {
  const Cluster& cluster = session_->cluster();
  Worksheet sheet{.group = group};
  sheet.tasks.reserve(cluster[group].pods.size());
  for (SubGroup& subgroup : subgroups_of(cluster, group)) {
    const std::size_t first = sheet.tasks.size();
    session_->rules().list_tasks(subgroup.pods, PluginTiers::Tasks::kSized, sheet.tasks);
    sheet.progress.push_back({{.next = first, .end = sheet.tasks.size()}});
    Worksheet::Part& part = sheet.parts.emplace_back(Worksheet::Part{std::move(subgroup)});
    for (const PodId pod : part.subgroup.pods)
      part.priority = std::max(part.priority, cluster.class_of(pod).priority);
  }
  mark_required(sheet, *session_);
  if (const HyperNodes* hypernodes = session_->hypernodes()) {
    if (cluster[group].held > 0) recall(sheet, *hypernodes);
    remember(sheet);
  }
  return sheet;
}

void Allocations::recall(Worksheet& sheet, const HyperNodes& hypernodes) {
  const Cluster& cluster = session_->cluster();
  Entry& entry = entries_.grown_to(sheet.group);
  if (entry.sequence != cluster[sheet.group].sequence) entry = {};
  bool has_recovered = false;
  DomainId around_parts = kNo<DomainId>;
  for (std::size_t i = 0; i < sheet.parts.size(); ++i) {
    const SubGroup& subgroup = sheet.parts[i].subgroup;
    DomainId around_pods = kNo<DomainId>;
    for (const PodId pod : subgroup.pods) {
      if (!cluster[pod].held()) continue;
      around_pods =
          hypernodes.common_to(around_pods, hypernodes.tree().lowest_of(cluster[pod].node));
    }
    if (around_pods == kNo<DomainId>) continue;
    DomainId& allocated = sheet.progress[i].allocated;
    const auto known = std::ranges::find_if(
        entry.subgroups, [&](const auto& each) { return each.first == subgroup.key; });
    if (known != entry.subgroups.end()) allocated = hypernodes.domain_of(known->second);
    if (allocated == kNo<DomainId> && subgroup.limit) {
      allocated = around_pods;
      has_recovered = true;
    }
    around_parts = hypernodes.common_to(around_parts, allocated);
  }
  sheet.allocated = hypernodes.domain_of(entry.whole);
  if (sheet.allocated == kNo<DomainId> || has_recovered) sheet.allocated = around_parts;
}

void Allocations::remember(const Worksheet& sheet) {
  const HyperNodes* hypernodes = session_->hypernodes();
  if (hypernodes == nullptr) return;
  Entry& entry = entries_.grown_to(sheet.group);
  entry.sequence = session_->cluster()[sheet.group].sequence;
  entry.whole = hypernodes->lasting_id(sheet.allocated);
  entry.subgroups.clear();
  for (std::size_t i = 0; i < sheet.parts.size(); ++i) {
    entry.subgroups.emplace_back(sheet.parts[i].subgroup.key,
                                 hypernodes->lasting_id(sheet.progress[i].allocated));
  }
}

}  // namespace muster::volcano
