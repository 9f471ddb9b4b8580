#include "analysis/explain/context.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/explain/explained_cluster.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

bool schedule_alike(const PodClass& one, const PodClass& other) {
  const auto traits = [](const PodClass& cls) {
    return std::tie(cls.constraints, cls.scheduler, cls.priority, cls.pod->host_ports,
                    cls.pod->spread, cls.pod->pod_affinity, cls.pod->volume_claims,
                    cls.pod->devices.demand);
  };
  return (one.request == other.request).all() && traits(one) == traits(other);
}

// Of the classes that an admitter could give a role's pods, the first that some pool lets in.
ClassId likely_class(const std::vector<ClassId>& classes, const CompiledScenario& compiled) {
  const auto found = std::ranges::find_if(classes, [&](ClassId cls) {
    return std::ranges::any_of(compiled.pools(), [&](const PoolPlan& plan) {
      return eligibility(compiled.catalog()[cls].pod->constraints, plan.pool->kind).allowed();
    });
  });
  return found == classes.end() ? classes.front() : *found;
}

}  // namespace

ExplainContext::ExplainContext(const ExplainedCluster& cluster, JobId job, const DumpedJob* dumped,
                               std::optional<PodId> pod)
    : explained_(&cluster),
      world_(&cluster.world()),
      job_(job),
      dumped_(dumped),
      pod_(pod),
      roles_(world_->jobs[job].plan->roles) {
  for (std::size_t role = 0; dumped != nullptr && role < dumped->start_orders.size(); ++role)
    roles_[role].start_order = dumped->start_orders[role];
  add_uncreated();
  const GroupId group = world_->jobs[job].attempt.group;
  if (group == kNo<GroupId>) return;
  const auto& admission = world().cluster.spec_of(group).admission;
  if (!admission) return;
  const Admission::Choices& choices = world().cluster[group].admission.choices;
  for (std::size_t role = 0; role < std::min(roles_.size(), admission->roles.size()); ++role) {
    const std::vector<ClassId>& classes = admission->roles[role].classes;
    if (classes.empty()) continue;
    roles_[role].cls =
        role < choices.size() ? classes[choices[role]] : likely_class(classes, compiled());
  }
}

void ExplainContext::add_uncreated() {
  const Attempt& attempt = job().attempt;
  const JobPlan& plan = *job().plan;
  uncreated_ = attempt.missing;
  const auto add = [&](std::uint32_t role) {
    uncreated_.push_back(
        {job_, role, job().next_ordinal + static_cast<std::uint32_t>(uncreated_.size())});
  };
  if (dumped_ != nullptr && !dumped_->hold) std::ranges::for_each(dumped_->uncreated, add);
  const auto& allocation = plan.job_template->allocation;
  for (std::uint32_t index = 0; index < plan.roles.size(); ++index) {
    const RolePlan& role = plan.roles[index];
    int count = role.start_order >= attempt.start_steps ? role.replicas : 0;
    if (allocation && role.role->kind == RoleKind::kWorker && !role.is_placeholder) {
      const int asked = static_cast<int>(attempt.pods.size() + attempt.missing.size());
      // Under dynamic allocation, a job that has run wants only what its driver has asked for.
      const int wanted = allocation->dynamic && attempt.has_run ? 0 : std::max(1, role.replicas);
      count = wanted - std::max(0, asked - 1);
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) add(index);
  }
}

std::vector<ClassId> ExplainContext::classes_of(const RolePlan& role) const {
  const JobPlan& plan = *job().plan;
  const GroupId group = job().attempt.group;
  if (!plan.has_admitter() ||
      (group != kNo<GroupId> && !world().cluster[group].admission.choices.empty()))
    return {role.cls};
  const std::vector<ClassId>& classes =
      compiled().catalog()[plan.group].admission->roles[&role - roles_.data()].classes;
  return classes.empty() ? std::vector{role.cls} : classes;
}

bool ExplainContext::concerns_one_pod() const { return pod_ && gang_shortfall() <= 1; }

std::vector<ExplainContext::UnplacedPods> ExplainContext::by_role(
    const std::vector<int>& pods) const {
  std::vector<UnplacedPods> found;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    if (pods[index] == 0) continue;
    const RolePlan& role = roles_[index];
    // A dump's pods differ in their labels, so each has a role of its own.
    const auto alike = std::ranges::find_if(found, [&](const UnplacedPods& each) {
      return each.role->name == role.name &&
             schedule_alike(compiled().catalog()[each.role->cls], compiled().catalog()[role.cls]);
    });
    (alike != found.end() ? *alike : found.emplace_back(UnplacedPods{&role, 0})).pods +=
        pods[index];
  }
  std::ranges::stable_sort(found, {}, [](const auto& each) { return each.role->start_order; });
  return found;
}

std::vector<ExplainContext::UnplacedPods> ExplainContext::unplaced_pods() const {
  const Cluster& cluster = world().cluster;
  if (concerns_one_pod()) return {{&roles_[cluster[*pod_].owner.role], 1}};
  std::vector<int> pods(roles_.size());
  for (const PodId pod : job().attempt.pods)
    pods[cluster[pod].owner.role] += cluster[pod].held() ? 0 : 1;
  for (const PodOwner& owner : uncreated_) ++pods[owner.role];
  return by_role(pods);
}

std::vector<ExplainContext::UnplacedPods> ExplainContext::first_unplaced_pods(int count) const {
  std::vector<UnplacedPods> first = unplaced_pods();
  for (UnplacedPods& unplaced : first) count -= unplaced.pods = std::min(unplaced.pods, count);
  std::erase_if(first, [](const UnplacedPods& unplaced) { return unplaced.pods == 0; });
  return first;
}

GroupId ExplainContext::group_for(GroupSpecId spec) const {
  if (job().attempt.group == kNo<GroupId>) return kNo<GroupId>;
  const Group& first = world().cluster[job().attempt.group];
  return first.spec == spec ? job().attempt.group : first.gang;
}

int ExplainContext::gang_shortfall() const {
  const Cluster& cluster = world().cluster;
  const GroupId own = job().attempt.group;
  if (own == kNo<GroupId>) {
    const GroupSpecId spec = job().plan->gang;
    return spec == kNo<GroupSpecId> ? 0 : cluster.catalog()[spec].min_member;
  }
  const GroupId group = pod_ ? cluster[*pod_].group : cluster.placing_group(own);
  if (group == kNo<GroupId>) return 0;
  return std::max(
      0, cluster.spec_of(group).min_member - cluster[group].held - cluster[group].succeeded);
}

int ExplainContext::shortfall() const {
  if (pod_) return std::max(1, gang_shortfall());
  const int lacking =
      static_cast<int>(job().attempt.pods.size() + uncreated_.size()) - job().attempt.held.all();
  // A dumped PodGroup can ask for more pods than the dump has.
  return dumped_ != nullptr && job().plan->workload->existing ? std::max(lacking, gang_shortfall())
                                                              : lacking;
}

std::string pods_of_role(const std::string& role) {
  return role == "*" || role == "pod" ? "its pods" : "its " + role + " pods";
}

std::string amount_text(const ResourceTable& resources, ResourceId resource, double amount) {
  constexpr double kMebibyte = 1 << 20;
  amount = std::max(amount, 0.0);
  if (is_bytes(resources.name(resource)) && amount >= kMebibyte)
    amount = std::floor(amount / kMebibyte) * kMebibyte;
  return ResourceTable::quantity(resource, static_cast<Int128>(amount)).text();
}

}  // namespace muster
