#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "document/csv/cells.hpp"
#include "document/files.hpp"
#include "document/value.hpp"

namespace muster {

// One row of a table, reduced to the columns that were asked for.
struct CsvRow {
  Origin origin;
  // In the order of the headers that were asked for.
  std::vector<std::string_view> cells;
  // Where the delimiter is not a comma, numbers may have decimal commas.
  char delimiter = ',';
  const std::function<TableLocale()>* locale = nullptr;

  // `name` is what messages call it.
  [[nodiscard]] CsvCell cell(std::size_t position, std::string_view name) const {
    return {name, cells[position], &origin, delimiter, locale};
  }
};

// Calls `read` for each row below the header that is not empty.
//
// The header is the first row that has every one of `headers`, in any letter case and spacing,
// with commas, semicolons, tabs or bars between. Throws InputError.
void read_csv(std::string_view text, const Origin& file, const std::vector<const Value*>& headers,
              const std::function<void(const CsvRow&)>& read);

// Of the rows near the top, the one with the most cells for which `is_known` holds.
[[nodiscard]] std::vector<std::string> likely_header(
    std::string_view text, const std::function<bool(const std::string&)>& is_known);

// In lower case, with nothing but letters and digits: "Run time (s)" gives "runtimes".
[[nodiscard]] std::string simplified_header(std::string_view header);

// As read_csv, for a table with no header: every row that is not empty, with all of its cells.
void read_bare_csv(std::string_view text, const Origin& file,
                   const std::function<void(const CsvRow&)>& read);

// A table whose columns go by fixed names, of which it may have only some.
class NamedColumns {
 public:
  // `text` must outlive this object.
  NamedColumns(std::string_view text, Origin file, const std::vector<std::string>& names);

  [[nodiscard]] bool has(std::string_view name) const;
  // The first of `names` that the table has. Throws InputError if there is none.
  [[nodiscard]] std::string require(const std::vector<std::string>& names) const;
  // The table's headers that were not asked for.
  [[nodiscard]] const std::vector<std::string>& unread() const { return unread_; }

  void each_row(const std::function<void(const CsvRow&)>& read) const;
  // Blank if the table lacks the column.
  [[nodiscard]] CsvCell cell(const CsvRow& row, std::string_view name) const;

 private:
  std::string_view text_;
  Origin file_;
  std::vector<Value> present_;
  std::vector<std::string> unread_;
};

// As read_file, but throws InputError for a file that is no text, such as a workbook.
[[nodiscard]] std::string read_text_file(const std::string& path, const Origin& named_at,
                                         const ReadObserver& on_read);

}  // namespace muster
