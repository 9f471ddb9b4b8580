#include "document/csv/csv_table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <optional>

#include "base/text.hpp"
#include "document/files.hpp"

namespace muster {
namespace {

constexpr int kMostRowsAboveHeader = 100;
constexpr std::string_view kDelimiters = ",;\t|";

// Pulls rows from libcsv, which is fed a line at a time so that each row knows its line.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter) : rest_(text) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, delimiter);
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  // Moves to the next row that is not empty. Returns false at the end.
  bool next() {
    do {
      if (rest_.empty()) return false;
      read_row();
    } while (std::ranges::all_of(cells_, &std::string::empty));
    return true;
  }

  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  [[nodiscard]] int line() const { return first_line_; }
  [[nodiscard]] bool is_last() const {
    return rest_.find_first_not_of(",;\t\r\n ") == std::string_view::npos;
  }
  // A quoted cell ran on to the end of the file.
  [[nodiscard]] bool unclosed() const { return unclosed_; }

 private:
  void read_row() {
    cells_.clear();
    complete_ = false;
    first_line_ = lines_read_ + 1;
    while (!complete_ && !rest_.empty()) {
      const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
      csv_parse(&parser_, rest_.data(), end, on_cell, on_row, this);
      csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
      rest_.remove_prefix(
          std::min(rest_.size(), end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1)));
      ++lines_read_;
    }
    unclosed_ = !complete_;
    if (unclosed_) cells_.emplace_back("\"");
  }

  static void on_cell(void* bytes, std::size_t size, void* self) {
    std::string_view cell = trimmed(std::string_view(static_cast<const char*>(bytes), size));
    // Joined files have a byte-order mark in the middle, and pasted cells spaces that do not break.
    for (const std::string_view unseen : {"\ufeff", "\u00a0", "\u200b"}) {
      while (cell.starts_with(unseen)) cell.remove_prefix(unseen.size());
      while (cell.ends_with(unseen)) cell.remove_suffix(unseen.size());
    }
    // This is how a spreadsheet is told to keep a cell as text.
    if (cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"'))
      cell = cell.substr(2, cell.size() - 3);
    static_cast<RowReader*>(self)->cells_.emplace_back(trimmed(cell));
  }
  static void on_row(int /*terminator*/, void* self) {
    static_cast<RowReader*>(self)->complete_ = true;
  }

  csv_parser parser_{};
  std::string_view rest_;
  std::vector<std::string> cells_;
  bool complete_ = false;
  bool unclosed_ = false;
  int lines_read_ = 0;
  int first_line_ = 0;
};

// The positions of the cells that equal `header`: exactly if any does, and otherwise ignoring case
// and spacing.
std::vector<std::size_t> positions_of(const std::string& header,
                                      const std::vector<std::string>& cells) {
  const bool exact = std::ranges::find(cells, header) != cells.end();
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (exact ? cells[i] == header : simplified_header(cells[i]) == simplified_header(header))
      positions.push_back(i);
  }
  return positions;
}

struct Header {
  char delimiter = ',';
  int line = 0;
  std::vector<std::string> cells;
  std::ptrdiff_t matches = -1;
};

std::vector<const Value*> addresses_of(const std::vector<Value>& values) {
  std::vector<const Value*> addresses;
  addresses.reserve(values.size());
  for (const Value& value : values) addresses.push_back(&value);
  return addresses;
}

// The first row with `enough` matches, or else the one with the most.
Header likeliest_header(
    std::string_view text, std::ptrdiff_t enough,
    const std::function<std::ptrdiff_t(const std::vector<std::string>&)>& matches_in) {
  Header best;
  for (const char delimiter : kDelimiters) {
    RowReader rows(text, delimiter);
    for (int row = 0; row < kMostRowsAboveHeader && rows.next(); ++row) {
      const auto matches = matches_in(rows.cells());
      if (matches > best.matches) best = {delimiter, rows.line(), rows.cells(), matches};
      if (matches >= enough) return best;
    }
  }
  return best;
}

Header likeliest_header(std::string_view text, const std::vector<const Value*>& wanted) {
  return likeliest_header(text, std::ssize(wanted), [&](const std::vector<std::string>& cells) {
    return std::ranges::count_if(
        wanted, [&](const Value* header) { return !positions_of(header->text, cells).empty(); });
  });
}

// Calls `read` with each row of data.
void each_row_below(const Header& header, std::string_view text,
                    const std::function<void(const RowReader&)>& read) {
  for (RowReader rows(text, header.delimiter); rows.next();) {
    // Files that were joined repeat their header.
    if (rows.line() > header.line && rows.cells() != header.cells) read(rows);
  }
}

// The function infers the locale when it is first called, from `columns`, or from every column if
// that is empty.
std::function<TableLocale()> locale_of(const Header& header, std::string_view text,
                                       const std::vector<std::size_t>& columns) {
  return [&header, text, columns, known = std::optional<TableLocale>()]() mutable {
    if (known) return *known;
    TableLocale::Detector detector;
    each_row_below(header, text, [&](const RowReader& rows) {
      for (std::size_t column = 0; column < rows.cells().size(); ++column) {
        if (columns.empty() || std::ranges::count(columns, column) > 0)
          detector.observe(rows.cells()[column]);
      }
    });
    return *(known = detector.locale());
  };
}

// A comment, a sum below the table, or the line of dashes that Slurm and psql put below a header.
bool is_no_data(const RowReader& rows) {
  const std::vector<std::string>& cells = rows.cells();
  const auto is_rule = [](const std::string& cell) {
    return cell.find_first_not_of("-+=: ") == std::string::npos;
  };
  const auto is_total = [](const std::string& label) {
    return label == "total" || label == "totals" || label == "grandtotal";
  };
  return (cells.size() == 1 && cells.front().starts_with('#')) ||
         (rows.is_last() && is_total(simplified_header(cells.front()))) ||
         (cells.front().size() > 2 && std::ranges::all_of(cells, is_rule));
}

std::size_t column_of(const Value& wanted, const Header& header, const Origin& file) {
  const std::vector<std::size_t> positions = positions_of(wanted.text, header.cells);
  if (positions.empty()) {
    wanted.refuse("which is no column of " + file.text(), suggestion(wanted.text, header.cells));
  }
  if (positions.size() > 1) {
    throw InputError(file.at_line(header.line), "two columns are called " + in_quotes(wanted.text),
                     "rename one of them");
  }
  return positions.front();
}

void check_shape(const RowReader& rows, const Header& header, std::size_t needed,
                 const Origin& origin) {
  if (rows.unclosed()) throw InputError(origin, "a quotation mark is never closed", "close it");
  const std::vector<std::string>& cells = rows.cells();
  const auto width = static_cast<std::ptrdiff_t>(std::min(cells.size(), header.cells.size()));
  const bool spills =
      !std::all_of(cells.begin() + width, cells.end(), std::mem_fn(&std::string::empty));
  if (!spills && cells.size() >= needed) return;
  throw InputError(
      origin,
      fmt::format("this row has {} and the header has {}", counted(std::ssize(cells), "cell"),
                  header.cells.size()),
      spills ? "put quotes around cells that contain the delimiter" : "complete or remove it");
}

}  // namespace

void read_csv(std::string_view text, const Origin& file, const std::vector<const Value*>& headers,
              const std::function<void(const CsvRow&)>& read) {
  if (headers.empty()) throw InputError(file, "none of its columns is known", "check its header");
  const Header header = likeliest_header(text, headers);
  if (header.cells.empty()) throw InputError(file, "this file is empty", "export the trace again");
  std::vector<std::size_t> columns;
  columns.reserve(headers.size());
  for (const Value* wanted : headers) columns.push_back(column_of(*wanted, header, file));

  const std::function<TableLocale()> locale = locale_of(header, text, columns);
  CsvRow row{.origin = file, .delimiter = header.delimiter, .locale = &locale};
  each_row_below(header, text, [&](const RowReader& rows) {
    if (is_no_data(rows)) return;
    row.origin.line = rows.line();
    check_shape(rows, header, std::ranges::max(columns) + 1, row.origin);
    row.cells.clear();
    for (const std::size_t column : columns) row.cells.emplace_back(rows.cells()[column]);
    read(row);
  });
}

std::vector<std::string> likely_header(std::string_view text,
                                       const std::function<bool(const std::string&)>& is_known) {
  const auto known_in = [&](const auto& cells) { return std::ranges::count_if(cells, is_known); };
  return likeliest_header(text, std::numeric_limits<std::ptrdiff_t>::max(), known_in).cells;
}

std::string simplified_header(std::string_view header) {
  std::string text = lower_case(header);
  // Letters beyond ASCII stay.
  std::erase_if(text, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return text;
}

void read_bare_csv(std::string_view text, const Origin& file,
                   const std::function<void(const CsvRow&)>& read) {
  const char delimiter =
      std::ranges::max(kDelimiters, {}, [&](char each) { return std::ranges::count(text, each); });
  const Header none{.delimiter = delimiter};
  const std::function<TableLocale()> locale = locale_of(none, text, {});
  each_row_below(none, text, [&](const RowReader& rows) {
    read({file.at_line(rows.line()),
          {rows.cells().begin(), rows.cells().end()},
          delimiter,
          &locale});
  });
}

NamedColumns::NamedColumns(std::string_view text, Origin file,
                           const std::vector<std::string>& names)
    : text_(text), file_(std::move(file)) {
  for (const std::string& name : names) present_.push_back(Value::scalar(file_, "column", name));
  const Header header = likeliest_header(text, addresses_of(present_));
  std::erase_if(present_,
                [&](const Value& name) { return positions_of(name.text, header.cells).empty(); });
  std::ranges::copy_if(header.cells, std::back_inserter(unread_),
                       [&](const std::string& cell) { return positions_of(cell, names).empty(); });
}

bool NamedColumns::has(std::string_view name) const {
  return std::ranges::find(present_, name, &Value::text) != present_.end();
}

std::string NamedColumns::require(const std::vector<std::string>& names) const {
  const auto found = std::ranges::find_if(names, [&](const auto& name) { return has(name); });
  if (found != names.end()) return *found;
  throw InputError(file_, "it has no column called " + joined(names, " or "),
                   "name one so in its header");
}

void NamedColumns::each_row(const std::function<void(const CsvRow&)>& read) const {
  read_csv(text_, file_, addresses_of(present_), read);
}

CsvCell NamedColumns::cell(const CsvRow& row, std::string_view name) const {
  const auto column = std::ranges::find(present_, name, &Value::text);
  if (column == present_.end()) return {.origin = &row.origin};
  return row.cell(column - present_.begin(), column->text);
}

std::string read_text_file(const std::string& path, const Origin& named_at,
                           const ReadObserver& on_read) {
  std::string text = read_file(path, named_at, on_read);
  if (text.starts_with("PK\3\4"))
    throw InputError(Origin::of(path), "this is a workbook or a zip file", "save it as CSV");
  if (text.find('\0') != std::string::npos) {
    throw InputError(Origin::of(path), "this is binary, or UTF-16 with no byte-order mark",
                     "save it as CSV UTF-8");
  }
  return text;
}

}  // namespace muster
