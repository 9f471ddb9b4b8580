#include "import/traces/time_series.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/text.hpp"

namespace muster {
namespace {

// A month of samples would take twenty times its file's size as a tree.
class SeriesHandler {
 public:
  SeriesHandler(const Origin& file, Notes& notes,
                const std::function<void(const TimeSeries&)>& read)
      : file_(&file), notes_(&notes), read_(&read) {}

  static bool null() { return true; }
  static bool boolean(bool /*flag*/) { return true; }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool number_integer(std::int64_t number) { return add_number(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) { return add_number(static_cast<double>(number)); }
  bool number_float(double number, const std::string& /*text*/) { return add_number(number); }

  bool string(std::string& text) {
    if (keys_.size() > 1 && keys_.end()[-2] == "metric") {
      series_.labels[keys_.back()] = text;
    } else if (in_samples()) {
      add_number(parse_number(text).value_or(NAN));
    } else if (keys_.size() == 1 && keys_.back() == "error") {
      throw InputError(*file_, "Prometheus answered " + in_quotes(text),
                       "mend the query, and export it again");
    } else if (keys_.size() == 1 && keys_.back() == "warnings") {
      notes_->warn(*file_, "Prometheus warned: " + text);
    }
    return true;
  }

  bool key(std::string& text) {
    keys_.back() = text;
    return true;
  }
  bool start_object(std::size_t /*size*/) {
    keys_.emplace_back();
    return keys_.size() < limits::kNesting;
  }
  bool end_object() {
    keys_.pop_back();
    if (!keys_.empty() && keys_.back() == "metric") return true;
    std::ranges::stable_sort(series_.samples, {}, &TimeSeries::Sample::time);
    if (!series_.samples.empty()) (*read_)(series_);
    series_.labels.clear();
    series_.samples.clear();
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    pair_.clear();
    return true;
  }
  bool end_array() {
    constexpr double kLatest = 1e11;
    if (pair_.size() == 2 && pair_[0] >= 0 && pair_[0] < kLatest && std::isfinite(pair_[1]))
      series_.samples.push_back({std::llround(pair_[0] * kSecond), pair_[1]});
    pair_.clear();
    return true;
  }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const nlohmann::json::exception& /*error*/) {
    return false;
  }

 private:
  [[nodiscard]] bool in_samples() const {
    return !keys_.empty() && (keys_.back() == "values" || keys_.back() == "value");
  }
  bool add_number(double number) {
    if (in_samples()) pair_.push_back(number);
    return true;
  }

  const Origin* file_;
  Notes* notes_;
  const std::function<void(const TimeSeries&)>* read_;
  // The current key of each open object.
  std::vector<std::string> keys_;
  std::vector<double> pair_;
  TimeSeries series_;
};

}  // namespace

void read_time_series(const TraceFile& file, Notes& notes,
                      const std::function<void(const TimeSeries&)>& read) {
  SeriesHandler handler(file.origin, notes, read);
  std::istringstream stream(file.text);
  while (!(stream >> std::ws).eof()) {
    if (nlohmann::json::sax_parse(stream, &handler, nlohmann::json::input_format_t::json,
                                  /*strict=*/false, /*ignore_comments=*/true))
      continue;
    const std::streamoff stop = stream.tellg();
    const std::string_view before =
        std::string_view(file.text).substr(0, stop < 1 ? file.text.size() : stop - 1);
    throw InputError(file.origin.at_line(1 + static_cast<int>(std::ranges::count(before, '\n'))),
                     "this is not JSON, or it is cut short", "export it again");
  }
}

}  // namespace muster
