#include "sim/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <memory>

#include "models/limits.hpp"
#include "sim/cloud/autoscaler.hpp"
#include "sim/collector.hpp"
#include "sim/director.hpp"
#include "sim/loop_witness.hpp"
#include "sim/losses.hpp"
#include "sim/rehearsal.hpp"
#include "sim/starting_state.hpp"
#include "sim/submitter.hpp"

namespace muster {
namespace {

constexpr int kMostRoundsInAnInstant = 100'000;
// The last of them, which are watched for the cause.
constexpr int kWatchedRounds = 1000;
// By then Kueue's back-off has stopped growing.
constexpr int kMostFruitlessTimeouts = 8;
constexpr std::int64_t kEventsBetweenReports = 1 << 15;

}  // namespace

class Simulation {
 public:
  Simulation(const Blueprint& blueprint, const RunOptions& options);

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
  void keep_appointment(Appointment appointment);
  void change_nodes(Appointment appointment);
  void take_turns();
  void take_turn(Scheduler& scheduler);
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
  Director director_{world_, fleet_, kubelet_, losses_};
  std::unique_ptr<Autoscaler> autoscaler_ = make_autoscaler(world_, fleet_, losses_);
  Collector collector_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  std::vector<std::size_t> nominators_first_ = nominators_first(world_.blueprint->schedulers());
  Turn turn_;
  LoopWitness witness_{world_};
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

Simulation::Simulation(const Blueprint& blueprint, const RunOptions& options)
    : options_(&options),
      world_(blueprint, options.seed),
      waiting_(blueprint),
      collector_(blueprint, submitter_.horizon()) {
  world_.observers = options.observers;
  world_.observers.push_back(&collector_);
  if (std::ranges::any_of(blueprint.scenario().workloads,
                          [](const Workload& each) { return each.task.has_value(); }))
    world_.observers.push_back(&workflows_);
  if (autoscaler_) world_.observers.push_back(autoscaler_.get());
  for (const SchedulerId id : blueprint.schedulers()) {
    schedulers_.push_back(options.make_scheduler(world_.cluster, id));
    reaction_time_ = std::max(reaction_time_, scheduler_kind(id).period);
  }
  fleet_.start();
  load_starting_state(world_, jobs_, kubelet_);
  director_.start();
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
  while (collector_.next_edge() < time)
    collector_.cross_edge(world_,
                          [&](JobId job, Millis edge) { return jobs_.work_done(job, edge); });
}

Millis Simulation::next_instant() {
  Millis next = world_.agenda.next_time();
  for (const auto& scheduler : schedulers_) next = std::min(next, scheduler->next_turn(world_.now));
  return next;
}

// Spot nodes come and go for ever, so "nothing is due" will not do as a test.
bool Simulation::a_job_can_move(Millis next) {
  if (jobs_.live() == 0 || next == kNever) return false;
  if (world_.agenda.concerns_jobs() || next <= last_movement_ + reaction_time_) return true;
  const auto has_alarm = [](const auto& scheduler) { return scheduler->next_alarm() != kNever; };
  if (std::ranges::any_of(schedulers_, has_alarm)) return !only_times_out();
  if (autoscaler_ && autoscaler_->may_make_room(next - last_movement_)) return true;
  if (!awaits_nodes_) {
    // Late enough for every waiting time that a scheduler watches to have run out.
    Rehearsal rehearsal(fleet_.at_full_strength(), world_.blueprint->schedulers(),
                        world_.now + kLongestDuration);
    Forecast forecast(autoscaler_.get());
    do {
      awaits_nodes_ = rehearsal.settle();
    } while (!awaits_nodes_ && forecast.grow(rehearsal.cluster()));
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
  Cluster cluster = fleet_.at_full_strength();
  for (Forecast forecast(autoscaler_.get()); forecast.grow(cluster);) {
  }
  return cluster;
}

void Simulation::play_instant() {
  int rounds = 0;
  do {
    const std::int64_t ended = jobs_.ended() + jobs_.pieces_ended();
    while (world_.agenda.next_time() == world_.now) keep_appointment(world_.agenda.take());
    take_turns();
    if (autoscaler_) autoscaler_->review();
    rounds = jobs_.ended() + jobs_.pieces_ended() == ended ? rounds + 1 : 0;
    if (rounds >= kMostRoundsInAnInstant - kWatchedRounds) watch_for_loop(rounds);
  } while (next_instant() == world_.now);
  for (Observer* observer : options_->observers) observer->inspect(world_.now, world_.cluster);
}

void Simulation::watch_for_loop(int rounds) {
  if (rounds > kMostRoundsInAnInstant) throw witness_.error();
  if (std::ranges::count(world_.observers, &witness_) == 0) world_.observers.push_back(&witness_);
}

void Simulation::keep_appointment(Appointment appointment) {
  count_event();
  if (Agenda::concerns_jobs(appointment.what)) note_movement();
  const auto job = static_cast<JobId>(appointment.subject);
  const auto pod = static_cast<PodId>(appointment.subject);
  switch (appointment.what) {
    case Due::kPieceDone:
      jobs_.finish_piece(pod);
      break;
    case Due::kJobFinish:
      prefetch_next_finish();
      jobs_.finish(job);
      break;
    case Due::kJobTimeout:
      deadlocks_.before_blow_to(world_.jobs[job]);
      jobs_.time_out(job);
      break;
    case Due::kPodGone:
      kubelet_.timer_rang(pod);
      kubelet_.remove(pod, PodEnding::kDeleted);
      jobs_.pod_gone(world_.cluster[pod].owner.job);
      break;
    case Due::kPodEviction:
      kubelet_.timer_rang(pod);
      losses_.evict({&pod, 1}, PodEnding::kEvicted);
      break;
    case Due::kScript:
      director_.play(appointment.subject);
      break;
    case Due::kWorkflowStep:
      workflows_.advance();
      break;
    case Due::kQuotaFreed:
      jobs_.retry_quotas();
      break;
    case Due::kPodsStart:
      jobs_.pods_started(kubelet_.start_due());
      break;
    case Due::kArrival:
      submitter_.submit_next(appointment.subject);
      break;
    case Due::kJobReconcile:
      jobs_.reconcile(job);
      break;
    default:
      change_nodes(appointment);
  }
}

void Simulation::change_nodes(Appointment appointment) {
  const SeatId seat = appointment.subject;
  switch (appointment.what) {
    case Due::kMarket:
      fleet_.step_market(appointment.subject);
      break;
    case Due::kNodeNotice:
      fleet_.give_notice(seat);
      if (const NodeId node = fleet_.node_in(seat); node != kNo<NodeId>) {
        losses_.evict(losses_.evictable_on(node), PodEnding::kInterrupted,
                      fleet_.seats()[seat].lost_at - world_.now);
      }
      break;
    case Due::kNodeLoss:
      fleet_.loss_is_due(seat);
      if (const NodeId node = fleet_.node_in(seat); node != kNo<NodeId>)
        losses_.empty(node, PodEnding::kInterrupted);
      fleet_.lose(seat, 0);
      break;
    case Due::kNodeLaunch:
      fleet_.launch(seat);
      break;
    case Due::kNodeReady:
      fleet_.make_ready(seat);
      break;
    default:
      assert(appointment.what == Due::kAutoscale);
      autoscaler_->wake();
  }
}

void Simulation::take_turns() {
  const bool has_nominees = world_.cluster.has_nominees();
  for (std::size_t place = 0; place < schedulers_.size(); ++place) {
    const std::size_t index = has_nominees ? nominators_first_[place] : place;
    if (schedulers_[index]->next_turn(world_.now) != world_.now) continue;
    take_turn(*schedulers_[index]);
    // Its victims may have gone at once, and its preemptors have the first try at their room.
    if (!turn_.evictions.empty() && scheduler_kind(world_.blueprint->schedulers()[index]).nominates)
      return;
  }
}

void Simulation::take_turn(Scheduler& scheduler) {
  if (scheduler.next_alarm() <= world_.now) {
    count_event();
    for (const GroupId group : scheduler.overdue(world_.now)) {
      if (world_.cluster[group].exists())
        deadlocks_.before_blow_to(world_.jobs[world_.cluster[group].job]);
    }
  }
  turn_.begin(world_.now);
  scheduler.take_turn(turn_);
  for (const GroupId group : turn_.admitted) prefetch(world_.jobs[world_.cluster[group].job]);
  if (turn_.decided_anything()) note_movement();
  for (const auto& [id, pod] : turn_.dismissed) kubelet_.see_off(id, pod, PodEnding::kDeleted);
  for (const PodId pod : turn_.created) jobs_.placeholder_created(pod);
  for (const GroupId group : turn_.admitted) jobs_.admitted(world_.cluster[group].job);
  kubelet_.expect(turn_.bound);
  for (const PodId pod : turn_.bound) {
    kubelet_.accept(pod);
    jobs_.pod_bound(pod);
  }
  for (const auto& [job, why] : turn_.refused) waiting_.refuse(world_.jobs[job], why, world_.now);
  for (const JobId job : turn_.expired) {
    if (std::exchange(ended_before_timeouts_, jobs_.ended()) != jobs_.ended()) timeouts_.clear();
    ++timeouts_[world_.jobs[job].arrival];
  }
  losses_.preempt(turn_.evictions);
  for (const Recall& recall : turn_.recalls) losses_.recall(recall);
  if (turn_.evictions.empty() || !world_.cluster.vacating().empty()) return;
  // The victims have gone at once, so nobody waits for them.
  for (const auto& [job, why] : turn_.refused) {
    if (why.reason == Reason::kVacating)
      waiting_.refuse(world_.jobs[job], {Reason::kCycle}, world_.now);
  }
}

void Simulation::prefetch_next_finish() const {
  const auto next = world_.agenda.foreseen();
  if (next && next->what == Due::kJobFinish)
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

Scene::Scene(const Blueprint& blueprint, RunOptions options, std::optional<Millis> at)
    : options_(std::move(options)), simulation_(std::make_unique<Simulation>(blueprint, options_)) {
  if (at) simulation_->run_until(*at);
}

Scene::~Scene() = default;

const World& Scene::world() const { return simulation_->world(); }

Cluster Scene::at_full_strength() const { return simulation_->fleet().at_full_strength(); }

Forecast Scene::forecast() const { return Forecast(simulation_->autoscaler()); }

JobId Scene::submit(const JobPlan& plan) { return simulation_->jobs().submit(plan, 0, kHour); }

Outcome simulate(const Blueprint& blueprint, const RunOptions& options) {
  return Simulation(blueprint, options).run();
}

}  // namespace muster
