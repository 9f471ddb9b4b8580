#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "models/kube/devices.hpp"

namespace muster {

// Whether a CEL expression selects a device. Nothing where it fails, as it does when it reads an
// attribute that the device lacks.
using DeviceSelector = std::function<std::optional<bool>(const DeviceGroup& device)>;

// Nothing if the expression is outside the part of CEL that docs/devices.md lists.
[[nodiscard]] std::optional<DeviceSelector> parse_device_selector(std::string_view expression);

}  // namespace muster
