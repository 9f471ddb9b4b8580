#include "report/explain/verdict_text.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostNamesListed = 8;

// In the order of Verdict::Kind.
constexpr auto kOutcomes =
    std::to_array<std::string_view>({"placed", "fitsNow", "byPreempting", "whenNodesCome",
                                     "whenJobsEnd", "never", "unknown", "notScheduling"});

// In the order of Cause.
constexpr auto kCauses = std::to_array<std::string_view>(
    {"", "quota", "queue", "gang", "taint", "selector", "too-large", "insufficient", "fragmented",
     "neighbours", "topology", "volume", "device", "autoscaler-limit", "nodes-coming",
     "scheduler-missing", "gated", "startup", "submission"});

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

std::string never_sentence(const Verdict& verdict) {
  if (!verdict.others.empty())
    return "never starts, as it waits behind jobs that cannot start: " + some_of(verdict.others);
  switch (verdict.cause.kind) {
    case Cause::kSchedulerMissing:
      return "never gets a node without its scheduler";
    case Cause::kQuota:
    case Cause::kQueue:
    case Cause::kGang:
    case Cause::kAutoscalerLimit:
      return "never gets all its pods, even with every other job gone";
    case Cause::kTopology:
      return "never fits the topology that it requires, even with every other job gone";
    default:
      return "never fits these nodes, even with every other job gone";
  }
}

}  // namespace

std::string_view name_of(Cause cause) { return kCauses.at(static_cast<std::size_t>(cause)); }

std::string some_of(std::vector<std::string> names) {
  const std::size_t count = names.size();
  if (count > kMostNamesListed) {
    names.resize(kMostNamesListed);
    names.push_back(fmt::format("and {} more", count - kMostNamesListed));
  }
  return joined(names, ", ");
}

std::string verdict_sentence(const Verdict& verdict) {
  switch (verdict.kind) {
    case Verdict::Kind::kPlaced:
      if (!verdict.nodes.empty()) return "already placed, on " + some_of(verdict.nodes);
      return verdict.cause.kind == Cause::kNone ? "has no pod to place" : "already placed";
    case Verdict::Kind::kFitsNow:
      return (verdict.after_departures ? "fits as soon as pods that are leaving have gone, on "
                                       : "fits now, on ") +
             some_of(verdict.nodes);
    case Verdict::Kind::kWhenNodesCome:
      return verdict.launches.empty() ? "fits when the nodes that are on their way are ready"
                                      : "fits when the autoscaler has added nodes";
    case Verdict::Kind::kByPreempting:
      return "fits by preempting " + some_of(verdict.others);
    case Verdict::Kind::kWhenJobsEnd:
      return verdict.others.empty() ? "fits when other jobs end"
                                    : "fits when these end: " + some_of(verdict.others);
    case Verdict::Kind::kUnknown:
      return "cannot be judged: " + verdict.doubt;
    case Verdict::Kind::kNotScheduling:
      return "does not wait for a scheduler";
    case Verdict::Kind::kNeverFits:
      break;
  }
  return never_sentence(verdict);
}

std::vector<std::pair<std::string, std::string>> findings_of(const Verdict& verdict) {
  std::vector<std::pair<std::string, std::string>> lines;
  if (!verdict.cause.text.empty()) lines.emplace_back("Cause", verdict.cause.text);
  for (const std::string& said : verdict.recorded) lines.emplace_back("Recorded", said);
  if (!verdict.disagreement.empty()) lines.emplace_back("Disagreement", verdict.disagreement);
  return lines;
}

Json verdict_json(const Verdict& verdict) {
  std::vector<std::string> parts = {verdict_sentence(verdict), verdict.cause.text,
                                    verdict.disagreement};
  std::erase(parts, "");
  return {{"outcome", kOutcomes.at(static_cast<std::size_t>(verdict.kind))},
          {"cause", text_or_null(name_of(verdict.cause.kind))},
          {"message", joined(parts, "; ")},
          {"recorded", text_or_null(joined(verdict.recorded, "\n"))},
          {"disagreement", text_or_null(verdict.disagreement)}};
}

}  // namespace muster
