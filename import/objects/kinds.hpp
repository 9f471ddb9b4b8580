#pragma once

#include "document/value.hpp"
#include "import/devices/device_objects.hpp"
#include "import/objects/dump.hpp"
#include "import/objects/object.hpp"
#include "models/scenario/cluster_status.hpp"
#include "models/scenario/scenario.hpp"

// A reader for each kind of Kubernetes object.
namespace muster {

// What the readers add to.
struct ObjectReading {
  Scenario* scenario;
  Dump dump;
  ClusterStatus status;
  // The Deployments and StatefulSets, which wait until all Pods have been read.
  std::vector<const Value*> services;
  DeviceObjects devices;

  [[nodiscard]] Notes& notes() const { return scenario->notes; }
  // For a setting that is not modelled and could decide whether those jobs get nodes: warns of it,
  // and withholds their verdicts. `what` is the subject of a sentence.
  void add_unmodelled(const Origin& origin, std::string what, JobScope jobs) const;
  // The same for a field of `owner`, such as "the queue". An absent or empty field does nothing.
  void add_unmodelled(const Value& field, std::string_view owner, JobScope jobs) const;
};

// When the base of `check` borrows objects of a kind from the new inputs. See import/borrowing.hpp.
enum class Borrowing : std::uint8_t { kNone, kIfNoneOfItsKind, kIfMissing };

struct KindReader {
  std::string_view group;
  std::string_view kind;
  // Null for a kind that would change real decisions, and is not modelled.
  void (*read)(const Value& object, ObjectReading& reading) = nullptr;
  Borrowing borrowing = Borrowing::kNone;
  // For a kind that is not modelled: whether its objects ask for pods.
  bool is_job = false;
  // For another such kind: the jobs whose verdicts an object could change. Null if none.
  JobScope (*scope_of)(const Value& object) = nullptr;
};

// The kinds of Kubernetes and the autoscalers, and then those of each scheduler.
[[nodiscard]] std::span<const KindReader> kind_readers();

// What exists: state_reader.cpp.
void add_to_dump(const Value& object, ExistingGroup group, ObjectReading& reading);
void read_node(const Value& object, ObjectReading& reading);
void read_existing_pod(const Value& object, ObjectReading& reading);

void read_daemon_set(const Value& object, ObjectReading& reading);
void read_namespace(const Value& object, ObjectReading& reading);

// Deployments and StatefulSets: service_reader.cpp. The second adds to the dump the pods of those
// that have none in it.
void read_service(const Value& object, ObjectReading& reading);
void add_pods_of_services(ObjectReading& reading);

// What the API server enforces: policy_reader.cpp.
void read_priority_class(const Value& object, ObjectReading& reading);
void read_runtime_class(const Value& object, ObjectReading& reading);
void read_limit_range(const Value& object, ObjectReading& reading);
void read_resource_quota(const Value& object, ObjectReading& reading);
void read_disruption_budget(const Value& object, ObjectReading& reading);

// Where volumes are: storage_reader.cpp.
void read_volume_claim(const Value& object, ObjectReading& reading);
void read_persistent_volume(const Value& object, ObjectReading& reading);
void read_storage_class(const Value& object, ObjectReading& reading);
void read_csi_node(const Value& object, ObjectReading& reading);
void read_csi_driver(const Value& object, ObjectReading& reading);

// Dynamic Resource Allocation: import/devices/device_objects.cpp.
void read_device_class(const Value& object, ObjectReading& reading);
void read_resource_slice(const Value& object, ObjectReading& reading);
void read_resource_claim(const Value& object, ObjectReading& reading);
void read_claim_template(const Value& object, ObjectReading& reading);
void read_device_taint_rule(const Value& object, ObjectReading& reading);

// The autoscalers: the readers in import/cloud/.
void read_node_class(const Value& object, ObjectReading& reading);
void read_karpenter_pool(const Value& object, ObjectReading& reading);
[[nodiscard]] JobScope scope_of_node_overlay(const Value& object);
void read_expander_priorities(const Value& config_map, ObjectReading& reading);

// The entry of a kind that muster knows and does not model, or null.
[[nodiscard]] const KindReader* find_unmodelled_kind(const ObjectName& name);

// Reads the object with the reader for its kind, if there is one.
void read_by_kind(const Value& object, ObjectReading& reading);

}  // namespace muster
