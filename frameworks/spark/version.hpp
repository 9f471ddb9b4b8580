#pragma once

#include <compare>

namespace muster {

// A release of Spark. The default is the one that muster follows.
struct SparkVersion {
  int major_number = 4;
  int minor_number = 1;

  auto operator<=>(const SparkVersion&) const = default;
};

}  // namespace muster
