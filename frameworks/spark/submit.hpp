#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "frameworks/spark/sizing.hpp"

namespace muster {

// What a spark-submit command line says.
struct SubmitLine {
  // With the dedicated flags already put over --conf.
  SparkConf conf;
  std::optional<std::string> properties_file;
  bool loads_defaults = false;
  // Inferred from the main file's extension.
  SparkType type = SparkType::kJava;
};

// Splits the line as a shell would, but expands nothing. Throws InputError at `origin`.
[[nodiscard]] SubmitLine parse_submit_line(std::string_view line, const Origin& origin,
                                           Notes& notes);

// What may be shown of a Spark key's value.
using ConfRedactor = std::function<std::string(const std::string& key, const std::string& value)>;

// A line that gives the same job, with `placeholder` for each value that does not bear on it. A
// line that would be refused becomes the placeholder.
[[nodiscard]] std::string redacted_submit_line(std::string_view line,
                                               const std::string& placeholder,
                                               const ConfRedactor& redact);

// Reads Java's properties format, as of spark-defaults.conf. `file` has no line.
[[nodiscard]] SparkConf parse_properties(std::string_view text, const Origin& file);

// Whether a word of a spark-submit line is an option that bears on pods.
[[nodiscard]] bool shapes_pods(std::string_view word);

}  // namespace muster
