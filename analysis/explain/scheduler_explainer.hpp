#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>
#include "analysis/explain/context.hpp"
#include "analysis/explain/fixes/proposed_fix.hpp"
#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"

namespace muster {

// A scheduler's answers to `explain`. `spec` is that of the group which the subject has, or would
// get, from this scheduler. The base class has no objections, and places pods as kube-scheduler
// does.
class SchedulerExplainer {
 public:
  virtual ~SchedulerExplainer() = default;

  // Why the scheduler holds the subject back before trying any node, as sentences with the numbers.
  [[nodiscard]] virtual std::vector<std::string> objections(const ExplainContext& /*context*/,
                                                            GroupSpecId /*spec*/) const {
    return {};
  }
  // Changes to the subject's queue that could answer those objections, the smallest first.
  [[nodiscard]] virtual std::vector<ProposedFix> queue_fixes(const ExplainContext& /*context*/,
                                                             GroupSpecId /*spec*/) const {
    return {};
  }
  // Changes to the scheduler's configuration. They are tried before any change to the job.
  [[nodiscard]] virtual std::vector<ProposedFix> configuration_fixes(
      const ExplainContext& /*context*/) const {
    return {};
  }
  // Why the subject's pods of that class do not take the room of pods with a lower priority, as a
  // clause. Empty if that would not surprise anyone.
  [[nodiscard]] virtual std::string why_no_preemption(const ExplainContext& context,
                                                      ClassId cls) const {
    return context.compiled().catalog()[cls].may_preempt
               ? ""
               : "it does not preempt, as its preemptionPolicy is Never";
  }
  // Whether it takes its room or quota back from a job whose pods do not all start in time.
  [[nodiscard]] virtual bool times_out(const JobPlan& /*plan*/, const Catalog& /*catalog*/) const {
    return false;
  }
  // How the scheduler decides whether a pod has room on a node.
  [[nodiscard]] virtual std::unique_ptr<NodePolicy> node_policy(const Cluster& cluster) const {
    return std::make_unique<kube::KubePolicy>(cluster);
  }
};

[[nodiscard]] inline const SchedulerExplainer& explainer_of(GroupSpecId spec,
                                                            const ExplainContext& context) {
  return scheduler_plugin(context.compiled().catalog()[spec].scheduler).answers.explainer;
}

// Whether any of the job's schedulers would time it out. A dry run plays no such timer.
[[nodiscard]] inline bool can_be_timed_out(const JobPlan& plan, const Catalog& catalog) {
  return std::ranges::any_of(plan.groups(), [&](GroupSpecId spec) {
    return scheduler_plugin(catalog[spec].scheduler).answers.explainer.times_out(plan, catalog);
  });
}

}  // namespace muster
