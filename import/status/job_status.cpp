#include "import/status/job_status.hpp"

#include <algorithm>
#include <map>

#include "base/time.hpp"
#include "document/scalars.hpp"
#include "import/dumps/objects.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/status/messages.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/operators.hpp"

namespace muster {
namespace {

bool is_service_kind(const ObjectName& name) {
  return name.kind == "Deployment" || name.kind == "StatefulSet";
}

std::optional<RecordedMessage> failure_to_submit(const Value& status) {
  for (const Framework* framework : frameworks()) {
    if (framework->status.submission_failure == nullptr) continue;
    if (const auto failure = framework->status.submission_failure(status))
      return RecordedMessage{.source = "its operator",
                             .reason = failure->first,
                             .text = shown_error_message(failure->second)};
  }
  return std::nullopt;
}

bool names_an_admitter(const Value& object) {
  return std::ranges::any_of(object["metadata"]["labels"].map(),
                             [](const Value& label) { return is_admitter_queue_label(label.key); });
}

void read_demand_of_job(const Value& object, const JobKind& kind, const Operators& operators,
                        const ReadObserver& on_read, JobStatus& status) {
  Notes unheard;
  const JobObject job = kind.read(
      object, {JobBehaviour(), on_read, unheard, operators.flags_for(object, status.name_space),
               operators.referenced_by(object, status.name_space), operators.made_by(object)});
  const JobTemplate& job_template = job.build.job_template;
  status.roles = job_template.roles;
  status.holds_back_pods = job_template.group.holds_back_pods;
  status.is_suspended = job.suspended_at && !names_an_admitter(object);
  if (job_template.allocation && job_template.allocation->dynamic)
    status.least_workers = job_template.allocation->dynamic->least;
  if (!job_template.completions) return;
  status.discounts_succeeded = true;
  const int succeeded = replicas_in(object["status"], "succeeded", 0);
  // Without `completions`, no pod is created once one has succeeded.
  const int left = succeeded > 0 && object["spec"].find("completions") == nullptr
                       ? 0
                       : job_template.completions->count - succeeded;
  int& replicas = status.roles.front().replicas;
  replicas = std::max(0, std::min({replicas, left, replicas_in(object["spec"], "parallelism", 1)}));
}

JobStatus status_of_job(const Value& object, const Operators& operators,
                        const ReadObserver& on_read) {
  const ObjectName name = name_of_object(object);
  JobStatus status{.kind = name.kind,
                   .name_space = name.name_space,
                   .name = name.name,
                   .owner = owner_of(object)["name"].text,
                   .created = parse_timestamp(object["metadata"]["creationTimestamp"].text),
                   .failure = failure_to_submit(object["status"])};
  try {
    if (const JobKind* kind = find_job_kind(name)) {
      read_demand_of_job(object, *kind, operators, on_read, status);
    } else {
      Notes unheard;
      status.roles = {{"pod", replicas_in(object["spec"], "replicas", 1),
                       read_pod(object["spec"].require("template"), unheard)}};
    }
  } catch (const InputError&) {
    // The job's pods in the dump are still explained, and a job that has none is listed as left
    // out.
    status.roles.clear();
  }
  for (Role& role : status.roles) role.pod.name_space = name.name_space;
  return status;
}

// Finds the object that a pod or a group belongs to, and reads each such object once.
class JobObjectIndex {
 public:
  JobObjectIndex(std::span<const Value> objects, const ReadObserver& on_read)
      : operators_(objects), on_read_(&on_read) {
    for (const Value& object : objects) {
      if (object["kind"].text == "Pod") continue;
      const ObjectName name = name_of_object(object);
      if (!is_service_kind(name) && find_job_kind(name) == nullptr) continue;
      // Its owner has the same name and the same pods.
      if (is_referring_kind(owner_of(object)["kind"].text) && operators_.is_part_of_a_job(object))
        continue;
      const bool is_over = object["metadata"].find("deletionTimestamp") != nullptr ||
                           (!is_service_kind(name) && has_ended(object["status"]) &&
                            !failure_to_submit(object["status"]));
      if (!is_over) objects_[name.qualified()][name.kind] = {&object};
    }
    for (auto& [name, kinds] : objects_) {
      for (auto& [kind, entry] : kinds) {
        if (is_from_cluster(*entry.object) || !(*entry.object)["status"].items.empty())
          position_of(entry);
      }
    }
  }

  // A label comes first, as it reaches past an object in between, such as the Job of a launcher.
  std::optional<std::size_t> of_pod(const Dump::Pod& pod) {
    const std::string place = pod.spec.name_space + "/";
    for (const Framework* framework : frameworks()) {
      const std::string_view key = framework->pods.job_object_label;
      const std::string name = key.empty() ? "" : pod.spec.label(key);
      if (const auto found = name.empty() ? std::nullopt : find(place + name, "")) return found;
    }
    if (pod.owner_kind == "ReplicaSet")
      return find(place + service_called(pod.owner_kind, pod.owner_name), "Deployment");
    return pod.owner_kind.empty() ? std::nullopt : find(place + pod.owner_name, pod.owner_kind);
  }

  // With no kind, an operator's object comes before the Job or Deployment that it has made.
  std::optional<std::size_t> find(const std::string& name, const std::string& kind) {
    const auto kinds = objects_.find(name);
    if (kinds == objects_.end()) return std::nullopt;
    Entry* found = nullptr;
    for (auto& [own_kind, entry] : kinds->second) {
      const bool is_top = (*entry.object)["metadata"]["ownerReferences"].items.empty();
      if (kind.empty() ? found == nullptr || is_top : own_kind == kind) found = &entry;
    }
    return found == nullptr ? std::nullopt : std::optional(position_of(*found));
  }

  std::vector<JobStatus> take() { return std::move(statuses_); }

 private:
  struct Entry {
    const Value* object = nullptr;
    std::optional<std::size_t> position;
  };

  std::size_t position_of(Entry& entry) {
    if (!entry.position) {
      entry.position = statuses_.size();
      statuses_.push_back(status_of_job(*entry.object, operators_, *on_read_));
    }
    return *entry.position;
  }

  Operators operators_;
  const ReadObserver* on_read_;
  // By NAMESPACE/NAME, and then by kind.
  std::map<std::string, std::map<std::string, Entry>> objects_;
  std::vector<JobStatus> statuses_;
};

}  // namespace

std::vector<JobStatus> statuses_of_jobs(std::span<const Value> objects, const ReadObserver& on_read,
                                        Dump& dump) {
  JobObjectIndex index(objects, on_read);
  for (Dump::Pod& pod : dump.pods) pod.job_object = index.of_pod(pod);
  for (Dump::Group& group : dump.groups)
    group.job_object = index.find(group.name_space + "/" + group.owner_name, "");
  return index.take();
}

}  // namespace muster
