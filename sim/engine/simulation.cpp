#include "sim/engine/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <memory>

#include "base/limits.hpp"
#include "sim/autoscaling/autoscaler.hpp"
#include "sim/engine/dry_run.hpp"
#include "sim/engine/livelock_detector.hpp"
#include "sim/engine/script_player.hpp"
#include "sim/engine/starting_state.hpp"
#include "sim/jobs/losses.hpp"
#include "sim/jobs/submitter.hpp"
#include "sim/metrics/collector.hpp"

namespace muster {
namespace {

constexpr int kMostRoundsInAnInstant = 100'000;
// The last of them, which are watched for the cause.
constexpr int kWatchedRounds = 1000;
// By then an admitter's back-off has stopped growing.
constexpr int kMostFruitlessTimeouts = 8;
constexpr std::int64_t kEventsBetweenReports = 1 << 15;

}  // namespace

class Simulation {
 public:
  Simulation(const CompiledScenario& compiled, const RunOptions& options);

  Outcome run();
  void run_until(Millis time);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const Fleet& fleet() const { return fleet_; }
  [[nodiscard]] const Autoscaler* autoscaler() const { return autoscaler_.get(); }
  [[nodiscard]] JobController& jobs() { return jobs_; }

 private:
  [[nodiscard]] Millis next_instant();
  [[nodiscard]] bool a_job_can_move(Millis next);
  [[nodiscard]] bool only_times_out();
  [[nodiscard]] Cluster fullest_cluster() const;
  void cross_window_edges_before(Millis time);
  void play_instant();
  void watch_for_loop(int rounds);
  void handle(ScheduledEvent event);
  void change_nodes(ScheduledEvent event);
  void run_cycles();
  void run_cycle(Scheduler& scheduler);
  void prefetch_next_finish() const;
  void note_movement();
  void count_event();
  void release_remaining_pods();

  const RunOptions* options_;
  World world_;
  Waiting waiting_;
  Kubelet kubelet_{world_};
  JobController jobs_{world_, kubelet_, waiting_};
  Workflows workflows_{world_, jobs_};
  Submitter submitter_{world_, jobs_, workflows_, options_->seed};
  Fleet fleet_{world_};
  DeadlockWatch deadlocks_{world_, [this] { return fullest_cluster(); }, waiting_};
  Losses losses_{world_, kubelet_, jobs_, deadlocks_};
  ScriptPlayer script_player_{world_, fleet_, kubelet_, losses_};
  std::unique_ptr<Autoscaler> autoscaler_ = make_autoscaler(world_, fleet_, losses_);
  MetricsCollector collector_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  std::vector<std::size_t> nominators_first_ = nominators_first(world_.compiled->schedulers());
  Cycle cycle_;
  LivelockDetector livelock_{world_};
  // How long the schedulers may take to act on a change.
  Millis reaction_time_ = 0;
  Millis last_movement_ = 0;
  // Since the last movement: a rehearsal has shown that a job could move on the full cluster.
  bool awaits_nodes_ = false;
  // By arrival, how often jobs have timed out since a job last ended.
  std::map<std::uint64_t, int> timeouts_;
  std::int64_t ended_before_timeouts_ = 0;
  std::int64_t events_ = 0;
};

Simulation::Simulation(const CompiledScenario& compiled, const RunOptions& options)
    : options_(&options),
      world_(compiled, options.seed),
      waiting_(compiled),
      collector_(compiled, submitter_.horizon()) {
  world_.observers = options.observers;
  world_.observers.push_back(&collector_);
  if (std::ranges::any_of(compiled.scenario().workloads,
                          [](const Workload& each) { return each.task.has_value(); }))
    world_.observers.push_back(&workflows_);
  if (autoscaler_) world_.observers.push_back(autoscaler_.get());
  for (const SchedulerId id : compiled.schedulers()) {
    schedulers_.push_back(options.make_scheduler(world_.cluster, id));
    reaction_time_ = std::max(reaction_time_, traits_of(id).period);
  }
  fleet_.start();
  load_starting_state(world_, jobs_, kubelet_);
  script_player_.start();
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
  while (true) {
    const Millis next = next_instant();
    settled = next > horizon && !a_job_can_move(next);
    if (settled || next > limit) break;
    assert(next >= world_.now);
    cross_window_edges_before(next);
    world_.now = next;
    play_instant();
  }
  world_.now = settled ? std::max(world_.now, horizon) : limit;
  cross_window_edges_before(world_.now + 1);

  deadlocks_.look();
  release_remaining_pods();
  workflows_.close();
  jobs_.close(settled);
  Outcome outcome = collector_.close(world_.now);
  outcome.waiting = waiting_.close();
  outcome.cut_short = !settled;
  return outcome;
}

void Simulation::cross_window_edges_before(Millis time) {
  while (collector_.next_window_boundary() < time)
    collector_.cross_window_boundary(
        world_, [&](JobId job, Millis edge) { return jobs_.work_done(job, edge); });
}

Millis Simulation::next_instant() {
  Millis next = world_.events.next_time();
  for (const auto& scheduler : schedulers_)
    next = std::min(next, scheduler->next_cycle(world_.now));
  return next;
}

// Spot nodes come and go for ever, so "nothing is due" will not do as a test.
bool Simulation::a_job_can_move(Millis next) {
  if (jobs_.live() == 0 || next == kNever) return false;
  if (world_.events.concerns_jobs() || next <= last_movement_ + reaction_time_) return true;
  const auto has_timer = [](const auto& scheduler) { return scheduler->next_timer() != kNever; };
  if (std::ranges::any_of(schedulers_, has_timer)) return !only_times_out();
  if (autoscaler_ && autoscaler_->may_make_room(next - last_movement_)) return true;
  if (!awaits_nodes_) {
    // Late enough for every waiting time that a scheduler watches to have run out.
    DryRun dry_run(fleet_.with_all_nodes_ready(), world_.compiled->schedulers(),
                   world_.now + kLongestDuration);
    ScaleUpForecast forecast(autoscaler_.get());
    do {
      awaits_nodes_ = dry_run.settle();
    } while (!awaits_nodes_ && forecast.grow(dry_run.cluster()));
  }
  return awaits_nodes_;
}

// A job can time out and come back for ever, which moves nothing unless nodes are still to come.
bool Simulation::only_times_out() {
  const auto is_spent = [](const auto& entry) { return entry.second >= kMostFruitlessTimeouts; };
  return world_.cluster.pending_count() > 0 && jobs_.ended() == ended_before_timeouts_ &&
         std::ranges::any_of(timeouts_, is_spent) &&
         fullest_cluster().nodes().count() <= world_.cluster.nodes().count();
}

Cluster Simulation::fullest_cluster() const {
  Cluster cluster = fleet_.with_all_nodes_ready();
  for (ScaleUpForecast forecast(autoscaler_.get()); forecast.grow(cluster);) {
  }
  return cluster;
}

void Simulation::play_instant() {
  int rounds = 0;
  do {
    const std::int64_t ended = jobs_.ended() + jobs_.completions_ended();
    while (world_.events.next_time() == world_.now) handle(world_.events.take());
    run_cycles();
    if (autoscaler_) autoscaler_->review();
    rounds = jobs_.ended() + jobs_.completions_ended() == ended ? rounds + 1 : 0;
    if (rounds >= kMostRoundsInAnInstant - kWatchedRounds) watch_for_loop(rounds);
  } while (next_instant() == world_.now);
  for (Observer* observer : options_->observers) observer->inspect(world_.now, world_.cluster);
}

void Simulation::watch_for_loop(int rounds) {
  if (rounds > kMostRoundsInAnInstant) throw livelock_.error();
  if (std::ranges::count(world_.observers, &livelock_) == 0) world_.observers.push_back(&livelock_);
}

void Simulation::handle(ScheduledEvent event) {
  count_event();
  if (EventQueue::concerns_jobs(event.what)) note_movement();
  const auto job = static_cast<JobId>(event.subject);
  const auto pod = static_cast<PodId>(event.subject);
  switch (event.what) {
    case EventKind::kCompletionDone:
      jobs_.finish_completion(pod);
      break;
    case EventKind::kJobFinish:
      prefetch_next_finish();
      jobs_.finish(job);
      break;
    case EventKind::kJobTimeout:
      deadlocks_.before_disruption_of(world_.jobs[job]);
      jobs_.time_out(job);
      break;
    case EventKind::kPodGone:
      kubelet_.timer_rang(pod);
      kubelet_.remove(pod, PodEnding::kDeleted);
      jobs_.pod_gone(world_.cluster[pod].owner.job);
      break;
    case EventKind::kPodEviction:
      kubelet_.timer_rang(pod);
      losses_.evict({&pod, 1}, PodEnding::kEvicted);
      break;
    case EventKind::kScript:
      script_player_.play(event.subject);
      break;
    case EventKind::kWorkflowStep:
      workflows_.advance();
      break;
    case EventKind::kQuotaFreed:
      jobs_.retry_quotas();
      break;
    case EventKind::kPodsStart:
      jobs_.pods_started(kubelet_.start_due());
      break;
    case EventKind::kArrival:
      submitter_.submit_next(event.subject);
      break;
    case EventKind::kJobReconcile:
      jobs_.reconcile(job);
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
      if (const NodeId node = fleet_.node_in(slot); node != kNo<NodeId>) {
        losses_.evict(losses_.evictable_on(node), PodEnding::kInterrupted,
                      fleet_.slots()[slot].lost_at - world_.now);
      }
      break;
    case EventKind::kNodeLoss:
      fleet_.loss_is_due(slot);
      if (const NodeId node = fleet_.node_in(slot); node != kNo<NodeId>)
        losses_.empty(node, PodEnding::kInterrupted);
      fleet_.lose(slot, 0);
      break;
    case EventKind::kNodeLaunch:
      fleet_.launch(slot);
      break;
    case EventKind::kNodeReady:
      fleet_.make_ready(slot);
      break;
    default:
      assert(event.what == EventKind::kAutoscale);
      autoscaler_->wake();
  }
}

void Simulation::run_cycles() {
  const bool has_nominees = world_.cluster.has_nominees();
  for (std::size_t place = 0; place < schedulers_.size(); ++place) {
    const std::size_t index = has_nominees ? nominators_first_[place] : place;
    if (schedulers_[index]->next_cycle(world_.now) != world_.now) continue;
    run_cycle(*schedulers_[index]);
    // Its victims may have gone at once, and its preemptors have the first try at their room.
    if (!cycle_.evictions.empty() &&
        traits_of(world_.compiled->schedulers()[index]).is_kube_scheduler)
      return;
  }
}

void Simulation::run_cycle(Scheduler& scheduler) {
  if (scheduler.next_timer() <= world_.now) {
    count_event();
    for (const GroupId group : scheduler.overdue(world_.now)) {
      if (world_.cluster[group].exists())
        deadlocks_.before_disruption_of(world_.jobs[world_.cluster[group].job]);
    }
  }
  cycle_.begin(world_.now);
  scheduler.run_cycle(cycle_);
  for (const GroupId group : cycle_.admitted) prefetch(world_.jobs[world_.cluster[group].job]);
  if (cycle_.decided_anything()) note_movement();
  for (const auto& [id, pod] : cycle_.removed_placeholders)
    kubelet_.see_off(id, pod, PodEnding::kDeleted);
  for (const PodId pod : cycle_.created) jobs_.placeholder_created(pod);
  for (const GroupId group : cycle_.admitted) jobs_.admitted(group);
  kubelet_.expect(cycle_.bound);
  for (const PodId pod : cycle_.bound) {
    kubelet_.accept(pod);
    jobs_.pod_bound(pod);
  }
  for (const auto& [job, why] : cycle_.refused) waiting_.refuse(world_.jobs[job], why, world_.now);
  for (const JobId job : cycle_.expired) {
    if (std::exchange(ended_before_timeouts_, jobs_.ended()) != jobs_.ended()) timeouts_.clear();
    ++timeouts_[world_.jobs[job].arrival];
  }
  losses_.preempt(cycle_.evictions);
  for (const JobEviction& eviction : cycle_.job_evictions) losses_.eviction(eviction);
  if (cycle_.evictions.empty() || !world_.cluster.vacating().empty()) return;
  // The victims have gone at once, so nobody waits for them.
  for (const auto& [job, why] : cycle_.refused) {
    if (why.reason == Reason::kVacating)
      waiting_.refuse(world_.jobs[job], {Reason::kCycle}, world_.now);
  }
}

void Simulation::prefetch_next_finish() const {
  const auto next = world_.events.foreseen();
  if (next && next->what == EventKind::kJobFinish)
    prefetch(world_.jobs[static_cast<JobId>(next->subject)]);
}

void Simulation::note_movement() {
  last_movement_ = world_.now;
  awaits_nodes_ = false;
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
                     share(jobs_.ended(), jobs_.ended() + jobs_.live()));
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

const World& RunSnapshot::world() const { return simulation_->world(); }

Cluster RunSnapshot::with_all_nodes_ready() const {
  return simulation_->fleet().with_all_nodes_ready();
}

ScaleUpForecast RunSnapshot::forecast() const { return ScaleUpForecast(simulation_->autoscaler()); }

JobId RunSnapshot::submit(const JobPlan& plan) {
  return simulation_->jobs().submit(plan, 0, kHour);
}

Outcome simulate(const CompiledScenario& compiled, const RunOptions& options) {
  return Simulation(compiled, options).run();
}

}  // namespace muster
