#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "report/check/pod_json.hpp"
#include "scheduler/yunikorn/config.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

Json task_group_json(const TaskGroup& group) {
  Json json = {{"name", group.name},
               {"minMember", group.members},
               {"minResource", to_json(requests_of(group.placeholder))}};
  put_placement(json, group.placeholder);
  if (!group.placeholder.labels.empty()) json["labels"] = group.placeholder.labels;
  return json;
}

std::string task_groups_annotation(std::span<const TaskGroup> groups) {
  Json list = Json::array();
  for (const TaskGroup& group : groups) list.push_back(task_group_json(group));
  return dump(list, kOneLine);
}

// Any of the pods may be the first that YuniKorn sees, so each has the whole list.
void annotate_each_role(std::span<RenderedRole> roles, std::span<const TaskGroup> groups) {
  const std::string list = task_groups_annotation(groups);
  for (RenderedRole& role : roles) {
    role.pod.annotations[std::string(kTaskGroupsKey)] = list;
    if (std::ranges::find(groups, role.name, &TaskGroup::name) != groups.end())
      role.pod.annotations[std::string(kTaskGroupNameKey)] = role.name;
  }
}

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] bool has_given_queues(const SchedulerSettings& settings) const override {
    return settings.plugins.get<YuniKornConfig>().given;
  }

  [[nodiscard]] std::vector<muster::CheckRule> rules() const override {
    return {{kPlaceholderRule, Severity::kWarning,
             "A placeholder of YuniKorn's holds room that no pod can take over.", nullptr}};
  }

  // Adds what makes a gang of the pods, where their author has not written that.
  void annotate_roles(const RenderedJob& job, const std::string& job_name,
                      std::vector<RenderedRole>& roles) const override {
    const std::vector<TaskGroup>& declared = job.job_template.group.task_groups;
    if (declared.empty() && job.implied_task_groups.empty()) return;
    const auto has_list = [](const Role& role) {
      return role.pod.annotations.contains(kTaskGroupsKey);
    };
    if (declared.empty()) {
      annotate_each_role(roles, job.implied_task_groups);
    } else if (std::ranges::none_of(roles, has_list)) {
      // These are the Spark operator's, which it writes on the driver.
      roles.front().pod.annotations[std::string(kTaskGroupsKey)] = task_groups_annotation(declared);
    }
    for (RenderedRole& role : roles) {
      if (application_id(role.pod).empty())
        role.pod.labels[std::string(kApplicationIdLabel)] = job_name;
    }
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::yunikorn
