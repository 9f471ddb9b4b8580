#include "import/traces/pod_history.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <span>
#include <tuple>

#include "document/scalars.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework.hpp"

namespace muster {
namespace {

using Pods = std::vector<const PodRecord*>;

bool any_framework_says(bool (*PodRecognitionRules::*rule)(const PodRecord&),
                        const PodRecord& pod) {
  return std::ranges::any_of(frameworks(), [&](const Framework* each) {
    return each->pods.*rule != nullptr && (each->pods.*rule)(pod);
  });
}

// The group that a label or annotation puts the pod in, or an empty name.
std::string labelled_group_of(const PodRecord& pod) {
  std::vector<std::string_view> keys;
  // A gang scheduler's group counts before an admitter's, which can hold several gangs.
  for (const bool of_admitters : {false, true}) {
    for (const SchedulerPlugin* plugin : scheduler_plugins()) {
      const std::string_view key = plugin->answers.reader.inputs.group_key;
      if (!key.empty() && plugin->traits.is_admitter() == of_admitters) keys.push_back(key);
    }
  }
  keys.emplace_back("jobset.sigs.k8s.io/jobset-name");
  for (const Framework* framework : frameworks()) {
    if (!framework->pods.gang_label.empty()) keys.push_back(framework->pods.gang_label);
  }
  const auto key = std::ranges::find_if(
      keys, [&](std::string_view each) { return pod.tags.contains(metric_name(each)); });
  return key == keys.end() ? "" : tag_of(pod, {*key});
}

// The queue that a label or annotation puts the pod in, or an empty name.
std::string labelled_queue_of(const PodRecord& pod) {
  for (const SchedulerReader& reader : scheduler_readers()) {
    for (const std::string_view key : reader.inputs.history_queue_keys) {
      if (pod.tags.contains(metric_name(key))) return tag_of(pod, {key});
    }
  }
  return "";
}

// A name that all the pods of one job share, and no other pod has.
std::string gang_name_of(const PodRecord& pod) {
  // A driver owns its executors.
  if (pod.owner_kind == "Pod") return "Pod/" + pod.owner_name;
  if (any_framework_says(&PodRecognitionRules::is_driver, pod)) return "Pod/" + pod.name;
  if (const std::string group = labelled_group_of(pod); !group.empty()) return "group/" + group;
  // The pods of any operator's SomethingJob are taken for a gang, but not those of a batch Job.
  const bool is_gang = (pod.owner_kind != "Job" && pod.owner_kind.ends_with("Job")) ||
                       any_framework_says(&PodRecognitionRules::is_owned_by_gang, pod);
  return is_gang ? pod.owner_kind + "/" + pod.owner_name : "Pod/" + pod.name;
}

std::vector<TraceShape::Pods> parts_by_size(std::span<const PodRecord* const> pods) {
  std::map<ResourceList, int> sizes;
  for (const PodRecord* pod : pods) ++sizes[pod->requests];
  std::vector<TraceShape::Pods> parts;
  parts.reserve(sizes.size());
  for (const auto& [requests, replicas] : sizes) parts.push_back({replicas, requests});
  return parts;
}

class PodHistoryBuilder {
 public:
  explicit PodHistoryBuilder(TraceReading& reading) : reading_(&reading) {}

  // `pods` are in order of creation.
  void add_runs(const Pods& pods) {
    const auto is_executor = [](const PodRecord* pod) { return pod->owner_kind == "Pod"; };
    // A name is used again by a later run, or by a job's next attempt.
    for (auto first = pods.begin(); first != pods.end();) {
      const bool has_driver =
          !is_executor(*first) && first + 1 != pods.end() && is_executor(first[1]);
      Millis end = *(*first)->times.ended;
      auto next = first + 1;
      for (; next != pods.end() && (has_driver ? is_executor(*next) : (*next)->times.created < end);
           ++next)
        end = std::min(end, *(*next)->times.ended);
      if (has_driver) {
        add_driver_job(**first, {first + 1, next});
      } else {
        add_gang({first, next});
      }
      first = next;
    }
  }

 private:
  // A gang runs from when its last pod is scheduled until its last pod has ended.
  void add_gang(std::span<const PodRecord* const> pods) {
    Millis start = 0;
    Millis end = 0;
    for (const PodRecord* pod : pods) {
      start = std::max(start, *pod->times.started);
      end = std::max(end, *pod->times.ended);
    }
    add(*pods.front(), parts_by_size(pods), start, end);
  }

  // Executors come and go, so the job gets as many as it had on average.
  void add_driver_job(const PodRecord& driver, std::span<const PodRecord* const> executors) {
    Millis start = kNever;
    Millis end = 0;
    double busy = 0;
    for (const PodRecord* pod : executors) {
      start = std::min(start, *pod->times.started);
      end = std::max(end, *pod->times.ended);
      busy += static_cast<double>(*pod->times.runtime());
    }
    const auto mean =
        static_cast<int>(std::lround(busy / static_cast<double>(std::max<Millis>(1, end - start))));
    add(driver,
        {{1, driver.requests, "driver"},
         {std::max(1, mean), executors.front()->requests, "executor"}},
        start, end);
  }

  void add(const PodRecord& first, std::vector<TraceShape::Pods> parts, Millis start, Millis end) {
    Trace& trace = reading_->trace;
    Submission job{
        .time = *first.times.created,
        .runtime = end - start,
        .job_template = trace.template_of({std::move(parts), first.priority_class}, first.origin)};
    if (first.times.shows_wait && start >= job.time) job.recorded_wait = start - job.time;
    const std::string queue = labelled_queue_of(first);
    trace.add(job, {group_of(first, *reading_), queue, first.name_space}, first.origin);
  }

  TraceReading* reading_;
};

}  // namespace

std::string tag_of(const PodRecord& pod, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto found = pod.tags.find(metric_name(key)); found != pod.tags.end())
      return found->second;
  }
  return "";
}

bool is_service_record(const PodRecord& pod) {
  return std::ranges::count(
             std::array{"DaemonSet", "ReplicaSet", "StatefulSet", "Node", "ReplicationController"},
             pod.owner_kind) > 0;
}

std::string metric_name(std::string_view label) {
  std::string name(label);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

std::string group_of(const PodRecord& record, TraceReading& reading) {
  const std::string key = as_text(reading.settings["groupBy"]);
  if (key == "namespace") return record.name_space;
  if (key == "kind") return lower_case(record.owner_kind);
  std::string value = tag_of(record, {key});
  if (value.empty() && !key.empty())
    ++reading.record_warnings["in the group none, for lack of the label " + in_quotes(key)];
  return value;
}

void add_pod_history(const std::vector<PodRecord>& pods, TraceReading& reading) {
  std::map<std::pair<std::string, std::string>, Pods> families;
  for (const PodRecord& pod : pods) {
    if (is_service_record(pod)) {
      ++reading.record_warnings["skipped as part of a Deployment, StatefulSet or DaemonSet"];
    } else if (!pod.times.created || !pod.times.runtime()) {
      ++reading.record_warnings[!pod.times.created ? kNoSubmitTime : kNoRuntime];
    } else {
      if (pod.requests.empty())
        ++reading.record_warnings["no requests are recorded, so it takes no room"];
      families[{pod.name_space, gang_name_of(pod)}].push_back(&pod);
    }
  }
  PodHistoryBuilder gatherer(reading);
  for (auto& [name, family] : families) {
    std::ranges::stable_sort(family, {}, [](const PodRecord* pod) {
      return std::tuple(pod->times.created, pod->owner_kind == "Pod");
    });
    gatherer.add_runs(family);
  }
}

}  // namespace muster
