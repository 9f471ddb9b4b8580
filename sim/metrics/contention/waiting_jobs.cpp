#include "sim/metrics/contention/waiting_jobs.hpp"

#include <algorithm>

namespace muster {
namespace {

using RoleTally = boost::container::small_vector<int, 8>;

// A gang scheduler that reserves room waits for its placeholders, and the job's pods follow those.
RoleTally pending_placeholders(const Job& job, const Cluster& cluster) {
  RoleTally pending(job.plan->roles.size());
  for (const PodId id : cluster[cluster.placing_group(job.attempt.group)].pods) {
    const Pod& pod = cluster[id];
    if (pod.phase == PodPhase::kPending && job.role_of(pod).is_placeholder)
      ++pending[pod.owner.role];
  }
  return pending;
}

// The job's own minimum, and then whatever more its gang scheduler insists on.
RoleTally pods_short_of_minimum(const Job& job, const Cluster& cluster) {
  const JobPlan& plan = *job.plan;
  const RoleCounts& held = job.attempt.held;
  RoleTally unplaced;
  for (const RolePlan& role : plan.roles)
    unplaced.push_back(role.is_placeholder ? 0 : role.replicas);
  for (const PodId id : held.all() > 0 ? std::span(job.attempt.pods) : std::span<const PodId>())
    unplaced[cluster[id].owner.role] -= cluster[id].node != kNo<NodeId> ? 1 : 0;

  RoleTally lacking(plan.roles.size());
  int counted = held.all();
  const auto take = [&](std::size_t role, int wanted) {
    const int count = std::max(0, std::min(wanted, unplaced[role] - lacking[role]));
    lacking[role] += count;
    counted += count;
    return count;
  };
  RoleCounts wanted{plan.minimum.workers - held.workers,
                    plan.minimum.coordinators - held.coordinators};
  for (std::size_t role = 0; role < plan.roles.size(); ++role) {
    int& left = wanted[plan.roles[role].role->kind];
    left -= take(role, left);
  }
  const int min_member =
      plan.gang != kNo<GroupSpecId> ? cluster.catalog()[plan.gang].min_member : 0;
  // An admitter lets all of a job's pods in, or none.
  const bool is_whole = plan.has_admitter() && job.state() == JobState::kAdmission;
  for (std::size_t role = 0; role < plan.roles.size(); ++role)
    take(role, is_whole ? unplaced[role] : min_member - counted);
  return lacking;
}

}  // namespace

WaitObstacle obstacle_of(Reason refusal, Reason cause) {
  using enum Reason;
  switch (refusal) {
    case kNoNodes:
    case kInsufficient:
    case kFragmented:
      return WaitObstacle::kRoom;
    case kTopology:
      return WaitObstacle::kTopology;
    case kQueueGate:
    case kQueueShare:
    case kQueueQuota:
    case kQueueMax:
    case kQueueCapability:
    case kMaxApplications:
      return WaitObstacle::kQueueLimit;
    case kQuota:
      return WaitObstacle::kResourceQuota;
    case kCycle:
      return WaitObstacle::kCycle;
    case kCordoned:
    case kTaint:
    case kVolume:
    case kSelector:
    case kTooLarge:
      // An autoscaler may have the nodes to offer that the cluster lacks.
      return cause == refusal ? WaitObstacle::kUnfit : WaitObstacle::kRoom;
    case kQueueMissing:
    case kQueueClosed:
    case kGroupMissing:
    case kTooFewPods:
    case kRejected:
      return WaitObstacle::kUnfit;
    default:
      return WaitObstacle::kTurn;
  }
}

std::uint32_t choice_of(const Job& job, std::uint32_t role, const Cluster& cluster) {
  if (!job.plan->has_admitter() || job.attempt.group == kNo<GroupId>) return Lack::kAnyChoice;
  const Admission::Choices& choices = cluster[job.attempt.group].admission.choices;
  return role < choices.size() ? choices[role] : Lack::kAnyChoice;
}

void WaitingJobs::set_obstacle(std::uint32_t cell, WaitObstacle obstacle) {
  if (cell >= cells_.size()) cells_.resize(cell + 1);
  if (std::exchange(cells_[cell].latest, obstacle) != obstacle) changed_cells_.push_back(cell);
}

std::span<const WaitingJobs::Change> WaitingJobs::take_changes() {
  changes_.clear();
  for (const std::uint32_t index : changed_cells_) {
    Cell& cell = cells_[index];
    if (cell.counted == cell.latest) continue;
    for (const Change& each : cell.counts) {
      changes_.push_back({each.lack, cell.counted, -each.jobs, -each.measured_jobs});
      changes_.push_back({each.lack, cell.latest, each.jobs, each.measured_jobs});
    }
    cell.counted = cell.latest;
  }
  changed_cells_.clear();
  for (const JobId id : touched_) recount(world_->jobs[id]);
  touched_.clear();
  return changes_;
}

void WaitingJobs::recount(const Job& job) {
  Entry& entry = entries_[job.id];
  entry.is_touched = false;
  const std::uint32_t cell = covers(job.wait_record.step) ? job.wait_record.cell : 0;
  if (cell == 0 && entry.cell == 0) return;
  const Stamp stamp{job.arrival, job.attempts, job.attempt.held.all(),
                    job.in_cluster.placeholders(), job.in_cluster.bound_placeholders()};
  if (cell == entry.cell && stamp == entry.stamp) return;
  if (entry.cell != 0) count(entry, -1);
  entry = {.cell = cell, .stamp = stamp, .is_measured = job.measured};
  if (cell == 0) return;
  entry.lack = lack_of(job);
  count(entry, 1);
}

void WaitingJobs::count(const Entry& entry, int sign) {
  Cell& cell = cells_[entry.cell];
  const Change change{entry.lack, cell.counted, sign, entry.is_measured ? sign : 0};
  changes_.push_back(change);
  const auto known = std::ranges::find(cell.counts, entry.lack, &Change::lack);
  if (known == cell.counts.end()) {
    cell.counts.push_back(change);
    return;
  }
  known->jobs += change.jobs;
  known->measured_jobs += change.measured_jobs;
  if (known->jobs == 0) cell.counts.erase(known);
}

LackId WaitingJobs::lack_of(const Job& job) {
  const Cluster& cluster = world_->cluster;
  const bool reserves = job.in_cluster.placeholders() > 0 && job.attempt.group != kNo<GroupId>;
  const RoleTally counts =
      reserves ? pending_placeholders(job, cluster) : pods_short_of_minimum(job, cluster);
  Lack::List pods;
  for (std::uint32_t role = 0; role < counts.size(); ++role) {
    if (counts[role] > 0) pods.push_back({role, counts[role], choice_of(job, role, cluster)});
  }
  const auto [known, is_new] = lack_ids_.try_emplace({job.plan->index, pods});
  if (is_new) known->second = lacks_.add({job.plan, std::move(pods)});
  return known->second;
}

}  // namespace muster
