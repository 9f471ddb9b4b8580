#include <fmt/format.h>

#include <array>

#include "formats/scalars.hpp"
#include "formats/traces/cells.hpp"
#include "formats/traces/trace_format.hpp"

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
    return Cell{"the number of CPUs", fields[field], &origin}.quantity("");
  }
  return std::nullopt;
}

}  // namespace

void read_swf_trace(std::string_view text, const Value& settings, Trace& trace,
                    Oddities& oddities) {
  if (const Value* columns = settings.find("columns")) {
    columns->refuse("but SWF has fixed fields", "remove it");
  }
  std::optional<std::size_t> grouping;
  if (const Value* group = settings.find("groupBy")) grouping = as_choice(*group, kGroupings);
  if (trace.split_into.empty()) trace.split_into[std::string(kCpuName)] = Quantity::whole(1);

  Origin origin = trace.file;
  for (const std::string_view line :
       split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
    ++origin.line;
    const Fields fields = words(line.substr(0, line.find(';')));
    if (fields.empty()) continue;
    if (fields.size() < kFields) {
      throw InputError(origin,
                       fmt::format("this line has {}, and SWF has {}",
                                   counted(std::ssize(fields), "field"), kFields),
                       "begin a comment with a semicolon, or check the trace's format");
    }
    const Cell runtime{"the run time", fields[kRuntime], &origin};
    TraceJob job{.submitted = Cell{"the submit time", fields[kSubmit], &origin}.time_span(kSecond),
                 .runtime = runtime.time_span(kSecond),
                 .group = std::string(grouping ? fields[*grouping] : ""),
                 .line = origin.line};
    if (job.runtime > kLongestDuration) runtime.refuse("which is over a century", "correct it");
    const auto cpus = cpus_of(fields, origin);
    if (job.runtime < 0 || job.submitted < 0 || !cpus) {
      const std::string& untimed = job.runtime < 0 ? kNoRuntime : kNoSubmitTime;
      ++oddities[cpus ? untimed : "skipped for lack of a number of CPUs"];
      continue;
    }
    if (const Millis wait = Cell{"the wait", fields[kWait], &origin}.time_span(kSecond); wait >= 0)
      job.recorded_wait = wait;
    job.size[std::string(kCpuName)] = *cpus;
    trace.jobs.push_back(std::move(job));
  }
}

}  // namespace muster
