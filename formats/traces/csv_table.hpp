#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/value.hpp"

namespace muster {

// One row of a table, reduced to the columns that were asked for.
struct CsvRow {
  Origin origin;
  // In the order of the headers that were asked for.
  std::vector<std::string_view> cells;
  // Where it is not a comma, numbers may have decimal commas.
  char delimiter = ',';
};

// Calls `read` for each row below the header that is not empty.
//
// The header is the first row that has every one of `headers`, in any letter case and spacing,
// with commas, semicolons, tabs or bars between. Throws InputError.
void read_csv(std::string_view text, const Origin& file, const std::vector<const Value*>& headers,
              const std::function<void(const CsvRow&)>& read);

}  // namespace muster
