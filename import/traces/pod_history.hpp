#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "import/dumps/job_times.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {

// What is recorded of one pod, by Prometheus or in its own status.
struct PodRecord {
  Origin origin;
  std::string name_space;
  std::string name;
  std::string owner_kind;
  std::string owner_name;
  ResourceList requests;
  std::string priority_class;
  // The pod's labels and annotations, with the keys as metric_name spells them.
  Labels tags;
  JobTimes times;
};

// The value of the first of `keys` that the pod has as a label or annotation, or an empty one.
[[nodiscard]] std::string tag_of(const PodRecord& pod,
                                 std::initializer_list<std::string_view> keys);

// Whether the pod's owner keeps it running for good.
[[nodiscard]] bool is_service_record(const PodRecord& pod);

// As Prometheus spells a label: "app.kubernetes.io/name" gives "app_kubernetes_io_name".
[[nodiscard]] std::string metric_name(std::string_view label);

// What a trace of pods or objects is grouped by: `namespace`, `kind`, or any label.
[[nodiscard]] std::string group_of(const PodRecord& record, TraceReading& reading);

// Gathers pods into jobs, and adds those to the trace.
void add_pod_history(const std::vector<PodRecord>& pods, TraceReading& reading);

}  // namespace muster
