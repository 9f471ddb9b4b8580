// Deployments and StatefulSets, whose pods take room for good.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "import/dumps/objects.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

// The most pods that a cluster supports.
constexpr std::size_t kMostServicePods = 150'000;

// A StatefulSet names each claim after its template and its pod.
void add_claims_of(const Value& templates, Dump::Pod& pod) {
  for (const Value& each : templates.list()) {
    VolumeClaim& claim = pod.spec.volume_claims.emplace_back(volume_claim_in(each));
    claim.name = required_name(each) + "-" + pod.state.name;
    claim.is_template = true;
  }
}

void add_pods_of(const Value& object, ObjectReading& reading) {
  const ObjectName name = name_of_object(object);
  const Value& spec = object["spec"];
  Notes unheard;
  Dump::Pod pod{.origin = object.origin,
                .spec = read_pod(spec.require("template"), unheard),
                .state = {.created = kNever, .started = kNever},
                .owner_kind = name.kind == "Deployment" ? "ReplicaSet" : name.kind,
                .owner_name = required_name(object)};
  pod.spec.name_space = name.name_space;
  const std::vector<JobStatus>& stored = reading.scenario->status->jobs;
  const std::string joined = joined_job_of(pod.spec.labels).object;
  const auto own = std::ranges::find_if(stored, [&](const JobStatus& each) {
    if (each.name_space != name.name_space) return false;
    return joined.empty() ? each.name == name.name && each.kind == name.kind
                          : each.name == joined && find_job_kind({.kind = each.kind}) != nullptr;
  });
  if (own != stored.end()) pod.job_object = own - stored.begin();
  if (pod.spec.scheduler_name.empty()) pod.spec.scheduler_name = kDefaultSchedulerName;
  PodTemplate admitted = pod.spec;
  reading.scenario->admission.admit(admitted, object.origin);
  const int replicas = replicas_in(spec, "replicas", 1);
  if (reading.dump.pods.size() + replicas > kMostServicePods)
    spec["replicas"].refuse("which is more than a cluster holds", "lower it");
  for (int ordinal = 0; ordinal < replicas; ++ordinal) {
    pod.state.name = fmt::format("{}-{}", pod.owner_name, ordinal);
    pod.state.position = reading.dump.pods.size();
    reading.dump.pods.push_back(pod);
    add_claims_of(spec["volumeClaimTemplates"], reading.dump.pods.back());
  }
}

}  // namespace

void read_service(const Value& object, ObjectReading& reading) {
  reading.services.push_back(&object);
  for (const SchedulerReader& reader : scheduler_readers()) {
    if (reader.is_admission_controller(name_of_object(object).name))
      reader.add_admission_controller(reading.scenario->settings);
  }
}

void add_pods_of_services(ObjectReading& reading) {
  std::set<std::string> with_pods;
  for (const Dump::Pod& pod : reading.dump.pods)
    with_pods.insert(pod.spec.name_space + "/" + service_called(pod.owner_kind, pod.owner_name));
  for (const Value* object : reading.services) {
    const ObjectName name = name_of_object(*object);
    // A job object that owns a StatefulSet stands for its pods.
    if (with_pods.contains(name.qualified()) ||
        find_job_kind({.kind = owner_of(*object)["kind"].text}) != nullptr)
      continue;
    try {
      add_pods_of(*object, reading);
    } catch (const InputError& error) {
      const Notes::Subject subject(reading.notes(), name.qualified());
      // A service is only load, so it must not block questions about the jobs.
      reading.notes().warn({}, fmt::format("the {} {} is left out: {}", name.kind,
                                           in_quotes(name.name), error.what()));
    }
  }
}

}  // namespace muster
