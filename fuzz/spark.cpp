// spark-submit's command lines, and Java's properties.
#include "frameworks/spark/submit.hpp"
#include "fuzz/target.hpp"

void muster::fuzz::read(const std::string& text, const Origin& file) {
  Notes notes;
  may_refuse([&] { return parse_submit_line("spark-submit " + text, file, notes); });
  static_cast<void>(parse_properties(text, file));
}
