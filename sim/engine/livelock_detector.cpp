#include "sim/engine/livelock_detector.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace muster {
namespace {

constexpr auto kSlowDown = "give its pods a timing.podShutdown and a grace period above 0";

}  // namespace

void LivelockDetector::observe(Millis /*now*/, const Event& event) {
  if (const auto* pod = std::get_if<event::PodLost>(&event)) note(cause_of(*pod));
  if (const auto* node = std::get_if<event::NodeLost>(&event)) {
    const NodePool& pool = *node->node.plan->pool;
    note({Evidence::kNode, pool.origin,
          fmt::format("nodes of the pool {} are launched and lost", in_quotes(pool.name)),
          "give the pool a provisionDelay, or its nodes a longer life"});
  }
  if (const auto* attempt = std::get_if<event::AttemptBegan>(&event)) {
    note({Evidence::kAttempt, attempt->job.plan->workload->origin,
          fmt::format("attempts of the job {} begin and fail", attempt->job.name()),
          "give it a retryDelay, or fewer retries"});
  }
}

LivelockDetector::Cause LivelockDetector::cause_of(const event::PodLost& lost) const {
  const Origin& origin = lost.job.plan->workload->origin;
  const std::string pods = "pods of the job " + lost.job.name() + " are bound and ";
  if (lost.preemptor_job != nullptr) {
    return {Evidence::kPod, origin, pods + "preempted for " + lost.preemptor_job->name(),
            kSlowDown};
  }
  const NodeTable& nodes = world_->cluster.nodes();
  const auto& tolerations = world_->cluster.catalog()[lost.pod.cls].pod->constraints.tolerations;
  for (const Taint& taint : nodes.kinds()[nodes.kind_of(lost.pod.node)].taints) {
    if (lost.cause != PodEnding::kEvicted || allowed_stay({&taint, 1}, tolerations) != 0) continue;
    return {Evidence::kPod, origin, pods + "evicted from " + lost.node.name(),
            fmt::format("they tolerate its NoExecute taint {} for 0 seconds, so raise "
                        "tolerationSeconds or drop the toleration",
                        in_quotes(taint.key))};
  }
  return {Evidence::kPod, origin, pods + std::string(name_of(lost.cause)), kSlowDown};
}

void LivelockDetector::note(Cause cause) {
  if (cause.evidence >= cause_.evidence) cause_ = std::move(cause);
}

InputError LivelockDetector::error() const {
  const std::string when = "at " + format_duration(world_->now) + ", ";
  if (cause_.evidence != Evidence::kNone)
    return {cause_.origin, when + cause_.what + " again and again without end", cause_.remedy};
  return {world_->scenario().origin,
          when + "the schedulers take turns without end, though no pod or node is lost",
          "this is a fault in muster, so please report it with these inputs"};
}

}  // namespace muster
