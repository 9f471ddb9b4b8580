#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "models/job/job_template.hpp"
#include "scheduler/core/state/pod_state.hpp"
#include "sim/jobs/executors/executor_allocator.hpp"

namespace muster {

// The running pods of an attempt whose nodes have failed unnoticed. The job seems to run, but the
// time is lost work.
struct Hang {
  std::vector<PodId> pods;
  // The work that is lost in each millisecond from `since`, as time at full size.
  double rate = 0;
  Millis since = 0;

  [[nodiscard]] bool any() const { return !pods.empty(); }
  // The work lost since the last call.
  [[nodiscard]] Millis take_work_lost(Millis now) {
    return rate == 0 ? 0
                     : std::llround(rate * static_cast<double>(now - std::exchange(since, now)));
  }
};

// The part of a job's state that starts afresh with each attempt.
struct Attempt {
  // The job's first group: that of its admitter, or else that of its gang scheduler.
  GroupId group = kNo<GroupId>;
  // Excludes terminating pods and placeholders.
  std::vector<PodId> pods;
  // Pods that were lost or that a quota refused, and that are to be created again.
  std::vector<PodOwner> missing;
  // How many steps of the job's start order have had their pods created.
  int start_steps = 0;
  // How many of `pods` have a node, and how many run.
  RoleCounts held;
  RoleCounts running;
  // Whether the attempt has made progress at any time.
  bool has_run = false;
  // When the attempt fails under its StartTimeouts, unless more of its pods run by then.
  Millis start_deadline = kNever;
  // Whether ReplayWork has taken over from the job's own work model.
  bool replays_stages = false;
  // Whether a quota refused some of `missing`.
  bool over_quota = false;
  // Whether that refusal fails the job.
  bool is_rejected = false;
  // Whether the attempt is part of a deadlock that has been reported.
  bool in_deadlock = false;
  // The times of the losses that count towards the job's LossLimit.
  std::vector<Millis> losses;
  Hang hang;
  // The losses that count towards a LossBudget, by role and part.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> losses_of_parts;
  // Present while the job's driver runs.
  std::optional<ExecutorAllocator> allocator;

  // A blank attempt that takes over the memory of `previous.pods`, to save an allocation per job.
  [[nodiscard]] static Attempt reusing(Attempt& previous) {
    previous.pods.clear();
    return {.pods = std::move(previous.pods)};
  }

  // Requires: `id` is in `pods`.
  void remove_pod(PodId id, const Pod& pod, RoleKind kind) {
    pods.erase(std::ranges::find(pods, id));
    std::erase(hang.pods, id);
    held[kind] -= pod.node == kNo<NodeId> ? 0 : 1;
    running[kind] -= pod.has_run ? 1 : 0;
  }
};

}  // namespace muster
