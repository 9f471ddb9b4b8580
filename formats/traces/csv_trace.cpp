#include <algorithm>
#include <array>
#include <optional>

#include "formats/scalars.hpp"
#include "formats/traces/cells.hpp"
#include "formats/traces/csv_table.hpp"
#include "formats/traces/trace_format.hpp"

namespace muster {
namespace {

constexpr auto kTimeUnits = std::to_array<std::pair<std::string_view, Millis>>(
    {{"ms", 1}, {"s", kSecond}, {"m", kMinute}, {"h", kHour}, {"d", kDay}});

// Written as its header, or as {column: HEADER, unit: UNIT}.
struct Column {
  const Value* header = nullptr;
  const Value* unit = nullptr;
  std::size_t position = 0;
};

class CsvJobs {
 public:
  explicit CsvJobs(const Value& settings) {
    const Value& columns = settings.require("columns");
    submit_ = add(columns.require("submit"));
    runtime_ = add(columns.require("runtime"));
    if (submit_.unit != nullptr) submit_unit_ = as_choice(*submit_.unit, kTimeUnits);
    if (runtime_.unit != nullptr) runtime_unit_ = as_choice(*runtime_.unit, kTimeUnits);
    for (const Value& entry : columns.map()) {
      if (entry.key == "submit" || entry.key == "runtime" || entry.kind == Value::Kind::kNull)
        continue;
      const Column& column = resources_[entry.key] = add(entry);
      if (column.unit != nullptr && !Quantity::parse("1" + as_text(*column.unit))) {
        column.unit->refuse("which is no suffix of a quantity", "use one such as m, Mi or Gi");
      }
    }
    if (const Value* group = settings.find("groupBy")) group_ = add(*group);
  }

  [[nodiscard]] const std::vector<const Value*>& headers() const { return headers_; }

  // Nothing for a row that lacks a time.
  std::optional<TraceJob> job_in(const CsvRow& row, Oddities& oddities) {
    const Cell runtime = cell(row, runtime_);
    const Cell submit = cell(row, submit_);
    TraceJob job{.runtime = runtime.blank() ? -1 : runtime.time_span(runtime_unit_),
                 .line = row.origin.line};
    if (job.runtime >= 0) job.submitted = submit.blank() ? -1 : submit.instant(submit_unit_);
    if (job.runtime < 0 || job.submitted < 0) {
      ++oddities[job.runtime < 0 ? kNoRuntime : kNoSubmitTime];
      return std::nullopt;
    }
    if (job.runtime > kLongestDuration)
      runtime.refuse("which is over a century", "give the column's unit");
    if (!dated_) dated_ = submit.is_date();
    if (dated_ != submit.is_date()) {
      submit.refuse("but the column mixes dates and numbers", "write all of it in one way");
    }
    job.size = size_in(row, oddities);
    if (group_) job.group = cell(row, *group_).text;
    return job;
  }

  [[nodiscard]] bool may_be_serial_dates(const std::vector<TraceJob>& jobs) const {
    return submit_.unit == nullptr && !jobs.empty() &&
           std::ranges::all_of(
               jobs, [](const TraceJob& job) { return may_be_serial_date(job.submitted); });
  }

 private:
  static Cell cell(const CsvRow& row, const Column& column) {
    return {column.header->text, row.cells[column.position], &row.origin, row.delimiter};
  }

  ResourceList size_in(const CsvRow& row, Oddities& oddities) const {
    ResourceList size;
    for (const auto& [resource, column] : resources_) {
      if (cell(row, column).blank()) {
        ++oddities["an empty " + resource + " counts as none"];
        continue;
      }
      const Quantity amount =
          cell(row, column).quantity(column.unit != nullptr ? column.unit->text : "");
      if (is_suspiciously_small(resource, amount)) {
        ++oddities[resource + " is only a few bytes; give its column a unit, such as Mi"];
      }
      if (!amount.is_zero()) size[resource] = amount;
    }
    return size;
  }

  Column add(const Value& value) {
    Column column{.header = &value, .position = headers_.size()};
    if (value.is_map()) {
      value.allow_only({"column", "unit"});
      column.header = &value.require("column");
      column.unit = value.find("unit");
    }
    static_cast<void>(as_name(*column.header));
    headers_.push_back(column.header);
    return column;
  }

  std::vector<const Value*> headers_;
  Column submit_;
  Column runtime_;
  Millis submit_unit_ = kSecond;
  Millis runtime_unit_ = kSecond;
  std::map<std::string, Column> resources_;
  std::optional<Column> group_;
  std::optional<bool> dated_;
};

}  // namespace

void read_csv_trace(std::string_view text, const Value& settings, Trace& trace,
                    Oddities& oddities) {
  CsvJobs jobs(settings);
  read_csv(text, trace.file, jobs.headers(), [&](const CsvRow& row) {
    if (auto job = jobs.job_in(row, oddities)) trace.jobs.push_back(std::move(*job));
  });
  if (jobs.may_be_serial_dates(trace.jobs)) {
    settings["columns"]["submit"].refuse("whose values could be seconds or a spreadsheet's dates",
                                         "write {column: NAME, unit: s}, or unit: d for dates");
  }
}

}  // namespace muster
