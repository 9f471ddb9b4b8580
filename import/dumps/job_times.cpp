#include "import/dumps/job_times.hpp"

#include <algorithm>
#include <string_view>

#include "document/scalars.hpp"
#include "import/workloads/framework.hpp"

namespace muster {
namespace {

// When each condition first came about, as "Complete" or "not Suspended".
Value first_transitions(const Value& status) {
  Value times{.kind = Value::Kind::kMap};
  for (const Value& condition : status["conditions"].list()) {
    // A condition without a type records a phase that the job has been through.
    const bool is_phase = condition.find("type") == nullptr;
    const bool holds = is_phase || lower_case(as_text(condition["status"])) == "true";
    times.items.emplace_back(condition["lastTransitionTime"]).key =
        (holds ? "" : "not ") + as_text(condition[is_phase ? "status" : "type"]);
  }
  return times;
}

std::optional<Millis> first_time_in(const Value& map, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const auto time = time_in(map, key)) return time;
  }
  return std::nullopt;
}

// The time in the usual field of a status, or else in a framework's field for it.
std::optional<Millis> status_time(const Value& status, std::string_view usual,
                                  std::string_view JobStatusRules::* field) {
  std::optional<Millis> time = time_in(status, usual);
  for (const Framework* framework : frameworks()) {
    const std::string_view key = framework->status.*field;
    if (!time && !key.empty()) time = time_in(status, key);
  }
  return time;
}

std::optional<Millis> end_of_pod(const Value& status, const Value& transitions) {
  if (status["phase"].text != "Succeeded" && status["phase"].text != "Failed") return std::nullopt;
  std::optional<Millis> end;
  for (const Value& container : status["containerStatuses"].list())
    end = std::max(end, time_in(container["state"]["terminated"], "finishedAt"));
  return end ? end : time_in(transitions, "not Ready");
}

}  // namespace

std::optional<Millis> time_in(const Value& map, std::string_view key) {
  // Go writes a time that was never set as the year 1.
  const std::string text = as_text(map[key]);
  if (text.empty() || text.starts_with("0001-")) return std::nullopt;
  return as_timestamp(map[key]);
}

JobTimes times_of_object(const Value& object) {
  const Value& status = object["status"];
  const Value transitions = first_transitions(status);
  JobTimes times{.created = time_in(object["metadata"], "creationTimestamp")};
  if (object["kind"].text == "Pod") {
    times.started = time_in(transitions, "PodScheduled");
    if (!times.started) times.started = time_in(status, "startTime");
    times.ended = end_of_pod(status, transitions);
    times.shows_wait = true;
    return times;
  }
  // Some operators turn Running to false at the end, and leave its time as it was.
  times.started = first_time_in(transitions, {"Running", "not Running", "not Suspended"});
  bool lists_every_phase = false;
  for (const Framework* framework : frameworks()) {
    const JobStatusRules& rules = framework->status;
    if (!times.started && rules.running_since != nullptr)
      times.started = rules.running_since(status);
    lists_every_phase |= rules.lists_every_phase != nullptr && rules.lists_every_phase(status);
  }
  times.shows_wait = times.started.has_value();
  if (!times.started && !lists_every_phase)
    times.started = status_time(status, "startTime", &JobStatusRules::start_field);
  times.ended = status_time(status, "completionTime", &JobStatusRules::end_field);
  if (!times.ended) {
    times.ended = first_time_in(
        transitions, {"Complete", "Completed", "Succeeded", "Failed", "Aborted", "Terminated"});
  }
  for (const Framework* framework : frameworks()) {
    if (!times.started && framework->status.infer_times != nullptr)
      framework->status.infer_times(status, times);
  }
  return times;
}

}  // namespace muster
