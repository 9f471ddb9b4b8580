#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "document/csv/cells.hpp"
#include "document/scalars.hpp"
#include "import/traces/trace_format.hpp"

// The Standard Workload Format of the Parallel Workloads Archive, where -1 means unknown.
namespace muster {
namespace {

constexpr std::size_t kFields = 18;
constexpr std::size_t kSubmit = 1;
constexpr std::size_t kWait = 2;
constexpr std::size_t kRuntime = 3;
constexpr std::size_t kCpusGiven = 4;
constexpr std::size_t kCpusAsked = 7;

constexpr auto kGroupings = std::to_array<std::pair<std::string_view, std::size_t>>(
    {{"user", 11}, {"group", 12}, {"program", 13}, {"queue", 14}, {"partition", 15}});

using Fields = std::vector<std::string_view>;

// Nothing if the log knows neither what was asked nor what was given.
std::optional<Quantity> cpus_of(const Fields& fields, const Origin& origin) {
  for (const std::size_t field : {kCpusAsked, kCpusGiven}) {
    if (parse_number(fields[field]).value_or(1) <= 0) continue;
    return CsvCell{"the number of CPUs", fields[field], &origin}.quantity("");
  }
  return std::nullopt;
}

void read_swf_job(const Fields& fields, std::optional<std::size_t> grouping, const Origin& origin,
                  TraceReading& reading) {
  if (fields.size() < kFields) {
    throw InputError(origin,
                     fmt::format("this line has {}, and SWF has {}",
                                 counted(std::ssize(fields), "field"), kFields),
                     "begin a comment with a semicolon, or check the trace's format");
  }
  const auto seconds = [&](const char* name, std::size_t field) {
    return CsvCell{name, fields[field], &origin}.time_span(kSecond);
  };
  Submission job{seconds("the submit time", kSubmit), seconds("the run time", kRuntime)};
  const auto cpus = cpus_of(fields, origin);
  if (job.runtime < 0 || job.time < 0 || !cpus) {
    const std::string& untimed = job.runtime < 0 ? kNoRuntime : kNoSubmitTime;
    ++reading.record_warnings[cpus ? untimed : "skipped for lack of a number of CPUs"];
    return;
  }
  if (const Millis wait = seconds("the wait", kWait); wait >= 0) job.recorded_wait = wait;
  job.job_template = reading.trace.template_of({{{1, {{std::string(kCpuName), *cpus}}}}}, origin);
  reading.trace.add(job, {.group = std::string(grouping ? fields[*grouping] : "")}, origin);
}

std::vector<std::string_view> swf_lines(std::string_view text) {
  return split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n');
}

void read_swf_file(const TraceFile& file, std::optional<std::size_t> grouping,
                   TraceReading& reading) {
  Origin origin = file.origin;
  for (const std::string_view line : swf_lines(file.text)) {
    ++origin.line;
    const std::size_t comment = std::min(line.find(';'), line.size());
    const Fields remark = words(line.substr(comment));
    if (remark.size() == 3 && remark[1] == "UnixStartTime:") {
      const Millis seconds = parse_integer(remark[2]).value_or(0);
      reading.trace.set_date(std::clamp<Millis>(seconds, 0, kLongestDuration / kSecond) * kSecond);
    }
    if (const Fields fields = words(line.substr(0, comment)); !fields.empty())
      read_swf_job(fields, grouping, origin, reading);
  }
}

}  // namespace

void read_swf_trace(TraceReading& reading) {
  std::optional<std::size_t> grouping;
  if (const Value* group = reading.settings.find("groupBy"))
    grouping = as_choice(*group, kGroupings);
  reading.files.each([&](const TraceFile& file) { read_swf_file(file, grouping, reading); });
}

bool is_swf(std::string_view text) {
  for (const std::string_view line : swf_lines(text)) {
    const Fields fields = words(line.substr(0, line.find(';')));
    if (!fields.empty())
      return fields.size() >= kFields && parse_number(fields[0]) && parse_number(fields[kSubmit]);
  }
  return false;
}

}  // namespace muster
