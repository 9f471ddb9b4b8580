#include "scheduler/yunikorn/group_binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"
#include "scheduler/yunikorn/plugin.hpp"
#include "scheduler/yunikorn/task_groups.hpp"

namespace muster::yunikorn {
namespace {

// How many of each part's pods make up the gang. Coordinators are counted first, then workers.
std::vector<int> gang_members(const JobRequest& request) {
  std::vector<int> counts(request.parts.size());
  const JobTemplate& job_template = *request.job_template;
  const auto group = request.own_group();
  const bool declared = job_template.group.kind == GroupRule::Kind::kDeclared;
  if (!group || !(request.moved || declared || job_template.group.summed_by_scheduler))
    return counts;
  int left = declared && group->min_resources ? job_template.pods() : group->min_member;
  if (left < 2) return counts;
  for (const RoleKind kind : {RoleKind::kCoordinator, RoleKind::kWorker, RoleKind::kAuxiliary}) {
    for (std::size_t index = 0; index < job_template.roles.size(); ++index) {
      const JobRequest::Part& part = request.parts[index];
      if (part.joins && part.role->kind == kind)
        left -= counts[index] = std::min(left, part.role->replicas);
    }
  }
  return counts;
}

// The classes that a role's pods can have by the time that YuniKorn sees them.
std::vector<ClassId> classes_of(const JobRequest::Part& part) {
  std::set<ClassId> classes(part.admitted_classes.begin(), part.admitted_classes.end());
  classes.insert(part.cls);
  return {classes.begin(), classes.end()};
}

class ApplicationBuilder {
 public:
  ApplicationBuilder(const JobRequest& request, Catalog& catalog, SchedulerId id)
      : request_(&request),
        catalog_(&catalog),
        rule_(&request.job_template->group),
        spec_{.scheduler = id, .queue = kNo<QueueId>} {
    Notes already_given;
    application_.policy = gang_policy_of(*request.job_template, {}, already_given);
    if (const auto& existing = request.workload->existing) {
      for (const ExistingPod& pod : existing->pods)
        application_.dumped_pods_created.push_back(pod.created);
    }
  }

  GroupBinding bind_group() {
    for (const TaskGroup& group : rule_->task_groups) add_declared(group);
    if (rule_->task_groups.empty()) add_own_roles();
    place();
    spec_.details = std::move(application_);
    binding_.group = catalog_->add(std::move(spec_));
    binding_.default_wait_reason = Reason::kCycle;
    return std::move(binding_);
  }

 private:
  ClassId placeholder_like(PodTemplate pod, const std::string& name) {
    const PodTemplate& first = request_->parts.front().role->pod;
    pod.name_space = first.name_space;
    pod.priority_class_name = first.priority_class_name;
    pod.priority = first.priority;
    pod.may_preempt = first.may_preempt;
    pod.grace_period = 0;
    pod.annotations[std::string(kPlaceholderKey)] = "true";
    pod.annotations[std::string(kTaskGroupNameKey)] = name;
    return catalog_->intern(pod, spec_.scheduler);
  }

  TaskGroupSpec& add_task_group(const std::string& name, int count, const PodTemplate& pod) {
    add_to(total_, requests_of(pod), count);
    add_to(total_, {{std::string(kPodsName), Quantity::whole(count)}});
    const auto role =
        static_cast<std::uint32_t>(request_->parts.size() + binding_.placeholders.size());
    const ClassId cls = binding_.placeholders.emplace_back(placeholder_like(pod, name));
    return application_.task_groups.emplace_back(
        TaskGroupSpec{.count = count, .role = role, .placeholders = {cls}});
  }

  void add_own_roles() {
    const std::vector<int> counts = gang_members(*request_);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const JobRequest::Part& part = request_->parts[index];
      if (counts[index] == 0) continue;
      TaskGroupSpec& group = add_task_group(part.role->name, counts[index], part.role->pod);
      group.members = classes_of(part);
      group.member_role = static_cast<std::uint32_t>(index);
      for (const ClassId admitted : part.admitted_classes) {
        const ClassId cls = placeholder_like(*(*catalog_)[admitted].pod, part.role->name);
        group.placeholder_by_choice.push_back(cls);
        if (std::ranges::count(group.placeholders, cls) == 0) group.placeholders.push_back(cls);
      }
      binding_.implied_task_groups.push_back({part.role->name, counts[index], part.role->pod});
    }
  }

  void add_declared(const TaskGroup& group) {
    if (group.members == 0) return;
    PodTemplate pod = group.placeholder;
    pod.name_space = request_->workload->name_space;
    request_->admission->admit(pod, request_->workload->origin);
    TaskGroupSpec& spec = add_task_group(group.name, group.members, pod);
    for (const JobRequest::Part& part : request_->parts) {
      if (!part.joins || part.role->pod.annotation_or_label(kTaskGroupNameKey) != group.name)
        continue;
      const PodClass& cls = (*catalog_)[part.cls];
      append_to(cls.is_placeholder ? spec.placeholders : spec.members, classes_of(part));
      if (!cls.is_placeholder) compare(part, (*catalog_)[spec.placeholders.front()], group.name);
    }
    if (!spec.members.empty() || request_->workload->existing) return;
    binding_.note(*request_, kPlaceholderRule,
                  fmt::format("none of its pods names the task group {}, whose placeholders hold "
                              "room until they time out",
                              in_quotes(group.name)),
                  fmt::format("annotate them with {}", kTaskGroupNameKey));
  }

  void compare(const JobRequest::Part& part, const PodClass& placeholder,
               const std::string& group) {
    for (const auto& [resource, amount] : (*catalog_)[part.cls].needs) {
      if (amount <= placeholder.request[resource]) continue;
      binding_.note(
          *request_, kPlaceholderRule,
          fmt::format("its {} requests {} {} and a placeholder of {} holds {}, so the room is "
                      "given up and not used",
                      part.role->name, catalog_->resources().name(resource),
                      ResourceTable::quantity(resource, amount).text(), in_quotes(group),
                      ResourceTable::quantity(resource, placeholder.request[resource]).text()),
          "make minResource at least " + describe(requests_of(part.role->pod)));
      return;
    }
  }

  void reject(Refusal why, const std::string& fault, std::string remedy) {
    binding_.refuse(spec_, why, *request_, fault + ", so YuniKorn rejects it", std::move(remedy));
  }

  void place() {
    YuniKornConfig& config = catalog_->edit_plugin_settings().edit<YuniKornConfig>();
    const std::string wanted = wanted_queue(*request_->workload, config);
    const auto leaf = config.place(wanted, request_->workload->name_space);
    if (!leaf) {
      reject({Reason::kQueueMissing},
             wanted.empty() ? "it names no queue, and no placement rule gives it one"
                            : "its queue " + in_quotes(wanted) + " is no leaf of queues.yaml",
             "add the queue, a placement rule or root.default");
      return;
    }
    spec_.queue = static_cast<QueueId>(*leaf);
    const std::string& path = config.queues[*leaf].path;
    if (config.given && !wanted.empty() && !("." + path).ends_with("." + lower_case(wanted))) {
      binding_.note(*request_, kMissingQueueRule,
                    "it asks for the queue " + in_quotes(wanted) + ", but is placed in " + path,
                    "check the queues and placement rules of queues.yaml");
    }
    if (!application_.task_groups.empty() && config.queues[*leaf].properties.sorts_fairly) {
      reject({Reason::kRejected}, "it is a gang, and the queue " + path + " sorts fairly",
             "set its application.sort.policy to fifo");
    }
    for (std::size_t queue = *leaf; queue != 0; queue = config.queues[queue].parent)
      check_maximum(config.queues[queue]);
  }

  void check_maximum(const YuniKornConfig::Queue& queue) {
    const auto excess = [&](const ResourceList& asked) {
      for (const auto& [resource, most] : queue.limits.max) {
        if (amount_of(asked, resource) > most)
          return fmt::format("{} {}, above the max of {} of the queue {}", resource,
                             amount_of(asked, resource).text(), most.text(), queue.path);
      }
      return std::string();
    };
    const std::string remedy = "make the job smaller, or raise the max";
    if (const std::string text = excess(total_); !text.empty())
      reject({Reason::kRejected}, "its task groups need " + text, remedy);
    for (const Role* role : request_->members()) {
      if (const std::string text = excess(requests_of(role->pod));
          !text.empty() && !spec_.inadmissible)
        binding_.note(*request_, kUnreachableRule, "its " + role->name + " needs " + text, remedy);
    }
  }

  const JobRequest* request_;
  Catalog* catalog_;
  const GroupRule* rule_;
  GroupSpec spec_;
  ApplicationSpec application_;
  GroupBinding binding_;
  ResourceList total_;
};

}  // namespace

// A scenario's `queue` may be the short name of a leaf, as other schedulers' queues have no paths.
std::string wanted_queue(const Workload& workload, const YuniKornConfig& config) {
  if (!workload.policy.queue) return queue_named_to(id_of(plugin()), workload, true);
  const std::string& name = *workload.policy.queue;
  const auto is_meant = [&](const YuniKornConfig::Queue& queue) {
    return queue.is_leaf && queue.path.ends_with("." + lower_case(name));
  };
  return std::ranges::count_if(config.queues, is_meant) == 1
             ? std::ranges::find_if(config.queues, is_meant)->path
             : name;
}

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  return ApplicationBuilder(request, catalog, id).bind_group();
}

}  // namespace muster::yunikorn
