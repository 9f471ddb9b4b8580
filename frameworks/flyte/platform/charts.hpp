#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "document/value.hpp"

// Flyte's Helm charts: which of them a values file is for, and what they make of it.
namespace muster {

enum class FlyteChart : std::uint8_t {
  kCore,
  // The chart called flyte, which wraps flyte-core.
  kUmbrella,
  kBinary,
  // It wraps flyte-binary.
  kSandbox,
  // flyte-deps and flyteconnector, which have no settings for tasks.
  kAuxiliary,
};

struct FlyteValues {
  FlyteChart chart = FlyteChart::kCore;
  // The values of flyte-core or flyte-binary, without the key of a chart that wraps it.
  const Value* values = nullptr;
};

// Nothing if the map does not look like values of one of the charts.
[[nodiscard]] std::optional<FlyteValues> as_flyte_values(const Value& map);

// One installation of a chart: its defaults, and over them all the values files.
class FlyteRelease {
 public:
  // Requires: `files` is not empty, and has none of kAuxiliary.
  explicit FlyteRelease(const std::vector<FlyteValues>& files);

  // The configuration files that the chart renders from its own defaults, and from one values file.
  [[nodiscard]] std::vector<Value> default_settings() const;
  [[nodiscard]] std::vector<Value> settings_of(const Value& values, Notes& notes) const;

  // The cluster resource manager's templates, by file name.
  [[nodiscard]] std::map<std::string, Value> templates() const;
  // Whether the values hold all of FlyteAdmin's configuration.
  [[nodiscard]] bool configures_admin() const;

 private:
  Value defaults_;
  Value merged_;
};

// Sets every origin to `origin`, for text whose lines the user cannot look up.
void set_origins(Value& value, const Origin& origin);

}  // namespace muster
