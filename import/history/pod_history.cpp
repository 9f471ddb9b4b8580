#include "import/history/pod_history.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "import/history/job_names.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"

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
  // In client mode, executors may have no owner.
  if (const std::string id = application_id_of(pod); !id.empty()) return "application/" + id;
  // The pods of any operator's SomethingJob are taken for a gang, but not those of a batch Job.
  const bool is_gang = (pod.owner_kind != "Job" && pod.owner_kind.ends_with("Job")) ||
                       any_framework_says(&PodRecognitionRules::is_owned_by_gang, pod);
  return is_gang ? pod.owner_kind + "/" + pod.owner_name : "Pod/" + pod.name;
}

// A gang's pods are created, and those of a restart deleted, within about this time.
constexpr Millis kTogether = 2 * kMinute;

// The pods that the gang began with. The others were added as it ran, or replaced lost ones.
Pods first_pods_of(std::span<const PodRecord* const> pods) {
  const JobKind* kind = find_job_kind({.kind = pods.front()->owner_kind});
  // A cluster of workers runs without the pods that are still pending, and a gang does not.
  const bool is_elastic = kind != nullptr && kind->is_cluster;
  Millis start = kNever;
  for (const PodRecord* pod : pods) start = std::min(start, *pod->times.started);
  Pods first;
  for (const PodRecord* pod : pods) {
    const JobTimes& times = pod->times;
    if ((is_elastic ? times.started : times.created) > start + kTogether) continue;
    first.push_back(pod);
    start = std::max(start, *times.started);
  }
  return first;
}

// Adds so many pods, and one with a share of the requests for a fraction. A device cannot be
// shared, so such pods are rounded.
void add_mean_pods(const ResourceList& requests, double pods,
                   std::vector<TraceShape::Pods>& parts) {
  constexpr double kNegligible = 0.05;
  const auto whole = static_cast<int>(pods + (has_device(requests) ? 0.5 : kNegligible));
  if (whole > 0) parts.push_back({whole, requests});
  if (has_device(requests) || pods - whole < kNegligible) return;
  ResourceList share;
  for (const auto& [resource, amount] : requests) {
    const auto thousandths = static_cast<double>(amount.in_thousandths()) * (pods - whole);
    share[resource] = resource == kCpuName ? Quantity::thousandths(std::llround(thousandths))
                                           : Quantity::whole(std::llround(thousandths / 1000));
  }
  parts.push_back({1, std::move(share)});
}

class PodHistoryBuilder {
 public:
  PodHistoryBuilder(HistoryRecord::Source source, HistoryRecords& records)
      : source_(source), records_(&records) {}

  // `pods` are in order of creation.
  void add_runs(const Pods& pods) {
    const auto is_executor = [](const PodRecord* pod) { return pod->owner_kind == "Pod"; };
    // A name is used again by a later run, or by a job's next attempt.
    for (auto first = pods.begin(); first != pods.end();) {
      const bool has_driver =
          !is_executor(*first) && first + 1 != pods.end() && is_executor(first[1]);
      Millis first_end = *(*first)->times.ended;
      Millis last_end = first_end;
      auto next = first + 1;
      for (; next != pods.end(); ++next) {
        const JobTimes& times = (*next)->times;
        const bool has_ended = times.created >= std::max(first_end, last_end - kTogether);
        if (has_driver ? !is_executor(*next) : has_ended) break;
        first_end = std::min(first_end, *times.ended);
        last_end = std::max(last_end, *times.ended);
      }
      if (has_driver) {
        add_driver_job(**first, {first + 1, next});
      } else {
        add_gang({first, next});
      }
      first = next;
    }
  }

 private:
  // A gang runs from when the last of its first pods is scheduled until its last pod has ended. If
  // pods came later, it gets as many as it had on average.
  void add_gang(std::span<const PodRecord* const> pods) {
    const Pods first = first_pods_of(pods);
    Millis start = 0;
    Millis end = 0;
    for (const PodRecord* pod : first) start = std::max(start, *pod->times.started);
    for (const PodRecord* pod : pods) end = std::max(end, *pod->times.ended);
    std::map<ResourceList, double> sizes;
    for (const PodRecord* pod : pods) {
      const Millis ran =
          std::max<Millis>(0, *pod->times.ended - std::max(start, *pod->times.started));
      sizes[pod->requests] += first.size() == pods.size() || end == start
                                  ? 1
                                  : static_cast<double>(ran) / static_cast<double>(end - start);
    }
    std::vector<TraceShape::Pods> parts;
    for (const auto& [requests, mean] : sizes) add_mean_pods(requests, mean, parts);
    if (parts.empty()) parts.push_back({1, pods.front()->requests});
    add(*pods.front(), std::move(parts), start, end);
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
    HistoryRecord& job =
        records_->emplace_back(HistoryRecord{.source = source_,
                                             .head = first,
                                             .kind = first.owner_kind,
                                             .application_id = application_id_of(first),
                                             .queue = labelled_queue_of(first),
                                             .shape = {std::move(parts), first.priority_class}});
    JobTimes& times = job.head.times;
    times = {times.created, start, end, times.shows_wait && start >= times.created};
  }

  HistoryRecord::Source source_;
  HistoryRecords* records_;
};

}  // namespace

void add_pod_history(const std::vector<PodRecord>& pods, HistoryRecord::Source source,
                     TraceReading& reading) {
  std::map<std::pair<std::string, std::string>, Pods> families;
  for (const PodRecord& pod : pods) {
    if (is_service_record(pod)) {
      reading.pass_over("skipped as part of a Deployment, StatefulSet or DaemonSet");
    } else if (!pod.times.created || !pod.times.runtime()) {
      reading.pass_over(!pod.times.created ? kNoSubmitTime : kNoRuntime);
    } else {
      if (pod.requests.empty())
        ++reading.record_warnings["no requests are recorded, so it takes no room"];
      families[{pod.name_space, gang_name_of(pod)}].push_back(&pod);
    }
  }
  PodHistoryBuilder gatherer(source, reading.records);
  for (auto& [name, family] : families) {
    std::ranges::stable_sort(family, {}, [](const PodRecord* pod) {
      return std::tuple(pod->times.created, pod->owner_kind == "Pod");
    });
    gatherer.add_runs(family);
  }
}

}  // namespace muster
