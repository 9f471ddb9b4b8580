#include "report/page/money.hpp"

#include <map>

#include "report/text/text_table.hpp"

namespace muster::page {

std::string Money::amount(std::optional<double> sum) const {
  static const std::map<std::string, std::string> kSigns = {
      {"", ""}, {"USD", "$"}, {"$", "$"}, {"EUR", "€"}, {"€", "€"}, {"GBP", "£"}, {"£", "£"}};
  if (!sum) return show_sum(sum);
  if (*sum < 0) return "-" + amount(-*sum);
  const auto sign = kSigns.find(currency_);
  return (sign != kSigns.end() ? sign->second : currency_ + " ") + show_sum(sum);
}

std::string Money::heading(const std::string& words) const {
  return currency_.empty() ? words : words + " (" + currency_ + ")";
}

std::string Money::unit() const { return currency_.empty() ? "currency of the prices" : currency_; }

std::string show_sum(std::optional<double> amount) {
  return amount >= 1000 ? show_number(amount) : show_money(amount);
}

}  // namespace muster::page
