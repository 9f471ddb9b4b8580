#include "import/status/events.hpp"

#include <algorithm>

#include "base/time.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/status/messages.hpp"

namespace muster {
namespace {

using Author = RecordedMessage::Author;

// An Event may come from any program, so a field of another shape counts as absent.
const Value& field_of_event(const Value& map, std::string_view key) {
  static const Value absent;
  return map.is_map() ? map[key] : absent;
}

std::string source_of_event(const Value& event) {
  for (const Value* name : {&field_of_event(event["source"], "component"),
                            &event["reportingComponent"], &event["reportingController"]}) {
    if (!name->text.empty()) return name->text;
  }
  return "an Event";
}

std::optional<Author> author_of_event(const std::string& reason, const std::string& source) {
  if (is_among(reason, "Nominated TriggeredScaleUp NotTriggerScaleUp FailedScaleUp"))
    return Author::kAutoscaler;
  if (reason == "FailedScheduling")
    return source == "karpenter" || source.starts_with("eks-auto-mode") ? Author::kAutoscaler
                                                                        : Author::kScheduler;
  if (is_among(reason, "Unschedulable PodUnschedulable")) return Author::kScheduler;
  if (is_among(reason, "FailedMount FailedAttachVolume FailedCreatePodSandBox"))
    return Author::kKubelet;
  if (reason == "FailedCreate") return Author::kController;
  return std::nullopt;
}

}  // namespace

std::optional<RecordedMessage> message_of_event(const Value& event) {
  RecordedMessage said{.source = source_of_event(event), .reason = event["reason"].text};
  const std::optional<Author> author = author_of_event(said.reason, said.source);
  if (!author || !subject_of_event(event).is_map()) return std::nullopt;
  said.author = *author;
  const std::string& text = event[event.find("note") != nullptr ? "note" : "message"].text;
  said.text =
      *author <= Author::kAutoscaler ? shown_scheduling_message(text) : shown_error_message(text);
  for (const Value* time :
       {&event["lastTimestamp"], &event["deprecatedLastTimestamp"], &event["eventTime"],
        &field_of_event(event["series"], "lastObservedTime"),
        &event["metadata"]["creationTimestamp"]})
    said.time = std::max(said.time, parse_timestamp(time->text).value_or(0));
  return said;
}

const Value& subject_of_event(const Value& event) {
  return event[event.find("regarding") != nullptr ? "regarding" : "involvedObject"];
}

}  // namespace muster
