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

  // Nothing for a row with no run time.
  std::optional<TraceJob> job_in(const CsvRow& row) {
    const auto cell = [&](const Column& column) {
      return Cell{column.header->text, row.cells[column.position], &row.origin, row.delimiter};
    };
    const Millis runtime = cell(runtime_).blank() ? -1 : cell(runtime_).time_span(runtime_unit_);
    if (runtime < 0) return std::nullopt;
    if (runtime > kLongestDuration)
      cell(runtime_).refuse("which is over a century", "give the column's unit");
    const Cell submit = cell(submit_);
    TraceJob job{
        .submitted = submit.instant(submit_unit_), .runtime = runtime, .line = row.origin.line};
    if (!dated_) dated_ = submit.is_date();
    if (dated_ != submit.is_date()) {
      submit.refuse("but the column mixes dates and numbers", "write all of it in one way");
    }
    for (const auto& [resource, column] : resources_) {
      if (cell(column).blank()) continue;
      const Quantity amount =
          cell(column).quantity(column.unit != nullptr ? column.unit->text : "");
      if (!amount.is_zero()) job.size[resource] = amount;
    }
    if (group_) job.group = cell(*group_).text;
    return job;
  }

 private:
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
                    SkippedRows& skipped) {
  CsvJobs jobs(settings);
  read_csv(text, trace.file, jobs.headers(), [&](const CsvRow& row) {
    if (auto job = jobs.job_in(row)) {
      trace.jobs.push_back(std::move(*job));
    } else {
      ++skipped["run time"];
    }
  });
}

}  // namespace muster
