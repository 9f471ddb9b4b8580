#include "import/workloads/job_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/left_out.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/kinds.hpp"
#include "import/workloads/schedules.hpp"
#include "import/workloads/workflow_objects.hpp"

namespace muster {
namespace {

void read_admitter_labels(const Value& object, Workload& workload) {
  for (const char* key : {"labels", "annotations"}) {
    for (const Value& entry : object["metadata"][key].map()) {
      if (has_admitter_prefix(entry.key)) workload.own_labels[entry.key] = as_text(entry);
    }
  }
}

// For a job object that lacks an admitter's queue label.
void find_misspelt_queue_label(const Value& object, Notes& notes) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (!plugin->traits.is_admitter()) continue;
    const std::string meant(plugin->traits.queue_label);
    for (const Value& label : object["metadata"]["labels"].map()) {
      // The admitter's other labels are near too, as they share its prefix.
      const bool is_about_queue = lower_case(label.key).find("queue") != std::string::npos;
      if (!(is_about_queue ? nearest(label.key, {meant}) : typo_for(label.key, {meant}))) continue;
      notes.warn_of_key({std::string(kMisspeltKeyRule), label.origin,
                         fmt::format("{} does not read the label {}, so the job is in no queue",
                                     plugin->traits.title, in_quotes(label.key)),
                         fmt::format("did you mean {}?", in_quotes(meant))});
    }
  }
}

// `entry` is the workload's `manifest` in its long form, or a null. A job without pods gives
// nothing.
std::optional<Workload> read_job_object(const Value& object, const Value& entry, Workload base,
                                        const Operators& operators, const ReadObserver& on_read,
                                        Notes& notes) {
  const ObjectName name = name_of_object(object);
  if (base.name_space == "default") base.name_space = name.name_space;
  JobObject job = find_job_kind(name)->read(
      object, {read_behaviour(entry), on_read, notes, operators.flags_for(object, base.name_space),
               operators.referenced_by(object, base.name_space), operators.made_by(object)});
  if (!job.why_no_pods.empty()) {
    notes.warn(object.origin,
               in_quotes(base.name).append(" is left out: ").append(job.why_no_pods));
    return std::nullopt;
  }
  read_admitter_labels(object, base);
  const bool names_queue =
      std::ranges::any_of(base.own_labels | std::views::keys, is_admitter_queue_label);
  if (!names_queue) find_misspelt_queue_label(object, notes);
  // An admitter resumes a suspended job when it admits the job.
  if (job.suspended_at && !names_queue)
    notes.warn(*job.suspended_at, "suspend is not modelled; the job runs when it arrives");
  for (const Value* field : job.not_modelled) warn_not_modelled(*field, notes);
  BuiltJob build = with_behaviour(std::move(job.build), entry, notes);
  build.name_space.clear();
  Workload workload = with_build(std::move(base), std::move(build), notes);
  if (job.suspended_at && !names_queue && is_manifest(object))
    workload.misconfigurations.push_back({std::string(kSuspendedWithoutQueue), *job.suspended_at});
  return workload;
}

// As read_job_object, for a job object or a schedule.
std::optional<Workload> read_jobs_of(const Value& object, const Value& entry, const Workload& base,
                                     const ScenarioCalendar& calendar, const Operators& operators,
                                     const ReadObserver& on_read, Notes& notes) {
  const std::string own_name = name_of_object(object).name;
  const Notes::Subject subject(
      notes, (base.name_space == "default" ? name_of_object(object).name_space : base.name_space) +
                 "/" + (own_name.empty() ? base.name : own_name));
  const ScheduleKind* kind = find_schedule_kind(name_of_object(object));
  if (kind == nullptr) return read_job_object(object, entry, base, operators, on_read, notes);
  find_misspelt_schedule_keys(object, notes);
  auto workload =
      read_job_object(job_of_schedule(object, *kind), entry, base, operators, on_read, notes);
  if (workload) follow_schedule(object, *kind, calendar, *workload, notes);
  return workload;
}

// Throws if `object` is of a kind that muster knows and does not model.
void refuse_unmodelled_kind(const Value& object) {
  if (find_unmodelled_kind(name_of_object(object)) == nullptr) return;
  object["kind"].refuse("which is not modelled", "describe its pods as the roles of a gang");
}

bool is_inline_manifest(const Value& manifest) {
  return manifest.is_map() && manifest.find("kind") != nullptr;
}

const Value& path_in(const Value& manifest) {
  if (manifest.is_map()) manifest.allow_only(with_behaviour_keys({"file"}));
  return manifest.is_map() ? manifest.require("file") : manifest;
}

// "A, B or C", for the frameworks that have job objects.
std::string job_titles() {
  std::vector<std::string> titles;
  for (const Framework* framework : frameworks()) {
    if (!framework->inputs.job_title.empty()) titles.emplace_back(framework->inputs.job_title);
  }
  return joined({titles.begin(), titles.end() - 1}, ", ") + " or " + titles.back();
}

[[noreturn]] void refuse_jobless_files(const Value& path, const FileMatches& matches,
                                       const WorkloadContext& context) {
  std::set<std::string> files;
  for (const std::string& file : matches.files) files.insert(identity_of_file(file));
  for (const Value& object : context.objects()) {
    if (files.contains(identity_of_file(*object.origin.source))) refuse_unmodelled_kind(object);
  }
  path.refuse("which holds no job", "name a " + job_titles());
}

// An operator's pods and groups can belong to an object in between, whose name begins with the
// job's.
class DumpedJobs {
 public:
  explicit DumpedJobs(const Dump& dump) {
    for (const Dump::Pod& pod : dump.pods) {
      owners_.insert(pod.spec.name_space + "/" + pod.owner_name);
      if (const JoinedJob job = joined_job_of(pod.spec.labels); !job.object.empty())
        owners_.insert(pod.spec.name_space + "/" + job.object);
    }
    for (const Dump::Group& group : dump.groups)
      owners_.insert(group.name_space + "/" + group.owner_name);
  }

  [[nodiscard]] bool cover(const Value& object, const Operators& operators) const {
    const std::string name = name_of_object(object).qualified();
    if (owners_.contains(name) || has_ended(object["status"])) return true;
    if (operators.is_part_of_a_job(object) && !is_manifest(object)) return true;
    if (object["metadata"].find("uid") == nullptr) return false;
    const auto next = owners_.lower_bound(name + "-");
    return next != owners_.end() && next->starts_with(name + "-");
  }

 private:
  std::set<std::string> owners_;
};

}  // namespace

std::string job_name_of(const Value& object) {
  const Value* prefix = object["metadata"].find("generateName");
  if (prefix == nullptr || object["metadata"].find("name") != nullptr) return required_name(object);
  const std::string name = as_name(*prefix);
  return name.substr(0, std::max<std::size_t>(1, name.find_last_not_of('-') + 1));
}

WorkloadNames::WorkloadNames(const Scenario& scenario) {
  for (const Workload& each : scenario.workloads) taken_.insert(each.name);
  for (const LeftOutJob& each : scenario.left_out) taken_.insert(each.name);
}

std::string WorkloadNames::take(std::string name, const ObjectName& object) {
  if (taken_.contains(name)) name = object.name_space + "/" + name;
  if (taken_.insert(name).second) return name;
  std::string longer = object.kind + "/" + name;
  for (int copy = 2; !taken_.insert(longer).second; ++copy)
    longer = fmt::format("{}-{}/{}", object.kind, copy, name);
  return longer;
}

std::vector<std::string> job_object_kinds() {
  std::vector<std::string> kinds;
  kinds.reserve(job_kinds().size());
  for (const JobKind& each : job_kinds()) kinds.emplace_back(each.kind);
  for (const Framework* framework : frameworks()) {
    if (const auto& schedule = framework->inputs.schedule) kinds.emplace_back(schedule->kind);
    for (const WorkflowKind& each : framework->inputs.workflow_kinds) kinds.emplace_back(each.kind);
  }
  return kinds;
}

bool is_job_object(const ObjectName& name) { return find_job_kind(name) != nullptr; }

bool describes_jobs(const ObjectName& name) {
  return is_job_object(name) || find_schedule_kind(name) != nullptr ||
         find_workflow_kind(name) != nullptr;
}

bool is_under_review(const Value& object, ReadFor purpose) {
  return purpose == ReadFor::kCheck && describes_jobs(name_of_object(object)) &&
         is_manifest(object);
}

void require_api_group(const Value& object) {
  const ObjectName name = name_of_object(object);
  if (!name.group.empty() || as_text(object["apiVersion"]).empty()) return;
  std::string_view group = "GROUP";
  if (const JobKind* job = find_job_kind(name)) group = job->group;
  if (const ScheduleKind* schedule = find_schedule_kind(name)) group = schedule->group;
  if (const WorkflowKind* workflow = find_workflow_kind(name)) group = workflow->group;
  object["apiVersion"].refuse("in which the API server has no kind " + name.kind,
                              fmt::format("write it as {}/VERSION", group));
}

void add_job_objects(std::span<const Value* const> objects, const Dump& dump,
                     const Operators& operators, Millis epoch, const ReadObserver& on_read,
                     Scenario& scenario) {
  const DumpedJobs dumped(dump);
  WorkloadNames names(scenario);
  for (const Value* object : objects) {
    const ObjectName id = name_of_object(*object);
    scenario.notes.forget_misspelt_keys();
    Workload base{
        .name = id.name.empty() ? id.kind : id.name, .origin = object->origin, .unlisted = true};
    try {
      // A manifest under review may be the next version of a job that runs.
      const bool is_reviewed = scenario.read_for == ReadFor::kCheck && is_manifest(*object);
      if (find_schedule_kind(id) == nullptr && !is_reviewed && dumped.cover(*object, operators)) {
        if (is_job_object(id)) ++scenario.skipped[id.kind];
        continue;
      }
      base.name = names.take(job_name_of(*object), id);
      if (!describes_jobs(id)) {
        scenario.left_out.push_back(job_of_unread_kind(base.name, *object));
        continue;
      }
      if (is_reviewed) require_api_group(*object);
      auto workload = read_jobs_of(*object, {}, base, {epoch, scenario.horizon.has_value()},
                                   operators, on_read, scenario.notes);
      if (workload) hand_down_to_pods(scenario.workloads.emplace_back(std::move(*workload)));
    } catch (const InputError& error) {
      // No command refuses an object of a kind that it does not read.
      if (describes_jobs(id)) {
        leave_out_object(base.name, *object, error, scenario);
      } else {
        scenario.left_out.push_back(job_of_unread_kind(base.name, *object));
      }
    }
  }
}

Workloads read_manifest(const Value& manifest, const Workload& base, WorkloadContext& context) {
  Workloads workloads;
  const auto add = [&](const Value& object, const Value& entry, const Workload& named) {
    if (find_workflow_kind(name_of_object(object)) != nullptr) {
      append_to(workloads, read_workflow_object(object, named, context));
      return;
    }
    auto workload = read_jobs_of(object, entry, named, {context.epoch(), context.has_horizon()},
                                 context.operators(), context.on_read(), context.notes());
    if (workload) workloads.push_back(std::move(*workload));
  };
  if (is_inline_manifest(manifest)) {
    refuse_unmodelled_kind(manifest);
    if (!describes_jobs(name_of_object(manifest)))
      manifest["kind"].refuse("which is no kind of job", "give a job object, or a path to one");
    add(manifest, {}, base);
    return workloads;
  }
  const Value& path = path_in(manifest);
  const FileMatches matches = files_matching(path);
  std::vector<const Value*> objects;
  for (const std::string& file : matches.files) append_to(objects, context.take_job_objects(file));
  if (objects.empty()) refuse_jobless_files(path, matches, context);
  // Beside other jobs, a template is there for them to use.
  const auto is_template = [](const Value* object) {
    const WorkflowKind* kind = find_workflow_kind(name_of_object(*object));
    return kind != nullptr && kind->is_template;
  };
  if (!std::ranges::all_of(objects, is_template)) std::erase_if(objects, is_template);
  const bool alone = objects.size() == 1 && !matches.by_pattern;
  const Value entry = manifest.is_map() ? manifest : Value();
  if (alone) {
    add(*objects.front(), entry, base);
    return workloads;
  }
  for (const Value* object : objects) {
    const Workload part = part_of(base, job_name_of(*object));
    context.read_job(part.name, *object, [&] { add(*object, entry, part); });
  }
  return workloads;
}

std::vector<std::pair<std::string, Origin>> manifests_named_in(const Value& document) {
  std::vector<std::pair<std::string, Origin>> files;
  const auto add = [&](const Value& workload) {
    if (workload.find("manifest") == nullptr || is_inline_manifest(workload["manifest"])) return;
    const Value& path = path_in(workload["manifest"]);
    for (const std::string& file : files_matching(path).files)
      files.emplace_back(file, path.origin);
  };
  for (const Value& workload : document["workloads"].list()) {
    add(workload);
    for (const Value& task : workload["workflow"]["tasks"].list()) add(task);
  }
  return files;
}

}  // namespace muster
