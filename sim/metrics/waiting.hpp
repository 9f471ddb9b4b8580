#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "scheduler/core/placement/diagnosis.hpp"
#include "sim/engine/world.hpp"
#include "sim/metrics/contention/waiting_jobs.hpp"

namespace muster {

class Autoscaler;
struct GrowthOutlook;

// Job-milliseconds or pod-milliseconds, by reason.
using WaitingTimes = std::map<Refusal, double>;

// Each is indexed like Scenario::workloads.
struct WaitingAccounts {
  // The time in which jobs made no progress.
  std::vector<WaitingTimes> waiting;
  // The time in which jobs ran while some pod that they had asked for had no node.
  std::vector<WaitingTimes> below_size;
  // The same, summed over those pods.
  std::vector<WaitingTimes> pods_lacking;
};

// Accounts for the time that jobs wait, and that they run below full size. A scheduler tries only
// the first of many identical jobs, so the jobs of a plan that wait at the same step are in one
// cell, and share its latest refusal. A reason that concerns one job moves that job to another
// cell.
class WaitingTimeTracker {
 public:
  explicit WaitingTimeTracker(const RunState& world);

  // Call whenever the job's state or its pods have changed.
  void track(Job& job);
  void refuse(Job& job, Refusal why);
  // Blames the autoscaler for the refusals that new nodes would end. Call as each instant ends.
  void review(Autoscaler& autoscaler);

  [[nodiscard]] WaitingJobs& waiting_jobs() { return waiting_jobs_; }
  // Returns an empty Refusal if the job is not waiting.
  [[nodiscard]] Refusal reason_of(const Job& job) const;
  // Requires: every job has ended.
  [[nodiscard]] WaitingAccounts close();

 private:
  struct Cell {
    const JobPlan* plan = nullptr;
    WaitStep step = WaitStep::kNone;
    // The jobs and their pods that lack a node: of all, and of those that are measured.
    int jobs = 0;
    int measured_jobs = 0;
    std::int64_t pods = 0;
    std::int64_t measured_pods = 0;

    // The latest refusal, and the class of the pod that it concerns if nodes could end it.
    Refusal refusal;
    ClassId cls = kNo<ClassId>;
    bool awaits_review = false;
    // The reason that time is charged to, and since when. Empty for the step's default reason.
    Refusal cause;
    Millis caused_at = 0;
    // For how long the cause may turn out to have been part of a wait for new nodes.
    Millis patience = 0;
    bool follows_new_nodes = false;
    // How many of `pods` the booting nodes will take, where the rest wait for another cause.
    std::int64_t pods_coming = 0;

    // What has not been charged yet, up to `since`.
    Millis since = 0;
    double job_time = 0;
    double pod_time = 0;
    double job_time_coming = 0;
    double pod_time_coming = 0;
  };

  [[nodiscard]] std::uint32_t shared_cell(const JobPlan& plan, WaitStep step);
  [[nodiscard]] std::uint32_t add_cell(const JobPlan& plan, WaitStep step);
  void move(Job& job, std::uint32_t cell, int lacking);
  void count(const Job& job, int sign);
  void give_reason(Job& job, Refusal why);
  [[nodiscard]] ClassId class_of_pending_pod(const Job& job) const;

  void request_review(std::uint32_t index);
  void apply_outlook(Cell& cell, const GrowthOutlook& outlook);
  void accrue(Cell& cell) const;
  void change_cause(Cell& cell, Refusal cause);
  void publish_obstacle(const Cell& cell);
  [[nodiscard]] static Refusal cause_or_default(const Cell& cell);

  const RunState* world_;
  bool has_autoscaler_;
  EligibilityTable eligibility_;
  Diagnosis diagnosis_;
  // The first is a placeholder, so that 0 stands for no cell.
  std::vector<Cell> cells_;
  std::vector<std::array<std::uint32_t, kWaitSteps>> shared_cells_;
  std::map<std::tuple<std::size_t, WaitStep, Refusal>, std::uint32_t> cells_by_reason_;
  // The cells whose cause depends on the autoscaler.
  std::set<std::uint32_t> watched_;
  std::vector<std::uint32_t> to_review_;
  WaitingAccounts accounts_;
  WaitingJobs waiting_jobs_;
};

}  // namespace muster
