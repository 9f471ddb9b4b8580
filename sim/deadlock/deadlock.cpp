#include "sim/deadlock/deadlock.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/registry.hpp"
#include "sim/deadlock/wait_graph.hpp"
#include "sim/engine/dry_run.hpp"

namespace muster {
namespace {

using JobIds = std::set<JobId>;

// A job with start steps still to come needs all the pods that it has so far.
bool has_minimum(const Job& job, const Cluster& cluster) {
  RoleCounts held;
  for (const PodId pod : job.attempt.pods)
    held[job.role_of(cluster[pod]).role->kind] += cluster[pod].held() ? 1 : 0;
  return job.attempt.start_steps < job.plan->start_steps
             ? held.all() == std::ssize(job.attempt.pods)
             : held.short_of(job.plan->minimum) == 0;
}

std::vector<PodId> with_placeholders(const Job& job, const Cluster& cluster) {
  std::vector<PodId> pods = job.attempt.pods;
  if (job.in_cluster.placeholders() == 0 || job.attempt.group == kNo<GroupId>) return pods;
  std::ranges::copy_if(cluster[cluster.placing_group(job.attempt.group)].pods,
                       std::back_inserter(pods),
                       [&](PodId pod) { return cluster.class_of(pod).is_placeholder; });
  return pods;
}

// Drops from `jobs`, and from the dry run, every job that could run once the others have finished.
void drop_jobs_that_can_run(JobIds& jobs, DryRun& dry_run, const RunState& world) {
  for (std::size_t before = 0; before != jobs.size();) {
    before = jobs.size();
    dry_run.end_jobs(
        [&](JobId id) { return !jobs.contains(id) && !world.jobs[id].is_background(); });
    dry_run.settle();
    for (const auto& each : dry_run.preemptions()) jobs.erase(each.victim.owner.job);
    std::erase_if(jobs, [&](JobId id) { return has_minimum(world.jobs[id], dry_run.cluster()); });
  }
}

bool fits_alone(JobId id, const Cluster& cluster, const RunState& world) {
  DryRun dry_run(cluster, world.compiled->schedulers(), world.now);
  JobIds alone = {id};
  drop_jobs_that_can_run(alone, dry_run, world);
  return alone.empty();
}

// Builds the wait-for graph through classes, nodes and queues, which keeps it linear in size.
class WaitGraphBuilder {
 public:
  explicit WaitGraphBuilder(const Cluster& cluster)
      : cluster_(&cluster), eligibility_(cluster.nodes()) {}

  void add_holdings(JobId id, const Job& job) {
    for (const PodId pod : with_placeholders(job, *cluster_)) {
      if (!(*cluster_)[pod].held()) continue;
      const NodeId node = (*cluster_)[pod].node;
      occupied_.insert(node);
      graph_.add(node, id);
    }
    if (const QueueId queue = queue_of(job); queue != kNo<QueueId>) graph_.add(queue, id);
  }

  // Requires: add_holdings has been called for every job.
  void add_needs(JobId id, const Job& job) {
    for (const PodId pod : with_placeholders(job, *cluster_)) {
      if ((*cluster_)[pod].held()) continue;
      const ClassId cls = (*cluster_)[pod].cls;
      graph_.add(id, cls);
      if (classes_.insert(cls).second) add_usable_nodes(cls);
      // If a node has room for the pod, only the share of the job's queue can be holding it back.
      if (fits_now_.contains(cls) && queue_of(job) != kNo<QueueId>) graph_.add(id, queue_of(job));
    }
  }

  [[nodiscard]] const WaitGraph& graph() const { return graph_; }

 private:
  [[nodiscard]] QueueId queue_of(const Job& job) const {
    // A stalled job has passed its admitter, so the gang scheduler's queue takes precedence.
    QueueId queue = kNo<QueueId>;
    for (const GroupSpecId group : job.plan->groups()) {
      const GroupSpec& spec = cluster_->catalog()[group];
      if (traits_of(spec.scheduler).has_queues) queue = spec.queue;
    }
    return queue;
  }

  void add_usable_nodes(ClassId id) {
    const PodClass& cls = cluster_->catalog()[id];
    const NodeTable& nodes = cluster_->nodes();
    const EligibilityTable::Row& row = eligibility_.of(cls);
    for (const NodeId node : nodes.slots()) {
      if (!row[nodes.kind_of(node)].allowed() || !nodes.could_hold(node, cls)) continue;
      if (occupied_.contains(node)) graph_.add(id, node);
      if (nodes.has_room(node, cls)) fits_now_.insert(id);
    }
  }

  const Cluster* cluster_;
  EligibilityTable eligibility_;
  WaitGraph graph_;
  std::set<NodeId> occupied_;
  std::set<ClassId> classes_;
  std::set<ClassId> fits_now_;
};

void add_pod(std::vector<Deadlock::Pods>& list, const Role& role, const std::string* node) {
  auto entry = std::ranges::find(list, role.name, &Deadlock::Pods::role);
  if (entry == list.end()) {
    entry = list.insert(entry, {.role = role.name, .requests = requests_of(role.pod)});
  }
  ++entry->count;
  if (node != nullptr && std::ranges::find(entry->nodes, *node) == entry->nodes.end()) {
    entry->nodes.push_back(*node);
  }
}

}  // namespace

bool is_stalled(const Job& job) {
  return (job.state() == JobState::kPlacement || job.state() == JobState::kAdmission) &&
         job.attempt.missing.empty() && !job.is_background() &&
         job.attempt.held.all() + job.in_cluster.bound_placeholders() > 0;
}

std::vector<std::vector<JobId>> find_deadlocks(const RunState& world,
                                               const FullestCluster& fullest) {
  JobIds stuck;
  for (const JobId id : world.jobs.ids()) {
    if (is_stalled(world.jobs[id])) stuck.insert(id);
  }
  if (stuck.size() < 2) return {};
  DryRun dry_run(fullest(), world.compiled->schedulers(), world.now);
  // Undo the preemptions that the jobs have not been told of yet, to see the state before them.
  for (const JobId id : stuck) {
    for (const PodId pod : world.jobs[id].attempt.pods) {
      if (world.cluster[pod].phase == PodPhase::kTerminating)
        dry_run.cluster().cancel_termination(pod);
    }
  }
  drop_jobs_that_can_run(stuck, dry_run, world);

  WaitGraphBuilder builder(dry_run.cluster());
  for (const JobId id : stuck) builder.add_holdings(id, world.jobs[id]);
  std::map<std::size_t, bool> plan_fits;
  for (const JobId id : stuck) {
    const auto [fits, is_new] = plan_fits.try_emplace(world.jobs[id].plan->index);
    if (is_new) fits->second = fits_alone(id, dry_run.cluster(), world);
    if (fits->second) builder.add_needs(id, world.jobs[id]);
  }

  std::vector<std::vector<JobId>> cycles = builder.graph().cycles();
  const auto arrival = [&](JobId id) { return world.jobs[id].arrival; };
  for (auto& cycle : cycles) std::ranges::sort(cycle, {}, arrival);
  std::ranges::sort(cycles, {}, [&](const auto& cycle) { return arrival(cycle.front()); });
  return cycles;
}

Deadlock describe_deadlock(const std::vector<JobId>& jobs, const RunState& world,
                           const WaitingTimeTracker& waiting) {
  Deadlock deadlock{.time = world.now};
  for (const JobId id : jobs) {
    const Job& job = world.jobs[id];
    Deadlock::Member member{
        .job = job.name(), .workload = job.plan->workload_index, .why = waiting.reason_of(job)};
    for (const PodId each : with_placeholders(job, world.cluster)) {
      const Pod& pod = world.cluster[each];
      if (pod.node != kNo<NodeId>) {
        const std::string node = world.machines[pod.node].name();
        add_pod(member.holds, *job.role_of(pod).role, &node);
      } else {
        add_pod(member.waits_for, *job.role_of(pod).role, nullptr);
      }
    }
    deadlock.members.push_back(std::move(member));
  }
  return deadlock;
}

}  // namespace muster
