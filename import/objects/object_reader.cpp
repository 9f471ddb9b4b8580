#include "import/objects/object_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/cloud/cluster_autoscaler_reader.hpp"
#include "import/devices/claim_users.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/left_out.hpp"
#include "import/objects/object.hpp"
#include "import/objects/reading_order.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/objects/volume_users.hpp"
#include "import/snapshot/gaps.hpp"
#include "import/status/status_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/pod_manifests.hpp"
#include "import/workloads/workflow_objects.hpp"

namespace muster {
namespace {

void read_config_map(const Value& object, ObjectReading& reading) {
  for (const SchedulerReader& reader : scheduler_readers()) reader.read_config_map(object, reading);
}

constexpr auto kReaders = std::to_array<KindReader>({
    {"", "ConfigMap", read_config_map},
    {"", "LimitRange", read_limit_range, Borrowing::kIfNoneOfItsKind},
    {"", "Namespace", read_namespace},
    {"", "Node", read_node},
    {"", "PersistentVolume", read_persistent_volume, Borrowing::kIfMissing},
    {"", "PersistentVolumeClaim", read_volume_claim, Borrowing::kIfMissing},
    {"", "Pod", read_existing_pod},
    {"", "ResourceQuota", read_resource_quota},
    {"apps", "DaemonSet", read_daemon_set, Borrowing::kIfNoneOfItsKind},
    {"apps", "Deployment", read_service},
    {"apps", "StatefulSet", read_service},
    {"eks.amazonaws.com", "NodeClass", read_node_class, Borrowing::kIfMissing},
    {"karpenter.azure.com", "AKSNodeClass", read_node_class, Borrowing::kIfMissing},
    {"karpenter.k8s.aws", "EC2NodeClass", read_node_class, Borrowing::kIfMissing},
    {"karpenter.sh", "NodePool", read_karpenter_pool},
    {"node.k8s.io", "RuntimeClass", read_runtime_class, Borrowing::kIfMissing},
    {"policy", "PodDisruptionBudget", read_disruption_budget},
    {kDeviceApi, "DeviceClass", read_device_class, Borrowing::kIfMissing},
    {kDeviceApi, "DeviceTaintRule", read_device_taint_rule, Borrowing::kIfMissing},
    {kDeviceApi, "ResourceClaim", read_resource_claim, Borrowing::kIfMissing},
    {kDeviceApi, "ResourceClaimTemplate", read_claim_template, Borrowing::kIfMissing},
    {kDeviceApi, "ResourceSlice", read_resource_slice, Borrowing::kIfMissing},
    {"scheduling.k8s.io", "PriorityClass", read_priority_class, Borrowing::kIfMissing},
    {"storage.k8s.io", "CSIDriver", read_csi_driver, Borrowing::kIfMissing},
    {"storage.k8s.io", "CSINode", read_csi_node, Borrowing::kIfMissing},
    {"storage.k8s.io", "StorageClass", read_storage_class, Borrowing::kIfMissing},
    {kSnapshotGroup, kSnapshotGapsKind, read_snapshot_gaps},
    {.group = "karpenter.sh", .kind = "NodeOverlay", .scope_of = scope_of_node_overlay},
    {.group = "workload.codeflare.dev", .kind = "AppWrapper", .is_job = true},
});

constexpr KindReader kExpanderPriorities = {"", "ConfigMap", read_expander_priorities};

// An object typed by hand may lack its apiVersion.
const KindReader* reader_for(const Value& object, const ObjectName& name) {
  if (name.kind == "ConfigMap" && name.name == kPriorityExpanderConfig) return &kExpanderPriorities;
  if (name.kind == "ConfigMap" && !configures_a_scheduler(object)) return nullptr;
  const auto readers = kind_readers();
  const auto found = std::ranges::find_if(readers, [&](const KindReader& each) {
    return each.kind == name.kind && (name.group.empty() || each.group == name.group);
  });
  return found == readers.end() ? nullptr : &*found;
}

void warn_of_skipped(const Value& object, bool matters, Notes& notes) {
  std::vector<std::string> known = job_object_kinds();
  known.emplace_back("List");
  for (const KindReader& each : kind_readers()) known.emplace_back(each.kind);
  const std::string& kind = object["kind"].text;
  if (matters) {
    notes.warn(object.origin, kind + " objects are not modelled, and are left out");
  } else if (const auto meant = typo_for(kind, known)) {
    notes.warn(object.origin,
               fmt::format("the kind {} is skipped; did you mean {}?", in_quotes(kind), *meant));
  }
}

// `reader` is null for a kind that muster does not know.
void skip_object(const Value& object, const ObjectName& name, const KindReader* reader,
                 Scenario& scenario) {
  if (++scenario.skipped[name.kind] == 1)
    warn_of_skipped(object, reader != nullptr, scenario.notes);
  if (reader == nullptr || reader->scope_of == nullptr) return;
  scenario.unmodelled.push_back(
      {{object.origin, "the " + name.kind + " " + in_quotes(name.name)}, reader->scope_of(object)});
}

}  // namespace

void ObjectReading::add_unmodelled(const Origin& origin, std::string what, JobScope jobs) const {
  notes().warn(origin, what + " is not modelled");
  scenario->unmodelled.push_back({{origin, std::move(what)}, std::move(jobs)});
}

void ObjectReading::add_unmodelled(const Value& field, std::string_view owner,
                                   JobScope jobs) const {
  if (!field.items.empty() || !field.text.empty())
    add_unmodelled(field.origin, fmt::format("{}'s {}", owner, field.key), std::move(jobs));
}

const KindReader* find_unmodelled_kind(const ObjectName& name) {
  const auto readers = kind_readers();
  const auto found = std::ranges::find_if(readers, [&](const KindReader& each) {
    return each.read == nullptr && each.kind == name.kind &&
           (name.group.empty() || each.group == name.group);
  });
  return found == readers.end() ? nullptr : &*found;
}

std::span<const KindReader> kind_readers() {
  static const std::vector<KindReader> all = [] {
    std::vector<KindReader> readers(kReaders.begin(), kReaders.end());
    for (const SchedulerReader& reader : scheduler_readers())
      append_to(readers, reader.inputs.kinds);
    for (const Framework* framework : frameworks()) {
      for (const auto& [group, kind] : framework->inputs.unmodelled_kinds)
        readers.push_back({.group = group, .kind = kind, .is_job = true});
      // The jobs that name such an object read it.
      for (const ReferencedKind& each : framework->inputs.referenced_kinds)
        readers.push_back(
            {each.group, each.kind, [](const Value&, ObjectReading&) {}, Borrowing::kIfMissing});
    }
    return readers;
  }();
  return all;
}

void read_by_kind(const Value& object, ObjectReading& reading) {
  const KindReader* reader = reader_for(object, name_of_object(object));
  if (reader != nullptr && reader->read != nullptr) reader->read(object, reading);
}

void read_objects(std::span<const Value> objects, const std::set<const Value*>& used, Millis epoch,
                  const ReadObserver& on_read, Scenario& scenario) {
  std::map<ObjectName, const Value*> latest;
  for (const Value& object : objects) {
    const ObjectName name = name_of_object(object);
    const Value*& known = latest[name];
    // A job under review must not give way to its old version in a dump.
    const bool stays =
        known != nullptr && is_under_review(*known, scenario.read_for) && !is_manifest(object);
    if (!stays) known = &object;
  }
  ObjectReading reading{&scenario};
  std::vector<const Value*> jobs;
  std::vector<const Value*> workflows;
  std::vector<const Value*> pod_manifests;
  for (const std::size_t index : reading_order(objects)) {
    const Value& object = objects[index];
    if (used.contains(&object)) continue;
    const ObjectName name = name_of_object(object);
    const KindReader* reader = reader_for(object, name);
    const bool is_job = reader == nullptr && describes_jobs(name);
    if (!is_job && (reader == nullptr || reader->read == nullptr)) {
      skip_object(object, name, reader, scenario);
      if (looks_like_a_job(object, name)) jobs.push_back(&object);
    } else if (is_pod_manifest(object, name, scenario.read_for)) {
      pod_manifests.push_back(&object);
    } else if (latest[name] != &object && !name.name.empty() &&
               !is_under_review(object, scenario.read_for)) {
      scenario.notes.warn(
          object.origin, fmt::format("this {} is replaced by one of the same name at {}", name.kind,
                                     latest[name]->origin.text()));
    } else if (is_job) {
      (find_workflow_kind(name) != nullptr ? workflows : jobs).push_back(&object);
    } else {
      reader->read(object, reading);
    }
  }
  note_status_of_objects(objects, on_read, reading.dump, reading.status);
  scenario.status = std::make_shared<const ClusterStatus>(std::move(reading.status));
  add_job_objects(jobs, reading.dump, Operators(objects), epoch, on_read, scenario);
  add_workflow_objects(workflows, objects, reading.dump, epoch, on_read, scenario);
  add_pod_manifests(pod_manifests, reading.dump, scenario);
  add_pods_of_services(reading);
  settle_volume_users(reading);
  settle_device_claims(reading);
  for (Workload& workload : existing_workloads(std::move(reading.dump), scenario.notes)) {
    set_loss_rule(workload, *scenario.status);
    // The scenario's own workload keeps the plain name.
    if (std::ranges::any_of(scenario.workloads | std::views::take_while([](const Workload& each) {
                              return !each.existing;
                            }),
                            [&](const Workload& each) { return each.name == workload.name; })) {
      workload.name = workload.name_space + "/" + workload.name;
    }
    scenario.workloads.push_back(std::move(workload));
  }
}

}  // namespace muster
