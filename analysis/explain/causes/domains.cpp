#include "analysis/explain/causes/domains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/topology/domain_room.hpp"

namespace muster {
namespace {

// How one requirement fares on a cluster's free room.
class DomainSurvey {
 public:
  // `anchor` is the node of a pod that the job has already, or kNo.
  DomainSurvey(const DomainRequirement& need, const Cluster& cluster, NodeId anchor)
      : need_(&need), cluster_(&cluster) {
    const DomainId own = need.tree.widest_up_to(need.tier, need.tree.lowest_of(anchor));
    is_anchored_ = need.sets == 1 && own != kNo<DomainId>;
    for (const DomainRequirement::Pods& pods : need.pods) {
      rooms_.emplace_back(cluster.nodes(), need.tree, [&, cls = pods.cls](NodeId node) {
        return may_use(node, cls) ? pods_that_fit(cluster.nodes(), node, cluster.catalog()[cls])
                                  : 0;
      });
    }
    for (const DomainId domain :
         is_anchored_ ? std::vector{own} : need.tree.widest_up_to(need.tier)) {
      sets_ += static_cast<std::int64_t>(share_of(domain));
      if (best_ == kNo<DomainId> || share_of(domain) > share_of(best_)) best_ = domain;
    }
  }

  [[nodiscard]] bool is_met() const { return sets_ >= need_->sets; }
  // Orders the surveys that are not met, with the nearest miss highest.
  [[nodiscard]] double nearness() const { return best_ == kNo<DomainId> ? -1 : share_of(best_); }

  [[nodiscard]] std::string text() const {
    int pods = 0;
    for (const DomainRequirement::Pods& each : need_->pods) pods += each.count;
    const std::string wanted = fmt::format(
        "it needs {} in one {} (by {})",
        need_->sets > 1 ? fmt::format("{} sets of {}, each", need_->sets, counted(pods, "pod"))
                        : counted(pods, "pod"),
        need_->level, need_->setting);
    if (best_ == kNo<DomainId>) return wanted + ", and no node that it may use is in one";
    if (sets_ > 0)
      return fmt::format("{}, and there is room for {}", wanted, counted(sets_, "set"));
    const std::size_t role = scarcest_in(best_);
    const std::int64_t room = rooms_[role][best_];
    const std::int64_t in_all = rooms_[role][DomainTree::kRoot];
    const int count = need_->pods[role].count;
    return fmt::format(
        "{}; the {}{} has room for {}{} and {}{}", wanted,
        is_anchored_ ? "one that has its other pods" : "best", name_of_best(),
        room == 0 ? "none" : std::to_string(room),
        need_->pods.size() > 1 ? fmt::format(" of the {} that are alike", count) : "",
        lack_in_best(role),
        in_all >= count ? fmt::format(", although all the nodes have room for {}", in_all) : "");
  }

 private:
  [[nodiscard]] bool may_use(NodeId node, ClassId cls) const {
    const NodeTable& nodes = cluster_->nodes();
    return eligibility(cluster_->catalog()[cls].pod->constraints,
                       nodes.kinds()[nodes.kind_of(node)])
        .allowed();
  }
  [[nodiscard]] double share_of(DomainId domain, std::size_t role) const {
    return static_cast<double>(rooms_[role][domain]) / std::max(1, need_->pods[role].count);
  }
  [[nodiscard]] std::size_t scarcest_in(DomainId domain) const {
    return std::ranges::min(std::views::iota(std::size_t{0}, rooms_.size()), {},
                            [&](std::size_t role) { return share_of(domain, role); });
  }
  // How many times over the domain has room for the pods.
  [[nodiscard]] double share_of(DomainId domain) const {
    return share_of(domain, scarcest_in(domain));
  }

  // A pool's node has no name of its own in a tree.
  [[nodiscard]] std::string name_of_best() const {
    const Domain& best = need_->tree[best_];
    const NodeTable& nodes = cluster_->nodes();
    const bool is_unnamed = need_->level == kHostnameLabel &&
                            nodes.kinds()[nodes.kind_of(best.nodes.front())].name.empty();
    return is_unnamed || best.name.empty() ? "" : ", " + in_quotes(best.name) + ",";
  }

  [[nodiscard]] std::string lack_in_best(std::size_t role) const {
    const auto [id, count] = need_->pods[role];
    const NodeTable& nodes = cluster_->nodes();
    const ResourceTable& resources = cluster_->catalog().resources();
    std::vector<std::string> lacks;
    for (const auto& [resource, amount] : cluster_->catalog()[id].needs) {
      Int128 lacking = Int128{amount} * count;
      for (const NodeId node : need_->tree[best_].nodes) {
        if (may_use(node, id)) lacking -= std::max<std::int64_t>(0, nodes.idle(node, resource));
      }
      if (lacking > 0)
        lacks.push_back(amount_text(resources, resource, lacking) + " " + resources.name(resource));
    }
    return lacks.empty() ? "has the rest in pieces that are too small"
                         : "lacks " + joined(lacks, " and ");
  }

  const DomainRequirement* need_;
  const Cluster* cluster_;
  bool is_anchored_ = false;
  // One for each entry of DomainRequirement::pods.
  std::deque<DomainRoom> rooms_;
  std::int64_t sets_ = 0;
  DomainId best_ = kNo<DomainId>;
};

std::vector<std::vector<DomainRequirement>> domains_required_by(const ExplainContext& subject,
                                                                const Cluster& cluster) {
  ClassCounts pods;
  for (const auto& [role, count] : subject.unplaced_pods())
    pods.push_back({.cls = role->cls, .pending = count});
  for (const GroupSpecId spec : subject.job().plan->groups()) {
    auto ways =
        scheduler_plugin(cluster.catalog()[spec].scheduler).required_domains(cluster, spec, pods);
    if (!ways.empty()) return ways;
  }
  return {};
}

}  // namespace

std::optional<RootCause> lack_of_domain(const ExplainContext& subject, const Cluster& cluster) {
  NodeId anchor = kNo<NodeId>;
  for (const PodId pod : subject.job().attempt.pods) {
    if (cluster[pod].held() && cluster[pod].owner.job == subject.job_id())
      anchor = cluster[pod].node;
  }
  std::optional<RootCause> nearest;
  double nearness = 0;
  for (const std::vector<DomainRequirement>& way : domains_required_by(subject, cluster)) {
    const auto is_unmet = [&](const DomainRequirement& need) {
      return !need.pods.empty() && !DomainSurvey(need, cluster, anchor).is_met();
    };
    const auto unmet = std::ranges::find_if(way, is_unmet);
    if (unmet == way.end()) continue;
    const DomainSurvey survey(*unmet, cluster, anchor);
    if (nearest && survey.nearness() <= nearness) continue;
    nearest = {Cause::kTopology, survey.text(), unmet->level};
    nearness = survey.nearness();
  }
  return nearest;
}

}  // namespace muster
