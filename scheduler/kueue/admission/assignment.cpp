#include "scheduler/kueue/admission/assignment.hpp"

#include <algorithm>

#include "scheduler/kueue/topology/fit.hpp"

namespace muster::kueue {
namespace {

// Kueue's granular mode: what it takes to get some quota. The preemption modes go from worst to
// best.
struct GranularMode {
  enum class PreemptionMode : std::uint8_t { kNoFit, kNoCandidates, kPreempt, kReclaim, kFit };

  PreemptionMode preemption = PreemptionMode::kFit;
  int borrowing = 0;
};

// The result of trying one flavor for one request.
struct FlavorAttempt {
  // The mode of the request's worst resource.
  GranularMode mode;
  int borrowing = 0;
  FlavorResources contested;
  std::size_t position = 0;
  // Where a later search would begin.
  std::size_t next_position = 0;
};

class FlavorAssigner {
 public:
  using enum GranularMode::PreemptionMode;

  FlavorAssigner(QuotaCache& cache, const PendingWorkload& incoming)
      : cache_(&cache),
        tree_(&cache.tree()),
        incoming_(&incoming),
        rules_(&tree_->rules(incoming.queue)) {}

  // Tries the positions from `first` to before `end`. `assumed` is the quota that the workload's
  // earlier requests take.
  FlavorAttempt best_flavor(const PodSet::Request& request, std::size_t first, std::size_t end,
                            int count, const Usage& assumed) {
    FlavorAttempt best{.mode = {kNoFit}, .contested = {{0, request.needs.front().resource}}};
    for (std::size_t position = first; position < end; ++position) {
      FlavorAttempt attempt = try_flavor(request, position, count, assumed);
      if (ends_search(attempt.mode)) {
        if (position + 1 < request.flavors.size() || !request.ends_group)
          attempt.next_position = position + 1;
        return attempt;
      }
      if (position == first || is_better(attempt.mode, best.mode)) best = std::move(attempt);
    }
    return best;
  }

 private:
  FlavorAttempt try_flavor(const PodSet::Request& request, std::size_t position, int count,
                           const Usage& assumed) {
    FlavorAttempt attempt{.position = position};
    const bool is_joint = !request.joint_needs.empty();
    if (is_joint) count = 1;
    for (const auto& [resource, amount] : is_joint ? request.joint_needs : request.needs) {
      const FlavorResource flavor_resource{request.flavors[position], resource};
      const GranularMode mode =
          mode_for({flavor_resource, amount_in(assumed, flavor_resource) + Int128{amount} * count});
      if (mode.preemption == kNoFit) return {.mode = mode, .contested = {flavor_resource}};
      if (mode.preemption != kFit) attempt.contested.push_back(flavor_resource);
      if (is_better(attempt.mode, mode)) attempt.mode = mode;
      attempt.borrowing = std::max(attempt.borrowing, mode.borrowing);
    }
    return attempt;
  }

  GranularMode mode_for(FlavorAmount use) {
    const QuotaTree::MemberId queue = incoming_->queue;
    if (use.amount > tree_->potential_available(queue, use.flavor_resource)) return {kNoFit};
    const QuotaTree::BorrowingHeight borrowing = tree_->borrowing_height(queue, use);
    if (use.amount <= tree_->available(queue, use.flavor_resource)) return {kFit, borrowing.height};
    const bool preempts_to_borrow =
        rules_->preempts_to_borrow ||
        (!cache_->config().fair_sharing.empty() &&
         rules_->within_cohort != KueueConfig::PreemptionPolicy::kNobody);
    if (use.amount > tree_->quota(queue, use.flavor_resource) && !borrowing.may_reclaim &&
        !preempts_to_borrow)
      return {kNoFit};

    const Victims victims = find_victims(*cache_, *incoming_, {use}, {use.flavor_resource});
    if (victims.empty()) return {kNoCandidates, borrowing.height};
    for (const AdmittedWorkload* victim : victims) cache_->count(*victim, -1);
    const int height = tree_->borrowing_height(queue, use).height;
    for (const AdmittedWorkload* victim : victims) cache_->count(*victim, 1);
    return {std::ranges::count(victims, queue, &AdmittedWorkload::queue) > 0 ? kPreempt : kReclaim,
            height};
  }

  [[nodiscard]] bool is_better(GranularMode one, GranularMode other) const {
    if (one.preemption == kNoFit || other.preemption == kNoFit) return one.preemption != kNoFit;
    if ((one.preemption == kNoCandidates) != (other.preemption == kNoCandidates))
      return other.preemption == kNoCandidates;
    if (one.preemption == other.preemption ||
        (rules_->prefers_preempting && one.borrowing != other.borrowing))
      return one.borrowing < other.borrowing;
    return one.preemption > other.preemption;
  }

  [[nodiscard]] bool ends_search(GranularMode mode) const {
    return mode.preemption > kNoCandidates &&
           (mode.preemption == kFit || !rules_->tries_next_before_preempting) &&
           (mode.borrowing == 0 || !rules_->tries_next_before_borrowing);
  }

  QuotaCache* cache_;
  QuotaTree* tree_;
  const PendingWorkload* incoming_;
  const KueueConfig::ClusterQueue* rules_;
};

std::size_t position_chosen(PodSet::Request::Place place, const GroupSpec& spec,
                            const Admission::Choices& choices) {
  return pod_sets_of(spec)[place.first].position_in(choices[place.first], place.second);
}

}  // namespace

Assignment assign(QuotaCache& cache, const PendingWorkload& incoming, const GroupSpec& spec,
                  const ScanProgress& from, const Admission::Choices* only) {
  FlavorAssigner search(cache, incoming);
  Assignment assignment;
  FlavorResources contested;
  ScanProgress progress;
  const auto unless_all_begin_afresh = [&] {
    return std::ranges::count(progress, 0U) == std::ssize(progress) ? ScanProgress() : progress;
  };
  int reclaimable = incoming.reclaimable_pods;
  for (const PodSet& set : pod_sets_of(spec)) {
    const int count = std::max(0, set.count - reclaimable);
    reclaimable -= set.count - count;
    std::size_t choice = 0;
    std::size_t stride = 1;
    const std::size_t earlier_requests = progress.size();
    for (const PodSet::Request& request : set.requests) {
      if (count == 0) break;
      std::size_t first = progress.size() < from.size() ? from[progress.size()] : 0;
      if (only != nullptr)
        first = (*only)[assignment.choices.size()] / stride % request.flavors.size();
      const FlavorAttempt attempt =
          request.follows ? FlavorAttempt{.position = position_chosen(*request.follows, spec,
                                                                      assignment.choices)}
                          : search.best_flavor(request, first,
                                               only != nullptr ? first + 1 : request.flavors.size(),
                                               count, assignment.usage);
      if (attempt.mode.preemption == GranularMode::PreemptionMode::kNoFit) {
        progress.resize(earlier_requests);
        return {.mode = Assignment::Mode::kNoFit,
                .why = {Reason::kQueueQuota, attempt.contested.front().resource},
                .progress = unless_all_begin_afresh()};
      }
      progress.push_back(static_cast<std::uint32_t>(attempt.next_position));
      contested.insert(contested.end(), attempt.contested.begin(), attempt.contested.end());
      assignment.borrowing = std::max(assignment.borrowing, attempt.borrowing);
      for (const auto& [resource, amount] : request.needs)
        add_use(assignment.usage,
                {{request.flavors[attempt.position], resource}, Int128{amount} * count});
      choice += stride * attempt.position;
      stride *= request.flavors.size();
    }
    assignment.choices.push_back(static_cast<std::uint32_t>(choice));
  }
  assignment.progress = unless_all_begin_afresh();
  if (!contested.empty()) {
    assignment.mode = Assignment::Mode::kPreempt;
    assignment.why = {Reason::kQueueQuota, contested.front().resource};
  }
  if (!fit_to_topology(assignment, cache, incoming, spec, contested) && !contested.empty())
    assignment.victims = find_victims(cache, incoming, assignment.usage, contested);
  return assignment;
}

}  // namespace muster::kueue
