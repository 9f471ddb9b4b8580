#pragma once

#include <map>
#include <vector>

#include "sim/engine/world.hpp"
#include "sim/work/work_model.hpp"

namespace muster {

// The work of jobs whose pods are independent. A completion is identified by its pod's ordinal, and
// has a separate run time, progress and count of failures.
class CompletionWork final : public WorkModel {
 public:
  explicit CompletionWork(RunState& world) : world_(&world) {}

  void job_submitted(Job& job) override;
  [[nodiscard]] DisruptionEffect pod_lost(Job& job, PodId id,
                                          const Disruption& disruption) override;
  [[nodiscard]] Millis set_pace(Job& job, bool runs) override;
  [[nodiscard]] bool reach_milestone(Job& job) override;
  [[nodiscard]] WorkDone work_done(const Job& job, Millis time) override;
  [[nodiscard]] Millis evicted(Job& job, bool fatal) override;
  [[nodiscard]] Millis timed_out(Job& job) override;
  [[nodiscard]] Millis attempt_ended(Job& job) override;
  [[nodiscard]] int demand(const Job& job) const override;
  [[nodiscard]] Readiness readiness(const Job& job) const override;
  [[nodiscard]] bool has_independent_pods() const override { return true; }
  [[nodiscard]] Millis request_pods(Job& job) override;
  void pod_started(Job& job, PodId pod) override;

  // Stops the completion of a running pod whose node has failed.
  void pod_hung(PodId pod);
  // Ends a completion that has succeeded or has run out of retries.
  void end_completion(PodOwner owner);

  // Each attempt of a completion has its own timeout, from when its pod was first wanted.
  void attempt_began(Job& job);
  [[nodiscard]] Millis next_timeout(const Job& job) const;
  [[nodiscard]] std::vector<PodOwner> overdue(const Job& job) const;
  // The reaction is kReplace unless the whole job fails.
  [[nodiscard]] DisruptionEffect time_out(Job& job, PodOwner owner);

  // How many completions of all jobs have ended.
  [[nodiscard]] std::int64_t ended() const { return ended_; }

 private:
  struct Completion {
    Progress progress;
    int failures = 0;
    int timeouts = 0;
    EventQueue::Id finish = kNo<EventQueue::Id>;
  };

  struct Batch {
    // By ordinal, the completions that have had a pod on a node and have not ended.
    std::map<std::uint32_t, Completion> completions;
    std::multimap<Millis, PodOwner> retries;
    // By ordinal, the attempts that are under way, and when each times out.
    std::map<std::uint32_t, std::pair<PodOwner, Millis>> attempts;
    // The sum over the completions that have ended.
    WorkDone ended_work;
    int ended = 0;
    int failed = 0;
    int failures = 0;
    // Where the pods share their retries, they share the back-off too. No pod is created until it
    // is over, and it follows from the failures since a completion last ended.
    int failures_in_a_row = 0;
    Millis backs_off_until = 0;
  };

  [[nodiscard]] Millis runtime_of(const Job& job, std::uint32_t ordinal) const;
  void start_timeout(const Job& job, PodOwner owner);
  Completion& completion_of(PodOwner owner);
  [[nodiscard]] DisruptionEffect give_up(Job& job, PodOwner owner, bool fails_job);
  [[nodiscard]] DisruptionEffect retry(Job& job, PodOwner owner, int failures, Millis warning);

  RunState* world_;
  IdVector<JobId, Batch> batches_;
  std::int64_t ended_ = 0;
};

}  // namespace muster
