#include "analysis/explain/jobs_dry_run.hpp"

#include <algorithm>

#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

// Adds the cluster's pods to `usage`, or with a sign of -1 takes them out.
void charge_pods(const Cluster& cluster, const RunState& world, int sign, QuotaUsage& usage) {
  if (world.scenario().admission.quotas.empty()) return;
  for (const Pod& pod : cluster.pods()) {
    if (pod.phase != PodPhase::kGone) usage.charge(world.jobs[pod.owner.job].role_of(pod), sign);
  }
}

// A dumped pod that no scheduler sees is in no Cluster, and still counts against its quotas.
void release_unseen_pods(const JobPlan& plan, QuotaUsage& usage) {
  if (!plan.workload->existing) return;
  for (const ExistingPod& pod : plan.workload->existing->pods) {
    const RolePlan& role = plan.roles[pod.role];
    if (pod.state == ExistingPod::State::kPending && (pod.stays_gated || !role.has_scheduler))
      usage.charge(role, -1);
  }
}

}  // namespace

std::string concurrency_group_of(const Job& job) {
  const Workload& workload = *job.plan->workload;
  return workload.task ? workload.task->workflow : workload.name;
}

JobsDryRun::JobsDryRun(const ExplainedCluster& explained, const Subjects& subjects, Nodes nodes)
    : explained_(&explained),
      subjects_(subjects),
      forecast_(nodes == Nodes::kAll ? explained.forecast() : ScaleUpForecast()),
      dry_run_(nodes == Nodes::kAll ? explained.with_all_nodes_ready() : explained.world().cluster,
               explained.compiled().schedulers(), explained.world().now),
      other_usage_(explained.world().quotas) {
  last_node_ = newest_node();
  charge_pods(explained.world().cluster, explained.world(), -1, other_usage_);
  for (const ExplainContext& job : explained.waiting()) {
    const JobState state = job.job().state();
    controllers_[job.job_id()] = {&job, job.job().attempt.group, job.uncreated(),
                                  state != JobState::kHeld && state != JobState::kRetry};
  }
  release_subjects();
}

JobsDryRun::JobsDryRun(JobsDryRun& other, const Subjects& subjects)
    : explained_(other.explained_),
      subjects_(subjects),
      forecast_(other.forecast_),
      dry_run_(other.cluster(), explained_->compiled().schedulers(), explained_->world().now),
      last_node_(other.last_node_),
      other_usage_(other.other_usage_),
      controllers_(other.controllers_) {
  release_subjects();
}

// A subject's retry is judged as if it began now.
void JobsDryRun::release_subjects() {
  for (const ExplainContext* subject : subjects_) {
    const Job& job = subject->job();
    // A job that lacks nothing can still have a placeholder that is asked about.
    Controller& own =
        controllers_.try_emplace(job.id, Controller{subject, job.attempt.group}).first->second;
    own.is_released |= job.state() == JobState::kRetry;
  }
}

void JobsDryRun::end_jobs(const std::set<JobId>& jobs) {
  const RunState& world = explained_->world();
  std::vector<bool> is_ended(world.jobs.size());
  std::map<std::string, int> permits;
  for (const JobId job : jobs) {
    is_ended[index_of(job)] = true;
    release_unseen_pods(*world.jobs[job].plan, other_usage_);
    const auto own = controllers_.extract(job);
    const bool was_held =
        own && !own.mapped().is_released && world.jobs[job].state() == JobState::kHeld;
    if (!was_held && !world.jobs[job].is_background())
      ++permits[concurrency_group_of(world.jobs[job])];
  }
  dry_run_.end_jobs([&](JobId job) { return is_ended[index_of(job)]; });
  for (const ExplainContext& job : explained_->waiting()) {
    const auto own = controllers_.find(job.job_id());
    if (own != controllers_.end() && !own->second.is_released &&
        job.job().state() == JobState::kHeld)
      own->second.is_released = permits[concurrency_group_of(job.job())]-- > 0;
  }
}

void JobsDryRun::play() {
  for (auto& [id, controller] : controllers_) {
    const Job& job = controller.job->job();
    if (controller.is_released && controller.group == kNo<GroupId> &&
        job.plan->group != kNo<GroupSpecId>) {
      controller.group =
          cluster().create_group(job.plan->group, id, job.age_at(explained_->world().now));
    }
  }
  do {
    dry_run_.settle();
    count_pods();
    note_placements();
  } while (!has_placed_all() && (create_pods() || forecast_.grow(cluster())));
}

void JobsDryRun::count_pods() {
  std::vector<Controller*> by_job(explained_->world().jobs.size());
  for (auto& [id, controller] : controllers_) {
    controller.held.clear();
    controller.pending_roles.clear();
    by_job[index_of(id)] = &controller;
  }
  const Cluster& state = cluster();
  for (const PodId id : state.pods().ids()) {
    const Pod& pod = state[id];
    if (pod.phase == PodPhase::kGone) continue;
    Controller* controller = by_job[index_of(pod.owner.job)];
    if (controller == nullptr || state.class_of(id).is_placeholder) continue;
    if (pod.held()) controller->held.push_back(id);
    if (pod.phase == PodPhase::kPending) controller->pending_roles.push_back(pod.owner.role);
  }
}

void JobsDryRun::note_placements() {
  for (const ExplainContext* subject : subjects_) {
    if (placements_.contains(subject)) continue;
    if (const std::optional<PodId> pod = subject->pod()) {
      if (cluster()[*pod].held() &&
          cluster()[*pod].sequence == explained_->world().cluster[*pod].sequence)
        placements_[subject] = placement_now(*subject, {&*pod, 1});
    } else if (has_all_pods(*subject)) {
      placements_[subject] = placement_now(*subject, controllers_.at(subject->job_id()).held);
    }
  }
}

Verdict JobsDryRun::placement_now(const ExplainContext& subject, std::span<const PodId> pods) {
  const RunState& world = explained_->world();
  const NodeTable& present = world.cluster.nodes();
  std::set<std::string> nodes;
  for (const PodId pod : pods) {
    const NodeId node = cluster()[pod].node;
    const bool is_there =
        index_of(node) < present.slot_count() && present.kind_of(node) != NodeTable::kVacant;
    nodes.insert(is_there ? world.machines[node].name() : "a node to come");
    if (const std::uint64_t sequence = cluster().nodes().sequence_of(node); sequence > last_node_)
      own_launches_[&subject].insert(launch_of(sequence));
  }
  Verdict verdict{.nodes = {nodes.begin(), nodes.end()}};
  for (const auto& [victim, preemptor] : dry_run_.preemptions()) {
    if (preemptor.owner.job == subject.job_id())
      verdict.others.push_back(world.jobs[victim.owner.job].qualified_name_of(victim));
  }
  std::ranges::sort(verdict.others);
  for (std::size_t launch = 0; subjects_.size() == 1 && launch < forecast_.added().size(); ++launch)
    ++verdict.launches[pool_of_launch(launch)];
  if (subjects_.size() > 1) verdict.launches = launches_for(subject);
  verdict.kind = verdict.others.empty() ? Verdict::Kind::kFitsNow : Verdict::Kind::kByPreempting;
  return verdict;
}

// The forecast's nodes are the newest, and have consecutive sequences.
std::size_t JobsDryRun::launch_of(std::uint64_t sequence) const {
  return forecast_.added().size() - 1 - (newest_node() - sequence);
}

std::uint64_t JobsDryRun::newest_node() const {
  const NodeTable& nodes = dry_run_.cluster().nodes();
  std::uint64_t newest = 0;
  for (const NodeId node : nodes.slots()) newest = std::max(newest, nodes.sequence_of(node));
  return newest;
}

std::string JobsDryRun::pool_of_launch(std::size_t launch) const {
  const NodePool& pool = *explained_->compiled().pools()[forecast_.added().at(launch)].pool;
  const std::string type = pool.label(kInstanceTypeLabel);
  return pool.name + (type.empty() ? "" : " (" + type + ")");
}

std::map<std::string, int> JobsDryRun::launches_for(const ExplainContext& subject) const {
  std::map<std::string, int> counts;
  if (const auto own = own_launches_.find(&subject); own != own_launches_.end()) {
    for (const std::size_t launch : own->second) ++counts[pool_of_launch(launch)];
  }
  return counts;
}

bool JobsDryRun::create_pods() {
  QuotaUsage quotas = other_usage_;
  charge_pods(cluster(), explained_->world(), 1, quotas);
  bool created = false;
  for (const ExplainContext& job : explained_->waiting()) {
    const auto own = controllers_.find(job.job_id());
    if (own != controllers_.end()) created |= create_pods_of(own->second, quotas);
  }
  return created;
}

bool JobsDryRun::create_pods_of(Controller& controller, QuotaUsage& quotas) {
  controller.is_refused_by_quota = false;
  if (controller.uncreated.empty() || !controller.is_released) return false;
  const JobPlan& plan = *controller.job->job().plan;
  const std::vector<RolePlan>& roles = controller.job->roles();
  const GroupId group = controller.group;
  if (group != kNo<GroupId> && group_of(controller.job->job_id()) == kNo<GroupId>) return false;
  if (plan.pods_await_admission && cluster()[group].phase == GroupPhase::kPending) return false;
  if (plan.pods_await_gang &&
      cluster()[cluster().placing_group(group)].phase == GroupPhase::kPending)
    return false;
  int start_order = std::numeric_limits<int>::max();
  for (const PodOwner& owner : controller.uncreated)
    start_order = std::min(start_order, roles[owner.role].start_order);
  for (const std::uint32_t role : controller.pending_roles)
    start_order = std::min(start_order, roles[role].start_order);
  const auto completed = std::erase_if(controller.held, [&](PodId pod) {
    const RolePlan& role = roles[cluster()[pod].owner.role];
    if (!role.role->is_initializer || role.start_order >= start_order) return false;
    quotas.charge(role, -1);
    cluster().remove_pod(pod);
    return true;
  });
  controller.completed += static_cast<int>(completed);
  return completed + std::erase_if(controller.uncreated,
                                   [&](const PodOwner& owner) {
                                     const RolePlan& role = plan.roles[owner.role];
                                     if (roles[owner.role].start_order > start_order) return false;
                                     const bool is_admitted = quotas.admits(role);
                                     controller.is_refused_by_quota |= !is_admitted;
                                     if (!is_admitted) return false;
                                     quotas.charge(role, 1);
                                     cluster().create_pod(
                                         role.cls, role.in_group ? group : kNo<GroupId>, owner);
                                     return true;
                                   }) >
         0;
}

const Verdict* JobsDryRun::placement_of(const ExplainContext& subject) const {
  const auto found = placements_.find(&subject);
  return found == placements_.end() ? nullptr : &found->second;
}

bool JobsDryRun::has_all_pods(const ExplainContext& job) const {
  const auto own = controllers_.find(job.job_id());
  return own != controllers_.end() && std::ssize(own->second.held) + own->second.completed >=
                                          job.job().attempt.held.all() + job.shortfall();
}

bool JobsDryRun::has_minimum(const ExplainContext& job) const {
  const auto own = controllers_.find(job.job_id());
  if (own == controllers_.end()) return false;
  const JobPlan& plan = *job.job().plan;
  RoleCounts held;
  bool has_more_than_driver = false;
  for (const PodId pod : own->second.held) {
    const Role& role = *plan.roles[dry_run_.cluster()[pod].owner.role].role;
    ++held[role.kind];
    has_more_than_driver |= !is_driver_role(role.name);
  }
  if (plan.workload->existing) {
    return has_more_than_driver && held.all() + own->second.completed >=
                                       job.job().attempt.held.all() + job.gang_shortfall();
  }
  const bool has_run = job.job().attempt.has_run;
  return held.short_of(has_run ? plan.minimum : plan.job_template->minimum_to_start()) == 0;
}

bool JobsDryRun::has_moved(JobId id) {
  const auto own = controllers_.find(id);
  if (own == controllers_.end()) return false;
  const Job& job = own->second.job->job();
  const GroupId group = group_of(id);
  const bool was_admitted =
      job.attempt.group != kNo<GroupId> &&
      explained_->world().cluster[job.attempt.group].phase != GroupPhase::kPending;
  return std::ssize(own->second.held) != job.attempt.held.all() ||
         own->second.uncreated.size() != own->second.job->uncreated().size() ||
         (group != kNo<GroupId> &&
          (cluster()[group].phase != GroupPhase::kPending) != was_admitted);
}

bool JobsDryRun::is_refused_by_quota(JobId job) const {
  return controllers_.at(job).is_refused_by_quota;
}

bool JobsDryRun::is_released(JobId job) const { return controllers_.at(job).is_released; }

// If a job is evicted in the dry run, another job's group can take the id of its group.
GroupId JobsDryRun::group_of(JobId job) {
  const GroupId group = controllers_.at(job).group;
  return group != kNo<GroupId> && cluster()[group].exists() && cluster()[group].job == job
             ? group
             : kNo<GroupId>;
}

std::vector<ExplainContext::UnplacedPods> JobsDryRun::pending_of(
    const ExplainContext& subject) const {
  if (subject.pod() && subject.shortfall() == 1) return subject.unplaced_pods();
  std::vector<int> pods(subject.roles().size());
  for (const std::uint32_t role : controllers_.at(subject.job_id()).pending_roles) ++pods[role];
  return subject.by_role(pods);
}

std::vector<ExplainContext::UnplacedPods> JobsDryRun::uncreated_of(
    const ExplainContext& subject) const {
  std::vector<int> pods(subject.roles().size());
  for (const PodOwner& owner : controllers_.at(subject.job_id()).uncreated) ++pods[owner.role];
  return subject.by_role(pods);
}

}  // namespace muster
