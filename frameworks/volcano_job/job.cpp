#include "frameworks/volcano_job/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "models/job/task_graph.hpp"

namespace muster {
namespace {

// A task's policies come before the job's. With none, the pod is created again.
LossAction reaction_to(const std::string& event, const VolcanoJob& job,
                       const VolcanoJob::Task& task) {
  for (const VolcanoJob::Policies* policies : {&task.policies, &job.policies}) {
    for (const std::string& key : {event, std::string("*")}) {
      if (const auto found = policies->find(key); found != policies->end()) return found->second;
    }
  }
  return LossAction::kReplace;
}

// A task's pods are created once those of the tasks that it depends on run.
std::vector<int> start_orders_of(const VolcanoJob& job) {
  std::vector<GraphTask> tasks;
  tasks.reserve(job.tasks.size());
  for (const VolcanoJob::Task& task : job.tasks)
    tasks.push_back({task.name, task.origin, task.depends_on});
  const TaskGraph graph = sort_tasks(tasks);
  std::vector<int> start_steps(tasks.size());
  for (const std::size_t task : graph.order) {
    const int step = job.tasks[task].role.replicas > 0 ? 1 : 0;
    for (const std::size_t next : graph.followers[task])
      start_steps[next] = std::max(start_steps[next], start_steps[task] + step);
  }
  return start_steps;
}

void check_minimum(int minimum, std::int64_t replicas, const Origin& origin) {
  if (minimum <= replicas) return;
  throw InputError(
      origin,
      fmt::format("minAvailable is {}, more than the {}", minimum, counted(replicas, "replica")),
      "lower it, as Volcano refuses such a job");
}

int minimum_of(const VolcanoJob::Task& task) {
  if (!task.partitions || task.partitions->min_subgroups == 0)
    return task.min_available.value_or(task.role.replicas);
  const int minimum = task.partitions->min_subgroups * task.partitions->size;
  if (task.min_available.value_or(minimum) == minimum) return minimum;
  throw InputError(task.origin,
                   fmt::format("minAvailable is not {}, the pods of minPartitions", minimum),
                   "remove it, as Volcano refuses such a job");
}

}  // namespace

BuiltJob build_volcano_job(const VolcanoJob& job) {
  BuiltJob build{.job_template = {.shortfall_fails = false, .group = GroupRule::whole_gang()}};
  JobTemplate& job_template = build.job_template;
  const std::vector<int> start_steps = start_orders_of(job);
  std::int64_t task_minimums = 0;
  for (std::size_t index = 0; index < job.tasks.size(); ++index) {
    const VolcanoJob::Task& task = job.tasks[index];
    const int minimum = minimum_of(task);
    check_minimum(minimum, task.role.replicas, task.origin);
    if (task.role.replicas == 0) continue;
    task_minimums += job_template.group.min_task_member[task.name] = minimum;
    if (task.partitions) job_template.group.layout.subgroups.push_back(*task.partitions);
    Role& role = job_template.roles.emplace_back(task.role);
    role.start_order = start_steps[index];
    role.pod.annotations["volcano.sh/task-spec"] = task.name;
    // A pod that fails with its node is deleted soon after, so both events fire.
    role.on_loss.if_deleted = reaction_to("PodEvicted", job, task);
    role.on_loss.if_failed = std::max(role.on_loss.if_deleted, reaction_to("PodFailed", job, task));
  }
  check_size(job_template, job.origin);
  const int minimum =
      job.min_available.value_or(0) > 0 ? *job.min_available : static_cast<int>(task_minimums);
  check_minimum(minimum, job_template.pods(), job.min_available_origin);
  job_template.min_workers = std::max(1, minimum);
  job_template.group.origin = job.origin;
  job_template.group.layout.topology = job.topology;
  return build;
}

}  // namespace muster
