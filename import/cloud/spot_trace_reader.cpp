#include "import/cloud/spot_trace_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "document/csv/csv_table.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"
#include "models/job/trace.hpp"

namespace muster {
namespace {

const std::vector<std::string> kTimeColumns = {"time", "timestamp"};
const std::vector<std::string> kLifetimeColumns = {"lifetime", "lifetime_s"};

// The words for how a node ended. True means that it was not reclaimed.
constexpr auto kEndings = std::to_array<std::pair<std::string_view, bool>>({
    {"preempted", false},
    {"interrupted", false},
    {"reclaimed", false},
    {"evicted", false},
    {"stop", true},
    {"stopped", true},
    {"running", true},
});

void read_skypilot(std::string_view text, SpotTrace& trace) {
  for (const Value& document : parse_json(text, trace.file)) {
    if (trace.length > 0) document.refuse("but a file holds one zone", "split it");
    const Value& gap = document.require("metadata").require("gap_seconds");
    if (as_number(gap) < 1 || as_number(gap) > to_seconds(kDay))
      gap.refuse("which is not between a second and a day", "give the time between samples");
    trace.gap = std::llround(as_number(gap) * kSecond);
    for (const Value& sample : document.require("data").list()) {
      const int nodes = as_integer(sample, 0, limits::kNodes);
      if (trace.steps.empty() || trace.steps.back().capacity != nodes)
        trace.steps.push_back({.time = trace.length, .capacity = nodes});
      trace.length += trace.gap;
    }
  }
}

struct FleetEvent {
  Millis time = 0;
  bool adds = false;
  std::string node;
  Origin origin;
};

std::vector<FleetEvent> read_fleet_events(std::string_view text, const Origin& file) {
  std::vector<FleetEvent> events;
  read_bare_csv(text, file, [&](const CsvRow& row) {
    const std::string event = row.cells.size() < 3 ? "" : lower_case(row.cells[1]);
    const bool is_known = event == "add" || event == "remove";
    // A title or a header.
    if (!is_known && events.empty() && row.cells[0].find_first_of("0123456789") != 0) return;
    if (event.empty()) {
      throw InputError(row.origin, "this is no row of a Bamboo trace",
                       "write milliseconds, add or remove, and a node's name");
    }
    if (!is_known) row.cell(1, "the event").refuse("which is not known", "use add or remove");
    const Millis time = row.cell(0, "the time").time_span(1);
    if (time < 0) row.cell(0, "the time").refuse("which is negative", "count from 0");
    events.push_back({time, event == "add", std::string(row.cells[2]), row.origin});
  });
  std::ranges::stable_sort(events, {}, &FleetEvent::time);
  return events;
}

// A removal and an addition at one time stay two steps, as each is of a different node.
void read_bamboo(std::string_view text, SpotTrace& trace) {
  std::set<std::string> fleet;
  bool was_adding = true;
  for (const auto& [time, adds, node, origin] : read_fleet_events(text, trace.file)) {
    if (adds ? !fleet.insert(node).second : fleet.erase(node) == 0) {
      CsvCell{"the node", node, &origin}.refuse(
          adds ? "which is there already" : "which is not there", "check the rows before it");
    }
    if (trace.steps.empty()) trace.steps.push_back({.time = 0, .capacity = 0});
    if (time > trace.steps.back().time || adds != was_adding) trace.steps.push_back({.time = time});
    trace.steps.back().capacity = static_cast<int>(fleet.size());
    was_adding = adds;
    trace.length = time + trace.gap;
  }
}

void read_interruptions(std::string_view text, SpotTrace& trace) {
  const NamedColumns table(text, trace.file, {"time", "timestamp", "capacity", "lost"});
  const std::string time = table.require(kTimeColumns);
  std::set<bool> dated;
  bool serial = true;
  table.each_row([&](const CsvRow& row) {
    const CsvCell when = table.cell(row, time);
    MarketStep& step = trace.steps.emplace_back(MarketStep{.time = when.instant(kSecond)});
    dated.insert(when.is_date());
    serial &= may_be_serial_date(step.time) && !parse_duration(when.text);
    if (step.time < 0) when.refuse("which is negative", "count from 0");
    if (dated.size() > 1)
      when.refuse("but the column mixes dates and numbers", "write all of it in one way");
    if (table.has("capacity"))
      step.capacity = table.cell(row, "capacity").whole_number(limits::kNodes);
    step.taken = table.has("capacity") ? 0 : 1;
    if (table.has("lost")) step.taken = table.cell(row, "lost").whole_number(limits::kNodes);
  });
  if (trace.steps.empty()) return;
  if (serial) {
    throw InputError(trace.file, "its times could be seconds or a spreadsheet's dates",
                     "write them like 2026-03-02 09:00:00, or with a unit");
  }

  std::ranges::stable_sort(trace.steps, {}, &MarketStep::time);
  const MarketStep first = trace.steps.front();
  if (dated.contains(true) || first.time > kEarliestUnixTime) {
    for (MarketStep& step : trace.steps) step.time -= first.time;
  }
  trace.steps.insert(trace.steps.begin(), MarketStep{.time = 0, .capacity = first.capacity});
  trace.length = trace.steps.back().time + trace.gap;
}

constexpr auto kSpotFormats = std::to_array<std::pair<std::string_view, decltype(&read_bamboo)>>({
    {"skypilot", read_skypilot},
    {"bamboo", read_bamboo},
    {"csv", read_interruptions},
});

bool is_censored(const CsvCell& ending) {
  for (const auto& [word, censored] : kEndings) {
    if (word == lower_case(ending.text)) return censored;
  }
  ending.refuse("which is not known", "use one of " + joined(keys_of(kEndings), ", "));
}

}  // namespace

SpotTrace read_spot_trace(std::string_view text, const Origin& file, const Value& format) {
  SpotTrace trace{.file = file};
  as_choice(format, kSpotFormats)(text, trace);
  if (trace.steps.empty()) throw InputError(file, "the trace is empty", "check its format");
  if (trace.length > kLongestDuration)
    throw InputError(file, "the trace is over a century long", "check the unit of its times");
  return trace;
}

std::vector<ObservedLife> read_lifetimes(std::string_view text, const Origin& file) {
  const NamedColumns table(text, file, {"lifetime", "lifetime_s", "ended_by"});
  const std::string lifetime = table.require(kLifetimeColumns);
  const std::string ending = table.require({"ended_by"});
  std::vector<ObservedLife> lives;
  table.each_row([&](const CsvRow& row) {
    const CsvCell cell = table.cell(row, lifetime);
    const Millis length = cell.time_span(kSecond);
    if (length < 0 || length > kLongestDuration)
      cell.refuse("which is no lifetime", "give it in seconds, or as a duration such as 20m");
    lives.push_back({std::max<Millis>(1, length), is_censored(table.cell(row, ending))});
  });
  return lives;
}

std::string spot_format_of(std::string_view text, const Origin& file) {
  if (trimmed(text).starts_with('{')) return "skypilot";
  const auto has_one_of = [&](const std::vector<std::string>& names) {
    const NamedColumns table(text, file, names);
    return std::ranges::any_of(names, [&](const std::string& name) { return table.has(name); });
  };
  if (has_one_of(kLifetimeColumns)) return std::string(kLifetimesFormat);
  if (has_one_of(kTimeColumns)) return "csv";
  if (has_one_of({"add"})) return "bamboo";
  throw InputError(file, "this is no SkyPilot or Bamboo trace, and has no column time or lifetime",
                   "name one so in its header; a log of incidents has the columns node, start and "
                   "end; for a table of jobs, give --set columns.submit=HEADER "
                   "--set columns.runtime=HEADER");
}

}  // namespace muster
