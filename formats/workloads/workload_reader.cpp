#include "formats/workloads/workload_reader.hpp"

#include <algorithm>
#include <array>

#include "formats/scalars.hpp"
#include "formats/scenario/edit_reader.hpp"
#include "formats/scenario/timing_reader.hpp"
#include "formats/traces/trace_reader.hpp"
#include "formats/workloads/kinds.hpp"

namespace muster {
namespace {

// NOLINTNEXTLINE(performance-unnecessary-value-param): every kind's reader has this signature.
std::vector<Workload> read_replay(const Value& trace, Workload base, Notes& notes) {
  return trace_workloads(read_trace(trace, notes), base);
}

// A null reader marks a key that the format reserves for a kind that is not modelled.
constexpr auto kKinds = std::to_array<std::pair<std::string_view, decltype(&read_gang)>>({
    {"gang", read_gang},
    {"spark", read_spark},
    {"trace", read_replay},
    {"batch", nullptr},
    {"flyte", nullptr},
    {"manifest", nullptr},
    {"tron", nullptr},
    {"workflow", nullptr},
});

std::vector<Workload> read_workload(const Value& value, Millis epoch, Notes& notes) {
  std::vector<std::string> keys = with_policy_keys(keys_of(kKinds));
  keys.insert(keys.end(), {"name", "namespace", "labels", "annotations", "priorityClassName",
                           "arrivals", "start", "count"});
  value.allow_only(keys);
  Workload base{.name = as_name(value.require("name")),
                .origin = value.origin,
                .labels = as_labels(value["labels"]),
                .annotations = as_labels(value["annotations"]),
                .arrivals = read_arrivals(value, epoch),
                .policy = read_policy(value)};
  read_if_given(value, "namespace", base.name_space, as_name);

  const Value& kind = value.one_of(keys_of(kKinds));
  const auto read =
      std::ranges::find(kKinds, kind.key, &decltype(kKinds)::value_type::first)->second;
  if (read == nullptr) {
    throw InputError(kind.origin, kind.key + " workloads are not modelled",
                     "use gang, spark or trace");
  }
  if (const Value* arrivals = value.find("arrivals"); arrivals != nullptr && kind.key == "trace") {
    arrivals->refuse("but a trace has its own", "remove it");
  }
  std::vector<Workload> workloads = read(kind, std::move(base), notes);
  for (Workload& workload : workloads) hand_down_to_pods(workload);
  const auto* listed = std::get_if<Submissions>(&workloads.front().arrivals.pattern);
  if (listed != nullptr && workloads.front().arrivals.count > std::ssize(*listed)) {
    notes.warn(value["count"].origin, "count only caps the arrivals, and there are fewer");
  }
  return workloads;
}

}  // namespace

std::set<const Value*> read_workloads(const Value& document, std::span<const Value> /*objects*/,
                                      Millis epoch, Scenario& scenario) {
  for (const Value& entry : document["workloads"].list()) {
    for (Workload& workload : read_workload(entry, epoch, scenario.notes))
      scenario.workloads.push_back(std::move(workload));
  }
  return {};
}

}  // namespace muster
