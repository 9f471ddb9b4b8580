#include "scheduler/yunikorn/enrolment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/gangs/names.hpp"
#include "models/text.hpp"

namespace muster::yunikorn {
namespace {

constexpr Millis kPlaceholderTimeout = 15 * kMinute;

// A scenario's `queue` may be the short name of a leaf, as other schedulers' queues have no paths.
std::string wanted_queue(const Workload& workload, const YuniKornConfig& config) {
  if (!workload.policy.queue) {
    const std::string own = workload.label(kYuniKornQueueLabel);
    return own.empty() ? workload.label("queue") : own;
  }
  const std::string& name = *workload.policy.queue;
  const auto is_meant = [&](const YuniKornConfig::Queue& queue) {
    return queue.is_leaf && queue.path.ends_with("." + lower_case(name));
  };
  return std::ranges::count_if(config.queues, is_meant) == 1
             ? std::ranges::find_if(config.queues, is_meant)->path
             : name;
}

// How many of each part's pods make up the gang: servers first.
std::vector<int> gang_members(const Applicant& applicant) {
  std::vector<int> counts(applicant.parts.size());
  const JobForm& form = *applicant.form;
  const auto group = applicant.own_group();
  const bool declared = form.group.kind == GroupRule::Kind::kDeclared;
  if (!group || !(applicant.moved || declared || form.group.sums_for_volcano)) return counts;
  int left = declared && group->min_resources ? form.pods() : group->min_member;
  if (left < 2) return counts;
  for (const Duty duty : {Duty::kServes, Duty::kWorks, Duty::kAttends}) {
    for (std::size_t index = 0; index < form.roles.size(); ++index) {
      const Applicant::Part& part = applicant.parts[index];
      if (part.joins && part.role->duty == duty)
        left -= counts[index] = std::min(left, part.role->replicas);
    }
  }
  return counts;
}

class Applications {
 public:
  Applications(const Applicant& applicant, Catalog& catalog, SchedulerId id)
      : applicant_(&applicant),
        catalog_(&catalog),
        rule_(&applicant.form->group),
        spec_{.scheduler = id,
              .queue = kNo<QueueId>,
              .timeout = rule_->placeholder_timeout.value_or(kPlaceholderTimeout),
              .fails_on_timeout = rule_->fails_on_timeout} {}

  Enrolment enrol() {
    for (const TaskGroup& group : rule_->task_groups) add_declared(group);
    if (rule_->task_groups.empty()) add_own_roles();
    place();
    enrolment_.group = catalog_->add(std::move(spec_));
    enrolment_.has_queue = true;
    enrolment_.unrefused = Reason::kBehind;
    return std::move(enrolment_);
  }

 private:
  TaskGroupSpec& add_task_group(const std::string& name, int count, PodTemplate pod) {
    const PodTemplate& first = applicant_->parts.front().role->pod;
    pod.name_space = first.name_space;
    pod.priority_class_name = first.priority_class_name;
    pod.priority = first.priority;
    pod.may_preempt = first.may_preempt;
    pod.grace_period = 0;
    pod.annotations[std::string(kPlaceholderKey)] = "true";
    pod.annotations[std::string(kTaskGroupNameKey)] = name;
    add_to(total_, requests_of(pod), count);
    add_to(total_, {{std::string(kPodsName), Quantity::whole(count)}});
    const auto role =
        static_cast<std::uint32_t>(applicant_->parts.size() + enrolment_.placeholders.size());
    const ClassId cls =
        enrolment_.placeholders.emplace_back(catalog_->intern(pod, spec_.scheduler));
    return spec_.task_groups.emplace_back(
        TaskGroupSpec{.count = count, .role = role, .placeholders = {cls}});
  }

  void add_own_roles() {
    const std::vector<int> counts = gang_members(*applicant_);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const Applicant::Part& part = applicant_->parts[index];
      if (counts[index] == 0) continue;
      add_task_group(part.role->name, counts[index], part.role->pod).members = {part.cls};
      enrolment_.implied_task_groups.push_back({part.role->name, counts[index], part.role->pod});
    }
  }

  void add_declared(const TaskGroup& group) {
    if (group.members == 0) return;
    PodTemplate pod = group.placeholder;
    pod.name_space = applicant_->workload->name_space;
    applicant_->admission->admit(pod, applicant_->workload->origin);
    TaskGroupSpec& spec = add_task_group(group.name, group.members, pod);
    for (const Applicant::Part& part : applicant_->parts) {
      if (!part.joins || part.role->pod.annotation_or_label(kTaskGroupNameKey) != group.name)
        continue;
      const PodClass& cls = (*catalog_)[part.cls];
      (cls.is_placeholder ? spec.placeholders : spec.members).push_back(part.cls);
      if (!cls.is_placeholder) compare(part, (*catalog_)[spec.placeholders.front()], group.name);
    }
    if (!spec.members.empty() || applicant_->workload->standing) return;
    enrolment_.note(*applicant_, kPlaceholderRule,
                    fmt::format("none of its pods names the task group {}, whose placeholders hold "
                                "room until they time out",
                                in_quotes(group.name)),
                    fmt::format("annotate them with {}", kTaskGroupNameKey));
  }

  void compare(const Applicant::Part& part, const PodClass& placeholder, const std::string& group) {
    for (const auto& [resource, amount] : (*catalog_)[part.cls].needs) {
      if (amount <= placeholder.request[resource]) continue;
      enrolment_.note(
          *applicant_, kPlaceholderRule,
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
    enrolment_.bar(spec_, why, *applicant_, fault + ", so YuniKorn rejects it", std::move(remedy));
  }

  void place() {
    YuniKornConfig& config = catalog_->yunikorn();
    const std::string wanted = wanted_queue(*applicant_->workload, config);
    const auto leaf = config.place(wanted, applicant_->workload->name_space);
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
      enrolment_.note(*applicant_, "",
                      "it asks for the queue " + in_quotes(wanted) + ", but is placed in " + path,
                      "check the queues and placement rules of queues.yaml");
    }
    if (!spec_.task_groups.empty() && config.queues[*leaf].properties.sorts_fairly) {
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
    for (const Role* role : applicant_->members()) {
      if (const std::string text = excess(requests_of(role->pod)); !text.empty() && !spec_.bar)
        enrolment_.note(*applicant_, kUnreachableRule, "its " + role->name + " needs " + text,
                        remedy);
    }
  }

  const Applicant* applicant_;
  Catalog* catalog_;
  const GroupRule* rule_;
  GroupSpec spec_;
  Enrolment enrolment_;
  ResourceList total_;
};

}  // namespace

Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id) {
  return Applications(applicant, catalog, id).enrol();
}

std::string_view assumption(const SchedulerSettings& settings) {
  return settings.yunikorn.given
             ? ""
             : "YuniKorn has one queue, as large as the cluster, and so never preempts.";
}

}  // namespace muster::yunikorn
