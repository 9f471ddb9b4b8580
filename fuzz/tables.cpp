// CSV, and each way to read a cell.
#include "document/csv/cells.hpp"
#include "document/csv/csv_table.hpp"
#include "fuzz/target.hpp"

void muster::fuzz::read(const std::string& text, const Origin& file) {
  may_refuse([&] { NamedColumns(text, file, {"a", "b"}).each_row([](const CsvRow&) {}); });
  read_bare_csv(text, file, [](const CsvRow& row) {
    for (const std::string_view written : row.cells) {
      const CsvCell cell{"a", written, &row.origin, row.delimiter};
      may_refuse([&] { return cell.time_span(kHour); });
      may_refuse([&] { return cell.instant(kSecond); });
      may_refuse([&] { return cell.whole_number(limits::kNodes); });
      may_refuse([&] { return cell.quantity("Gi"); });
    }
  });
}
