#include "import/dumps/job_times.hpp"

#include <algorithm>
#include <map>

#include "document/scalars.hpp"

namespace muster {
namespace {

std::optional<Millis> time_in(const Value& map, std::string_view key) {
  // Go writes a time that was never set as the year 1.
  const std::string text = as_text(map[key]);
  if (text.empty() || text.starts_with("0001-")) return std::nullopt;
  return as_timestamp(map[key]);
}

// When each condition first came about, as "Complete" or "not Suspended".
Value first_transitions(const Value& status) {
  Value times{.kind = Value::Kind::kMap};
  for (const Value& condition : status["conditions"].list()) {
    // A Volcano Job's are the phases that it has been through.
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

std::optional<Millis> end_of_pod(const Value& status, const Value& transitions) {
  if (status["phase"].text != "Succeeded" && status["phase"].text != "Failed") return std::nullopt;
  std::optional<Millis> end;
  for (const Value& container : status["containerStatuses"].list())
    end = std::max(end, time_in(container["state"]["terminated"], "finishedAt"));
  return end ? end : time_in(transitions, "not Ready");
}

}  // namespace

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
  // Kubeflow's operators turn Running to false at the end, and leave its time as it was.
  times.started = first_time_in(transitions, {"Running", "not Running", "not Suspended"});
  if (!times.started) times.started = time_in(status["rayJobInfo"], "startTime");
  times.shows_wait = times.started.has_value();
  // A Volcano Job that has conditions, and no Running among them, never ran.
  const bool is_volcanos = status["state"].is_map();
  const bool lists_every_phase = is_volcanos && !transitions.items.empty();
  if (!times.started && !lists_every_phase)
    times.started = first_time_in(status, {"startTime", "lastSubmissionAttemptTime"});
  times.ended = first_time_in(status, {"completionTime", "terminationTime", "endTime"});
  if (!times.ended) {
    times.ended = first_time_in(
        transitions, {"Complete", "Completed", "Succeeded", "Failed", "Aborted", "Terminated"});
  }
  if (!times.started && transitions.items.empty() && is_volcanos) {
    const std::string& phase = status["state"]["phase"].text;
    if (phase == "Completed" || phase == "Failed") {
      times.started = times.created;
      times.ended = time_in(status["state"], "lastTransitionTime");
    }
  }
  return times;
}

}  // namespace muster
