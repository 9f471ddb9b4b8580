#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "document/csv/cells.hpp"
#include "document/csv/csv_table.hpp"
#include "document/csv/header_units.hpp"
#include "document/scalars.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {
namespace {

constexpr auto kTimeUnits = std::to_array<std::pair<std::string_view, Millis>>(
    {{"ms", 1}, {"s", kSecond}, {"m", kMinute}, {"h", kHour}, {"d", kDay}});
constexpr auto kDateOrders = std::to_array<std::pair<std::string_view, DateOrder>>(
    {{"day-first", DateOrder::kDayFirst}, {"month-first", DateOrder::kMonthFirst}});

// Written as its header, or as {column: HEADER, unit: UNIT, total: FLAG}.
struct Column {
  const Value* header = nullptr;
  // As given, or as the header states it.
  std::optional<Value> unit;
  std::size_t position = 0;
  Millis time_unit = kSecond;
  // Whether the amount is for all of the job's replicas together.
  bool total = false;
};

class CsvJobs {
 public:
  explicit CsvJobs(TraceReading& reading) : reading_(&reading) {
    const Value& settings = reading.settings;
    const Value& columns = settings.require("columns");
    static_cast<void>(columns.require("submit"));
    if (columns.find("end") == nullptr) static_cast<void>(columns.require("runtime"));
    static_cast<void>(columns.one_of({"runtime", "end"}));
    if (columns.find("wait") != nullptr) static_cast<void>(columns.one_of({"wait", "start"}));
    for (const Value& entry : columns.map()) {
      if (entry.kind != Value::Kind::kNull) add_column(entry, columns);
    }
    if (const Value* group = settings.find("groupBy")) group_ = add(*group, {"column"});
    if (const Value* order = settings.find("dateOrder"))
      date_order_ = as_choice(*order, kDateOrders);
    if (end_ && !start_ && !wait_)
      reading.notes.warn(columns["end"].origin,
                         "with no start or wait, a job's wait counts as run time");
  }

  [[nodiscard]] const std::vector<const Value*>& headers() const { return headers_; }

  void read(const CsvRow& row) {
    auto job = times_in(row);
    if (!job) return;
    const int replicas =
        blank(row, replicas_) ? 1 : cell(row, *replicas_).whole_number(limits::kPodsPerJob);
    if (replicas == 0) {
      ++reading_->record_warnings["skipped for having no replicas"];
      return;
    }
    job->job_template = reading_->trace.template_of(
        {{{replicas, size_in(row, replicas)}}, priority_in(row)}, row.origin);
    const std::string group(group_ ? cell(row, *group_).text : "");
    const std::string queue(blank(row, queue_) ? "" : cell(row, *queue_).text);
    note_spelling(group, groups_);
    note_spelling(queue, queues_);
    reading_->trace.add(*job, {group, queue}, row.origin);
  }

  [[nodiscard]] bool may_be_serial_dates() const {
    const Trace& trace = reading_->trace;
    return !submit_->unit && !trace.empty() && may_be_serial_date(trace.first()) &&
           may_be_serial_date(trace.last());
  }

 private:
  [[nodiscard]] CsvCell cell(const CsvRow& row, const Column& column) const {
    CsvCell found = row.cell(column.position, column.header->text);
    found.date_order = date_order_;
    return found;
  }

  [[nodiscard]] bool blank(const CsvRow& row, const std::optional<Column>& column) const {
    return !column || cell(row, *column).blank();
  }

  // Each gives nothing for a cell that is empty or negative.
  [[nodiscard]] std::optional<Millis> span_in(const CsvRow& row,
                                              const std::optional<Column>& column) const {
    if (blank(row, column)) return std::nullopt;
    const Millis span = cell(row, *column).time_span(column->time_unit);
    if (span > kLongestDuration)
      cell(row, *column).refuse("which is over a century", "give the column's unit");
    return span < 0 ? std::nullopt : std::optional(span);
  }
  std::optional<Millis> instant_in(const CsvRow& row, const std::optional<Column>& column) {
    if (blank(row, column)) return std::nullopt;
    const CsvCell when = cell(row, *column);
    const Millis time = when.instant(column->time_unit);
    if (time < 0) return std::nullopt;
    const bool dated = when.is_date();
    if (dated_.value_or(dated) != dated)
      when.refuse("but the column mixes dates and numbers", "write all times in one way");
    dated_ = dated;
    return time;
  }

  // Nothing for a row that lacks a time.
  std::optional<Submission> times_in(const CsvRow& row) {
    Submission job{.runtime = span_in(row, runtime_), .recorded_wait = span_in(row, wait_)};
    const bool may_have_run = job.runtime || !blank(row, end_);
    const auto submit = may_have_run ? instant_in(row, submit_) : std::nullopt;
    if (submit) {
      job.time = *submit;
      if (const auto start = instant_in(row, start_)) job.recorded_wait = *start - *submit;
      const auto end = instant_in(row, end_);
      if (end && (job.recorded_wait || (!start_ && !wait_)))
        job.runtime = *end - *submit - job.recorded_wait.value_or(0);
    }
    if (!submit || job.runtime < 0) {
      ++reading_->record_warnings[may_have_run && !submit ? kNoSubmitTime : kNoRuntime];
      return std::nullopt;
    }
    if (job.recorded_wait.value_or(0) < 0) {
      ++reading_->record_warnings["a start before the submission gives no recorded wait"];
      job.recorded_wait.reset();
    }
    return job;
  }

  [[nodiscard]] ResourceList size_in(const CsvRow& row, int replicas) const {
    ResourceList size;
    for (const auto& [resource, column] : resources_) {
      if (cell(row, column).blank()) {
        ++reading_->record_warnings["an empty " + resource + " counts as none"];
        continue;
      }
      Quantity amount = cell(row, column).quantity(column.unit ? column.unit->text : "");
      if (is_suspiciously_small(resource, amount))
        ++reading_->record_warnings[resource +
                                    " is only a few bytes; give its column a unit, such as Mi"];
      if (column.total)
        amount = Quantity::thousandths((amount.in_thousandths() + replicas - 1) / replicas);
      if (resource != kCpuName && !is_bytes(resource) && amount.in_thousandths() % 1000 != 0)
        ++reading_->record_warnings["a fraction of " + resource + " counts as a whole one"];
      if (!amount.is_zero()) size[resource] = amount;
    }
    return size;
  }

  // A person who types "Research" and "research" probably means one team.
  void note_spelling(const std::string& name, std::map<std::string, std::string>& spellings) {
    const std::string& first = spellings.try_emplace(simplified_header(name), name).first->second;
    if (first != name)
      ++reading_->record_warnings[in_quotes(name) + " counts as another than " + in_quotes(first)];
  }

  // A number, or else the name of a class.
  [[nodiscard]] std::string priority_in(const CsvRow& row) const {
    if (blank(row, priority_)) return "";
    CsvCell given = cell(row, *priority_);
    if (std::ranges::any_of(given.text, [](unsigned char c) { return std::isalpha(c) != 0; }))
      return std::string(given.text);
    const bool negative = given.text.starts_with('-');
    if (negative) given.text.remove_prefix(1);
    const int size = given.whole_number(std::numeric_limits<std::int32_t>::max());
    return class_of_priority(negative ? -size : size);
  }

  void add_column(const Value& entry, const Value& columns) {
    using ColumnMeaning = std::pair<std::string_view, std::optional<Column>*>;
    for (const auto& [name, column] : {ColumnMeaning{"submit", &submit_},
                                       {"start", &start_},
                                       {"end", &end_},
                                       {"runtime", &runtime_},
                                       {"wait", &wait_}}) {
      if (entry.key != name) continue;
      Column& time = column->emplace(add(entry, {"column", "unit"}));
      heed_header(time, ColumnMeasure::kTime);
      if (time.unit) time.time_unit = as_choice(*time.unit, kTimeUnits);
      return;
    }
    for (const auto& [name, column] :
         {ColumnMeaning{"queue", &queue_}, {"priority", &priority_}, {"replicas", &replicas_}}) {
      if (entry.key != name) continue;
      *column = add(entry, {"column"});
      return;
    }
    if (const auto meant =
            typo_for(entry.key, {"submit", "runtime", "queue", "priority", "replicas"}))
      reading_->notes.warn(entry.origin,
                           entry.key + " is taken for a resource; did you mean " + *meant + "?");
    Column& column = resources_[entry.key] = add(entry, {"column", "unit", "total"});
    if (entry.key == kCpuName) heed_header(column, ColumnMeasure::kCores);
    if (is_bytes(entry.key)) heed_header(column, ColumnMeasure::kBytes);
    if (column.unit && !Quantity::parse("1" + as_text(*column.unit)))
      column.unit->refuse("which is no suffix of a quantity", "use one such as m, Mi or Gi");
    if (entry.is_map()) read_if_given(entry, "total", column.total, as_flag);
    if (column.total && columns.find("replicas") == nullptr)
      entry["total"].refuse("but there is no column of replicas to divide it by", "remove it");
  }

  void heed_header(Column& column, ColumnMeasure measure) {
    const auto unit = unit_in_header(column.header->text, measure);
    if (column.unit || !unit) return;
    column.unit = Value::scalar(column.header->origin, "unit", std::string(*unit));
    if (unit->empty() || *unit == "s") return;
    reading_->notes.assume("The column " + in_quotes(column.header->text) + " has the unit " +
                           column.unit->text + ", as its name says (unit).");
  }

  Column add(const Value& value, const std::vector<std::string>& keys) {
    Column column{.header = &value, .position = headers_.size()};
    if (value.is_map()) {
      value.allow_only(keys);
      column.header = &value.require("column");
      if (const Value* unit = value.find("unit")) column.unit = *unit;
    }
    static_cast<void>(as_name(*column.header));
    headers_.push_back(column.header);
    return column;
  }

  TraceReading* reading_;
  std::vector<const Value*> headers_;
  std::optional<Column> submit_;
  std::optional<Column> start_;
  std::optional<Column> end_;
  std::optional<Column> runtime_;
  std::optional<Column> wait_;
  std::optional<Column> queue_;
  std::optional<Column> priority_;
  std::optional<Column> replicas_;
  std::optional<Column> group_;
  std::map<std::string, Column> resources_;
  // The first spelling of each group and queue, keyed by its letters and digits.
  std::map<std::string, std::string> groups_;
  std::map<std::string, std::string> queues_;
  DateOrder date_order_ = DateOrder::kUnknown;
  std::optional<bool> dated_;
};

}  // namespace

void read_csv_trace(TraceReading& reading) {
  CsvJobs jobs(reading);
  reading.files.each([&](const TraceFile& file) {
    read_csv(file.text, file.origin, jobs.headers(), [&](const CsvRow& row) { jobs.read(row); });
  });
  if (jobs.may_be_serial_dates()) {
    reading.settings["columns"]["submit"].refuse(
        "whose values could be seconds or a spreadsheet's dates",
        "write {column: NAME, unit: s}, or unit: d for dates");
  }
}

}  // namespace muster
