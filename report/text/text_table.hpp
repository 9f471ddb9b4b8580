#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace muster {

// Columns for a terminal. Every cell is made safe to print.
class TextTable {
 public:
  // The columns from `first_number` up to `end_of_numbers` are set flush right.
  explicit TextTable(std::size_t first_number = kNone, std::size_t end_of_numbers = kNone)
      : first_number_(first_number), end_of_numbers_(end_of_numbers) {}

  void add(std::vector<std::string> row);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] const std::vector<std::vector<std::string>>& rows() const { return rows_; }
  [[nodiscard]] bool is_number(std::size_t column) const {
    return column >= first_number_ && column < end_of_numbers_;
  }

 private:
  static constexpr std::size_t kNone = -1;

  std::size_t first_number_;
  std::size_t end_of_numbers_;
  std::vector<std::vector<std::string>> rows_;
};

// These format values for people. Each gives "-" for a missing value.
[[nodiscard]] std::string show_number(std::optional<double> number);
[[nodiscard]] std::string show_money(std::optional<double> amount);
[[nodiscard]] std::string show_seconds(std::optional<double> seconds);
[[nodiscard]] std::string show_percent(std::optional<double> fraction);

}  // namespace muster
