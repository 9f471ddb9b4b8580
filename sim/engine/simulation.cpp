#include "sim/engine/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <memory>

#include "base/limits.hpp"
#include "sim/autoscaling/autoscaler.hpp"
#include "sim/engine/idle_detector.hpp"
#include "sim/engine/livelock_detector.hpp"
#include "sim/engine/scheduler_runner.hpp"
#include "sim/engine/script_player.hpp"
#include "sim/engine/starting_state.hpp"
#include "sim/jobs/losses.hpp"
#include "sim/jobs/submission/service_scaler.hpp"
#include "sim/jobs/submission/submitter.hpp"
#include "sim/metrics/collector.hpp"
#include "sim/metrics/contention/contention.hpp"
#include "sim/metrics/device_aliases.hpp"
#include "sim/nodes/hardware_failures.hpp"

namespace muster {
namespace {

constexpr int kMostRoundsInAnInstant = 100'000;
// This many of the last rounds are watched, to find the cause of the livelock.
constexpr int kWatchedRounds = 1000;
constexpr std::int64_t kEventsBetweenReports = 1 << 15;

}  // namespace

class Simulation {
 public:
  Simulation(const CompiledScenario& compiled, const RunOptions& options);

  Outcome run();
  void run_until(Millis time);

  [[nodiscard]] const RunState& world() const { return world_; }
  [[nodiscard]] const Fleet& fleet() const { return fleet_; }
  [[nodiscard]] const Autoscaler* autoscaler() const { return autoscaler_.get(); }
  [[nodiscard]] JobIntake& intake() { return intake_; }

 private:
  [[nodiscard]] Millis next_instant();
  [[nodiscard]] std::int64_t jobs_and_completions_ended();
  void cross_window_edges_before(Millis time);
  void play_instant();
  void watch_for_livelock(int rounds);
  void handle(ScheduledEvent event);
  void change_nodes(ScheduledEvent event);
  void bring_up_node(NodeSlotId first);
  void prefetch_next_finish() const;
  void count_event();
  void release_remaining_pods();

  const RunOptions* options_;
  RunState world_;
  WaitingTimeTracker waiting_;
  Kubelet kubelet_{world_};
  WorkModels work_{world_};
  JobStateTracker states_{world_, work_, waiting_};
  AttemptController attempts_{world_, kubelet_, work_, states_};
  JobIntake intake_{world_, work_, states_, attempts_};
  JobController jobs_{world_, kubelet_, work_, states_, attempts_, intake_, waiting_};
  Workflows workflows_{world_, intake_};
  Submitter submitter_{world_, intake_, workflows_, options_->seed};
  ServiceScaler services_{world_, intake_, jobs_, submitter_.horizon()};
  Fleet fleet_{world_};
  DeadlockWatch deadlocks_{world_, [this] { return fullest_cluster(fleet_, autoscaler()); },
                           waiting_};
  PodLossHandler losses_{world_, attempts_, jobs_, deadlocks_};
  HardwareFailures failures_{world_, fleet_, attempts_, losses_};
  ScriptPlayer script_player_{world_, fleet_, kubelet_, losses_};
  std::unique_ptr<Autoscaler> autoscaler_ = make_autoscaler(world_, fleet_, losses_);
  MetricsCollector collector_;
  Contention contention_{world_, waiting_.waiting_jobs(), options_->observers};
  IdleDetector idle_{world_, intake_, fleet_, autoscaler_.get()};
  SchedulerRunner schedulers_{
      world_,
      options_->make_scheduler,
      {&kubelet_, &attempts_, &losses_, &waiting_, &deadlocks_, &idle_, [this] { count_event(); }}};
  LivelockDetector livelock_{world_};
  std::int64_t events_ = 0;
};

Simulation::Simulation(const CompiledScenario& compiled, const RunOptions& options)
    : options_(&options),
      world_(compiled, options.seed),
      waiting_(world_),
      collector_(compiled, submitter_.horizon()) {
  world_.observers = options.observers;
  world_.observers.push_back(&collector_);
  if (Observer* observer = contention_.observer()) world_.observers.push_back(observer);
  if (std::ranges::any_of(compiled.scenario().workloads,
                          [](const Workload& each) { return each.task.has_value(); }))
    world_.observers.push_back(&workflows_);
  if (std::ranges::any_of(compiled.scenario().workloads, [](const Workload& each) {
        return each.arrivals.starting_deadline.has_value();
      }))
    world_.observers.push_back(&submitter_);
  if (autoscaler_) world_.observers.push_back(autoscaler_.get());
  failures_.start();
  fleet_.start();
  load_starting_state(world_, intake_, attempts_, kubelet_);
  script_player_.start();
  services_.start();
  submitter_.start();
  if (autoscaler_) autoscaler_->start();
}

void Simulation::run_until(Millis time) {
  for (Millis next = next_instant(); next <= time; next = next_instant()) {
    world_.now = next;
    play_instant();
  }
  world_.now = time;
}

Outcome Simulation::run() {
  const Millis horizon = submitter_.horizon();
  const Millis limit = horizon + world_.scenario().drain;
  bool settled = false;
  contention_.end_instant();
  while (true) {
    const Millis next = next_instant();
    settled = next > horizon && !idle_.any_job_can_progress(next, schedulers_.has_timer());
    if (settled || next > limit) break;
    assert(next >= world_.now);
    cross_window_edges_before(next);
    world_.now = next;
    play_instant();
    contention_.end_instant();
  }
  world_.now = settled ? std::max(world_.now, horizon) : limit;
  cross_window_edges_before(world_.now + 1);

  collector_.count_replicas(services_.close());
  deadlocks_.search();
  release_remaining_pods();
  workflows_.close();
  jobs_.close(settled);
  for (std::size_t workload = 0; workload < world_.scenario().workloads.size(); ++workload)
    collector_.count_skipped_runs(workload, submitter_.skipped(workload));
  Outcome outcome = collector_.close(world_.now);
  WaitingAccounts accounts = waiting_.close();
  outcome.waiting = std::move(accounts.waiting);
  outcome.below_size = std::move(accounts.below_size);
  outcome.pods_lacking = std::move(accounts.pods_lacking);
  contention_.close(outcome);
  report_device_aliases(outcome.metrics, world_.scenario());
  for (Metrics& each : outcome.workloads) report_device_aliases(each, world_.scenario());
  outcome.cut_short = !settled;
  return outcome;
}

void Simulation::cross_window_edges_before(Millis time) {
  services_.cross_window_edges_before(time);
  while (collector_.next_window_boundary() < time)
    collector_.cross_window_boundary(world_, [&](JobId id, Millis edge) {
      const Job& job = world_.jobs[id];
      return work_.of(job).work_done(job, edge);
    });
}

Millis Simulation::next_instant() {
  const Millis next_event = world_.events.next_time();
  return std::min(next_event, schedulers_.next_cycle());
}

std::int64_t Simulation::jobs_and_completions_ended() {
  return intake_.ended() + work_.completions().ended();
}

void Simulation::play_instant() {
  int rounds = 0;
  do {
    const std::int64_t ended = jobs_and_completions_ended();
    while (const auto event = world_.events.take_at(world_.now)) handle(*event);
    schedulers_.run_cycles();
    if (autoscaler_) autoscaler_->review();
    rounds = jobs_and_completions_ended() == ended ? rounds + 1 : 0;
    if (rounds >= kMostRoundsInAnInstant - kWatchedRounds) watch_for_livelock(rounds);
  } while (next_instant() == world_.now);
  if (autoscaler_) waiting_.review(*autoscaler_);
  for (Observer* observer : options_->observers) observer->inspect(world_.now, world_.cluster);
}

void Simulation::watch_for_livelock(int rounds) {
  if (rounds > kMostRoundsInAnInstant) throw livelock_.error();
  if (std::ranges::count(world_.observers, &livelock_) == 0) world_.observers.push_back(&livelock_);
}

void Simulation::handle(ScheduledEvent event) {
  count_event();
  if (EventQueue::concerns_jobs(event.what)) idle_.note_activity();
  const auto job = static_cast<JobId>(event.subject);
  const auto pod = static_cast<PodId>(event.subject);
  switch (event.what) {
    case EventKind::kCompletionDone:
      attempts_.finish_completion(pod);
      break;
    case EventKind::kJobFinish:
      prefetch_next_finish();
      jobs_.reach_milestone(world_.jobs[job]);
      break;
    case EventKind::kJobTimeout:
      deadlocks_.before_disruption_of(world_.jobs[job]);
      jobs_.time_out(world_.jobs[job]);
      break;
    case EventKind::kPodGone:
      jobs_.remove_pod(pod, PodEnding::kDeleted);
      if (world_.events.has_ending_at(world_.now)) schedulers_.run_kube_cycles_between_exits();
      break;
    case EventKind::kPodEviction:
      losses_.evict({&pod, 1}, PodEnding::kEvicted);
      break;
    case EventKind::kScript:
      script_player_.play(event.subject);
      break;
    case EventKind::kServiceStep:
      services_.step();
      break;
    case EventKind::kWorkflowStep:
      workflows_.advance();
      break;
    case EventKind::kQuotaFreed:
      attempts_.retry_quotas();
      break;
    case EventKind::kPodsStart:
      attempts_.pods_started(kubelet_.start_pods());
      break;
    case EventKind::kArrival:
      submitter_.submit_next(event.subject);
      break;
    case EventKind::kJobReconcile:
      jobs_.reconcile(world_.jobs[job]);
      break;
    default:
      change_nodes(event);
  }
}

void Simulation::change_nodes(ScheduledEvent event) {
  const NodeSlotId slot = event.subject;
  switch (event.what) {
    case EventKind::kMarket:
      fleet_.step_market(event.subject);
      break;
    case EventKind::kNodeNotice:
      fleet_.give_notice(slot);
      if (autoscaler_ && autoscaler_->take_notice(slot)) break;
      if (const NodeId node = fleet_.node_in(slot); node != kNo<NodeId>)
        losses_.evict(losses_.evictable_on(node), PodEnding::kInterrupted,
                      fleet_.notice_left(slot));
      break;
    case EventKind::kNodeLoss:
      fleet_.loss_is_due(slot);
      if (const NodeId node = fleet_.node_in(slot); node != kNo<NodeId>)
        losses_.remove_all_on(node, PodEnding::kInterrupted);
      fleet_.lose(slot, 0);
      break;
    case EventKind::kNodeFault:
      failures_.fail_node(slot);
      break;
    case EventKind::kDomainFault:
      failures_.fail_domain(event.subject);
      break;
    case EventKind::kFaultDetected:
      failures_.detect_faults();
      break;
    case EventKind::kNodeRepaired:
      fleet_.finish_repair(slot);
      break;
    case EventKind::kNodeLaunch:
      fleet_.launch(slot);
      break;
    case EventKind::kNodeReady:
      bring_up_node(slot);
      break;
    default:
      assert(event.what == EventKind::kAutoscale);
      autoscaler_->wake();
  }
}

// Nodes come one by one, so waiting pods fill the first instead of spreading over them all. But the
// others of the instant have registered by then, and so count as domains of a hard spread.
void Simulation::bring_up_node(NodeSlotId first) {
  const auto offer_to_pods = [&](NodeSlotId slot) {
    if (fleet_.registers_late(slot))
      world_.cluster.register_node(fleet_.slots()[slot].machine.plan->allocatable);
    schedulers_.run_kube_cycles();
  };
  fleet_.make_ready(first);
  const bool domains_matter = world_.compiled->catalog().binding_can_help();
  const std::vector<NodeSlotId> others =
      domains_matter ? fleet_.add_due_nodes_tainted() : std::vector<NodeSlotId>();
  offer_to_pods(first);
  for (const NodeSlotId slot : others) {
    fleet_.lift_not_ready_taint(slot);
    offer_to_pods(slot);
  }
}

void Simulation::prefetch_next_finish() const {
  const auto next = world_.events.peek_later();
  if (next && next->what == EventKind::kJobFinish)
    prefetch(world_.jobs[static_cast<JobId>(next->subject)]);
}

void Simulation::count_event() {
  if (++events_ % kEventsBetweenReports != 0) return;
  if (events_ > limits::kEvents) {
    throw InputError(world_.scenario().origin,
                     fmt::format("the run needs more than {} events", limits::kEvents),
                     "shorten the horizon or the drain");
  }
  if (!options_->progress) return;
  const auto share = [](auto part, auto whole) {
    return part >= whole ? 1 : static_cast<double>(part) / static_cast<double>(whole);
  };
  options_->progress(share(world_.now, submitter_.horizon()) *
                     share(intake_.ended(), intake_.ended() + intake_.live()));
}

void Simulation::release_remaining_pods() {
  Cluster& cluster = world_.cluster;
  for (const GroupId group : cluster.groups().ids()) {
    if (cluster[group].exists()) cluster.remove_group(group);
  }
  std::vector<PodId> placed;
  for (const PodId pod : cluster.pods().ids()) {
    if (cluster[pod].node != kNo<NodeId>) placed.push_back(pod);
  }
  std::ranges::sort(placed, {}, [&](PodId pod) { return cluster[pod].sequence; });
  for (const PodId pod : placed) kubelet_.remove(pod, PodEnding::kUnfinished);
}

RunSnapshot::RunSnapshot(const CompiledScenario& compiled, RunOptions options,
                         std::optional<Millis> at)
    : options_(std::move(options)), simulation_(std::make_unique<Simulation>(compiled, options_)) {
  if (at) simulation_->run_until(*at);
}

RunSnapshot::~RunSnapshot() = default;

const RunState& RunSnapshot::world() const { return simulation_->world(); }

Cluster RunSnapshot::with_all_nodes_ready() const {
  return simulation_->fleet().with_all_nodes_ready();
}

ScaleUpForecast RunSnapshot::forecast() const { return ScaleUpForecast(simulation_->autoscaler()); }

JobId RunSnapshot::submit(const JobPlan& plan, std::int64_t number) {
  return simulation_->intake().submit(plan, number, kHour);
}

Outcome simulate(const CompiledScenario& compiled, const RunOptions& options) {
  return Simulation(compiled, options).run();
}

}  // namespace muster
