#include "scheduler/volcano/actions/hypernode_search.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>

#include "scheduler/volcano/session/gang.hpp"
#include "scheduler/volcano/topology/node_scores.hpp"

namespace muster::volcano {
namespace {

std::vector<DomainId> beneath(const HyperNodes& hypernodes, DomainId top, int tier) {
  std::vector<DomainId> found = {top};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Domain& domain = hypernodes.tree()[found[i]];
    if (domain.tier > tier)
      found.insert(found.end(), domain.children.begin(), domain.children.end());
  }
  std::erase_if(found, [&](DomainId id) { return hypernodes.tier_of(id) != tier; });
  return found;
}

Session::NodeSearch search_for(const SubGroup& subgroup, DomainId within, DomainId allocated) {
  if (!subgroup.limit) return {.within = within};
  return {.within = within, .packs = false, .peers = subgroup.pods, .near = allocated};
}

}  // namespace

HyperNodeSearch::HyperNodeSearch(Session& session)
    : session_(&session), cluster_(&session.cluster()), hypernodes_(session.hypernodes()) {
  const VolcanoConfig& config = session.rules().config();
  has_tiers_ = config.votes(Plugin::kNetworkTopology, Vote::kHyperNodeGradient);
  weight_ =
      config.votes(Plugin::kNetworkTopology, Vote::kHyperNodeOrder) ? config.topology.weight : 0;
}

const SubGroup* HyperNodeSearch::subgroup_at(const Worksheet& sheet, std::size_t part) const {
  const bool is_whole = details_of(cluster_->spec_of(sheet.group)).subgroups.empty();
  return is_whole ? nullptr : &sheet.parts[part].subgroup;
}

Amounts HyperNodeSearch::request_of(const SubGroup& subgroup, bool only_pending) const {
  Amounts sum = Amounts::Zero(cluster_->catalog().resources().size());
  for (const PodId id : subgroup.pods) {
    const Pod& pod = (*cluster_)[id];
    if (!only_pending || node_taken_by(pod) == kNo<NodeId>) sum += cluster_->class_of(id).request;
  }
  return sum;
}

HyperNodeSearch::Demand HyperNodeSearch::demand_of(const Worksheet& sheet,
                                                   std::span<const Worksheet::Progress> parts,
                                                   const SubGroup* subgroup) const {
  boost::container::small_flat_map<ClassId, int, 4> counts;
  int untried = 0;
  for (const Worksheet::Progress& part : parts) {
    for (std::size_t i = part.untried.next; i < part.untried.end; ++i, ++untried)
      ++counts[(*cluster_)[sheet.tasks[i]].cls];
  }
  if (counts.empty()) return {};
  int lacking = 1;
  if (!session_->rules().is_ready(sheet.group, subgroup) &&
      !session_->rules().is_pipelined(sheet.group, subgroup, session_->cycle().now)) {
    lacking = std::max(1, subgroup != nullptr
                              ? subgroup->minimum - subgroup->placed_or_pipelined(*cluster_)
                              : short_of_min_member(*cluster_, sheet.group));
  }
  const auto [cls, count] =
      *std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  return {cls, lacking - (untried - count), counts.size() == 1};
}

// A group that has a HyperNode stays within that HyperNode's highest ancestor of an allowed tier.
DomainId HyperNodeSearch::search_root(const Scope& scope, int tier) const {
  if (scope.allocated == kNo<DomainId>) return scope.within;
  const DomainTree& tree = hypernodes_->tree();
  const DomainId widest =
      tier >= hypernodes_->top_tier()
          ? DomainTree::kRoot
          : tree.widest_up_to(std::min(tier, tree[DomainTree::kRoot].tier - 1), scope.allocated);
  if (widest == kNo<DomainId>) return widest;
  const DomainId common = hypernodes_->common_to(widest, scope.within);
  if (common == widest) return scope.within;
  return common == scope.within ? widest : kNo<DomainId>;
}

template <typename Try>
void HyperNodeSearch::for_each_tier(GroupId group, const Scope& scope, Try try_tier) {
  if (!has_tiers_ || !scope.limit || !scope.limit->is_hard) {
    try_tier(std::span(&scope.within, 1));
    return;
  }
  const DomainId root = search_root(scope, scope.limit->tier);
  if (root == kNo<DomainId>) return;
  const auto [cls, count, is_only_class] = scope.demand;
  if (count > 0 && session_->queues().check_room(cluster_->spec_of(group).queue,
                                                 cluster_->catalog()[cls], count))
    return;
  const DomainRoom* room = count > 0 ? &hypernodes_->room_for(cls) : nullptr;
  const Amounts* minimum = scope.allocated == kNo<DomainId> ? scope.minimum : nullptr;
  const auto may_hold = [&](DomainId id) {
    const bool has_room = room == nullptr || (*room)[id] >= scope.demand.count;
    if (!has_room && !hypernodes_->is_gaining_room(id)) return false;
    return minimum == nullptr || (has_room && scope.demand_covers_minimum) ||
           hypernodes_->had_free(id, *minimum);
  };
  std::vector<DomainId> domains;
  for (const HyperNodes::Tier& each : hypernodes_->tiers()) {
    if (each.tier > std::min(scope.limit->tier, hypernodes_->tier_of(root))) return;
    // The tries of the tier below may have left the counts behind.
    if (room != nullptr && !domains.empty()) room = &hypernodes_->room_for(scope.demand.cls);
    domains.clear();
    if (root == DomainTree::kRoot) {
      std::ranges::copy_if(each.domains, std::back_inserter(domains), may_hold);
    } else {
      std::ranges::copy_if(beneath(*hypernodes_, root, each.tier), std::back_inserter(domains),
                           may_hold);
    }
    if (!domains.empty() && try_tier(std::span<const DomainId>(domains))) return;
  }
}

// Volcano searches for the group's HyperNode, and within each for its subgroups'. If the group is
// its only subgroup, the inner search finds nothing below the HyperNode that the outer one tries,
// unless minResources had ruled that out.
bool HyperNodeSearch::is_one_search(const Worksheet& sheet) const {
  const GroupSpec& spec = cluster_->spec_of(sheet.group);
  return details_of(spec).subgroups.empty() &&
         (sheet.allocated != kNo<DomainId> || !spec.min_resources ||
          (*spec.min_resources <= request_of(sheet.parts.front().subgroup, true)).all());
}

void HyperNodeSearch::place(Worksheet& sheet, Statement& statement) {
  const GroupSpec& spec = cluster_->spec_of(sheet.group);
  const GroupDetails& details = details_of(spec);
  if (sheet.is_done()) return;
  if (details.subgroups.empty() && !(details.limit && details.limit->is_hard)) {
    Worksheet::Progress& all = sheet.progress.front();
    const auto search = search_for(sheet.parts.front().subgroup, DomainTree::kRoot, all.allocated);
    place_tasks(*session_, {.group = sheet.group, .search = search}, sheet.tasks, all.untried,
                statement);
    if (!session_->may_keep(sheet.group)) statement.undo_to(0);
  } else if (is_one_search(sheet)) {
    if (place_part(sheet, 0, DomainTree::kRoot, false, statement))
      sheet.allocated = widened(sheet.allocated, sheet.progress.front().allocated);
  } else {
    const Scope scope{.limit = details.limit,
                      .allocated = sheet.allocated,
                      .minimum = spec.min_resources ? &*spec.min_resources : nullptr,
                      .demand = demand_of(sheet, sheet.progress, nullptr)};
    for_each_tier(sheet.group, scope, [&](std::span<const DomainId> domains) {
      return place_job_in_best(sheet, domains, statement);
    });
  }
}

bool HyperNodeSearch::place_job_in_best(Worksheet& sheet, std::span<const DomainId> domains,
                                        Statement& statement) {
  const std::vector<Worksheet::Progress> before = sheet.progress;
  std::vector<Worksheet::Progress> after;
  std::vector<Statement::Placement> placements;
  double best_score = -1;
  DomainId best = kNo<DomainId>;
  const std::size_t first = cluster_->break_tie(domains.size());
  for (std::size_t i = 0; i < domains.size(); ++i) {
    const DomainId domain = domains[(first + i) % domains.size()];
    const std::optional<double> score = place_parts(sheet, domain, statement);
    if (score && *score > best_score && session_->may_keep(sheet.group)) {
      best_score = *score;
      best = domain;
      after = sheet.progress;
      placements = statement.placements();
    }
    statement.undo_to(0);
    sheet.progress = before;
  }
  if (best == kNo<DomainId>) return false;
  for (const auto& [pod, choice] : placements) statement.place(pod, choice);
  sheet.progress = std::move(after);
  sheet.allocated = widened(sheet.allocated, best);
  return true;
}

std::optional<double> HyperNodeSearch::place_parts(Worksheet& sheet, DomainId within,
                                                   Statement& statement) {
  std::optional<double> sum;
  while (!sheet.is_done()) {
    const std::size_t part = sheet.next_part(*session_);
    const std::optional<double> score = place_part(sheet, part, within, true, statement);
    if (!score) {
      Untried& untried = sheet.progress[part].untried;
      untried.next = untried.end;
      continue;
    }
    sum = sum.value_or(0) + *score;
    if (session_->rules().is_ready(sheet.group)) break;
  }
  return sum;
}

std::vector<HyperNodeSearch::Candidate> HyperNodeSearch::rated(std::span<const DomainId> domains,
                                                               const SubGroup& subgroup,
                                                               bool counts_peers) const {
  const Amounts request = request_of(subgroup, false);
  std::vector<NodeId> peers;
  for (const PodId pod : subgroup.pods) {
    const NodeId node = node_taken_by((*cluster_)[pod]);
    if (counts_peers && node != kNo<NodeId>) peers.push_back(node);
  }
  std::vector<Candidate> candidates;
  candidates.reserve(domains.size());
  std::size_t lot = cluster_->break_tie(domains.size());
  for (const DomainId domain : domains) {
    lot = lot == 0 ? domains.size() - 1 : lot - 1;
    Candidate& candidate = candidates.emplace_back(Candidate{.lot = lot, .domain = domain});
    if (weight_ == 0) continue;
    candidate.score = hypernodes_->packing(domain, request);
    if (peers.empty()) continue;
    const auto held =
        std::ranges::count_if(peers, [&](NodeId node) { return hypernodes_->holds(domain, node); });
    candidate.peers = static_cast<double>(held) / subgroup.size();
  }
  return candidates;
}

std::optional<double> HyperNodeSearch::place_part(Worksheet& sheet, std::size_t part,
                                                  DomainId within, bool peers_settle_ties,
                                                  Statement& statement) {
  const SubGroup& subgroup = sheet.parts[part].subgroup;
  Worksheet::Progress& progress = sheet.progress[part];
  const Amounts pending = request_of(subgroup, true);
  const Demand demand = demand_of(sheet, {&progress, 1}, subgroup_at(sheet, part));
  const Scope scope{
      subgroup.limit, within, progress.allocated,
      &pending,       demand, demand.is_only_class && demand.count == subgroup.size()};
  const std::size_t mark = statement.size();
  std::optional<double> score;
  for_each_tier(sheet.group, scope, [&](std::span<const DomainId> domains) {
    std::vector<Candidate> left = rated(domains, subgroup, peers_settle_ties);
    while (!left.empty() && !score) {
      std::iter_swap(std::max_element(left.begin(), left.end()), left.end() - 1);
      const Candidate best = left.back();
      left.pop_back();
      // The share of peers joins the score only if it has settled a tie.
      const bool is_tied = best.peers > 0 && std::ranges::any_of(left, [&](const Candidate& each) {
                             const bool ties = each.score == best.score &&
                                               try_part_in(sheet, part, each.domain, statement);
                             statement.undo_to(mark);
                             return ties;
                           });
      if (const auto untried = try_part_in(sheet, part, best.domain, statement)) {
        progress = {*untried, widened(progress.allocated, best.domain)};
        score = best.score + (is_tied ? best.peers : 0);
      }
    }
    return score.has_value();
  });
  return score;
}

std::optional<Untried> HyperNodeSearch::try_part_in(const Worksheet& sheet, std::size_t part,
                                                    DomainId domain, Statement& statement) {
  const Worksheet::Progress& progress = sheet.progress[part];
  const PlacementGoal goal{sheet.group, subgroup_at(sheet, part),
                           search_for(sheet.parts[part].subgroup, domain, progress.allocated),
                           false};
  Untried untried{progress.untried.next, progress.untried.end};
  const std::size_t mark = statement.size();
  place_tasks(*session_, goal, sheet.tasks, untried, statement);
  if (statement.size() > mark && session_->may_keep(sheet.group, goal.subgroup)) return untried;
  statement.undo_to(mark);
  return std::nullopt;
}

DomainId HyperNodeSearch::widened(DomainId allocated, DomainId taken) const {
  return hypernodes_ == nullptr ? kNo<DomainId> : hypernodes_->common_to(allocated, taken);
}

bool HyperNodeSearch::surely_fits_anywhere(const Worksheet& sheet) {
  const GroupSpec& spec = cluster_->spec_of(sheet.group);
  if (hypernodes_ == nullptr || !details_of(spec).subgroups.empty() || cluster_->has_nominees())
    return false;
  const auto [id, count, is_only_class] = demand_of(sheet, sheet.progress, nullptr);
  if (!is_only_class) return false;
  const PodClass& cls = cluster_->catalog()[id];
  return cls.gpu_share == 0 && !session_->chooser().checks_inter_pod(id) &&
         !session_->queues().check_room(spec.queue, cls, count) &&
         hypernodes_->room_for(id)[DomainTree::kRoot] >= count;
}

}  // namespace muster::volcano
