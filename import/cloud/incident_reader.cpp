#include "import/cloud/incident_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "document/csv/csv_table.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"
#include "models/job/trace.hpp"

namespace muster {
namespace {

const std::vector<std::string> kIncidentNodeColumns = {"node", "node_id",  "node_name",
                                                       "host", "hostname", "server"};
const std::vector<std::string> kIncidentStartColumns = {"start", "start_time", "failed_at",
                                                        "failed", "down_at"};
const std::vector<std::string> kIncidentEndColumns = {"end", "end_time", "repaired_at", "repaired",
                                                      "up_at"};

// A longer repair is a slip of the pen, and would stretch the whole log.
constexpr Millis kLongestRepair = 730 * kDay;

// True for the start of a fault.
constexpr auto kFaultEvents =
    std::to_array<std::pair<std::string_view, bool>>({{"fault_start", true}, {"fault_end", false}});

bool is_json_list(const TraceFile& file) { return trimmed(file.text).starts_with('['); }

NamedColumns incident_columns(const TraceFile& file) {
  std::vector<std::string> names = kIncidentNodeColumns;
  append_to(names, kIncidentStartColumns);
  append_to(names, kIncidentEndColumns);
  return {file.text, file.origin, names};
}

class IncidentLogReader {
 public:
  void read_table(const TraceFile& file) {
    const NamedColumns table = incident_columns(file);
    const std::string node = table.require(kIncidentNodeColumns);
    const std::string start = table.require(kIncidentStartColumns);
    const std::string end = table.require(kIncidentEndColumns);
    table.each_row([&](const CsvRow& row) {
      const CsvCell name = table.cell(row, node);
      if (name.blank()) name.refuse("which names no node", "give each incident its node");
      if (name.text.find_first_of("[,") != std::string_view::npos)
        name.refuse("which names several nodes", "give each node a row of its own");
      Incident& incident = incidents_.emplace_back(
          Incident{std::string(name.text), time_in(table.cell(row, start))});
      const CsvCell back = table.cell(row, end);
      if (!back.blank()) incident.end = time_in(back);
      if (incident.end < incident.start)
        back.refuse("which is before the start", "correct it, or leave it empty if still down");
      if (incident.end == incident.start && back.is_date() &&
          back.text.find(':') == std::string_view::npos)
        back.refuse("which is the day of the start, so the repair has no length",
                    "add the times of day");
      if (incident.end != kNever && incident.end - incident.start > kLongestRepair)
        back.refuse("which is over two years after the start", "check the year, and the unit");
    });
  }

  // The faults of one node may overlap, and then it does not matter which end goes with which.
  void read_events(const TraceFile& file) {
    may_be_serial_ = false;
    for (const Value& document : parse_json(file.text, file.origin)) {
      std::vector<std::pair<Millis, const Value*>> events;
      for (const Value& event : document.list())
        events.emplace_back(days_in(event.require("event_time")), &event);
      std::ranges::stable_sort(events, {}, [](const auto& each) { return each.first; });
      for (const auto& [time, event] : events) add_event(*event, time);
    }
  }

  std::vector<Incident> finish(const Origin& origin) && {
    if (incidents_.empty())
      throw InputError(origin, "the log has no incident", "record for longer");
    if (may_be_serial_) {
      throw InputError(origin, "its times could be seconds or a spreadsheet's dates",
                       "write them like 2026-03-02 09:00:00, or with a unit");
    }
    const Millis first = std::ranges::min(incidents_, {}, &Incident::start).start;
    const Millis zero = dated_.contains(true) || first > kEarliestUnixTime ? first : 0;
    for (Incident& incident : incidents_) {
      incident.start -= zero;
      if (incident.end != kNever) incident.end -= zero;
      if ((incident.end == kNever ? incident.start : incident.end) > kLongestDuration)
        throw InputError(origin, "the log is over a century long", "check the unit of its times");
    }
    return std::move(incidents_);
  }

 private:
  static Millis days_in(const Value& value) {
    const double time = as_number(value) * kDay;
    if (time > kLongestDuration) value.refuse("which is over a century", "give it in days");
    return std::llround(time);
  }

  void add_event(const Value& event, Millis time) {
    const std::string node = as_name(event.require("node_id"));
    std::deque<std::size_t>& open = open_[node];
    if (as_choice(event.require("event_type"), kFaultEvents)) {
      open.push_back(incidents_.size());
      incidents_.push_back({node, time});
      return;
    }
    if (open.empty() || incidents_[open.front()].start > time)
      event["event_type"].refuse("but the node has no fault by then", "add its fault_start");
    incidents_[open.front()].end = time;
    open.pop_front();
  }

  Millis time_in(const CsvCell& cell) {
    if (glob_matches("20[0-9][0-9][01][0-9][0-3][0-9]", std::string(cell.text)) &&
        incidents_.empty())
      cell.refuse("which could be a date or seconds", "write it like 2026-03-02, or with a unit");
    const Millis time = cell.instant(kSecond);
    if (time < 0) cell.refuse("which is negative", "count from 0");
    dated_.insert(cell.is_date());
    if (dated_.size() > 1)
      cell.refuse("but the log mixes dates and numbers", "write all its times in one way");
    may_be_serial_ &= may_be_serial_date(time) && !parse_duration(cell.text);
    return time;
  }

  std::vector<Incident> incidents_;
  // For each node, the incidents whose end has yet to be read.
  std::map<std::string, std::deque<std::size_t>> open_;
  std::set<bool> dated_;
  bool may_be_serial_ = true;
};

}  // namespace

bool is_incident_log(const TraceFile& file) {
  if (is_json_list(file)) return file.text.find("\"fault_start\"") != std::string::npos;
  if (trimmed(file.text).starts_with('{')) return false;
  const NamedColumns table = incident_columns(file);
  const auto has = [&](const std::string& name) { return table.has(name); };
  return std::ranges::any_of(kIncidentNodeColumns, has) &&
         std::ranges::any_of(kIncidentStartColumns, has) &&
         std::ranges::any_of(kIncidentEndColumns, has);
}

std::vector<Incident> read_incidents(const TraceFiles& files) {
  IncidentLogReader reader;
  files.each([&](const TraceFile& file) {
    if (is_json_list(file)) {
      reader.read_events(file);
    } else {
      reader.read_table(file);
    }
  });
  return std::move(reader).finish(files.first().origin);
}

}  // namespace muster
