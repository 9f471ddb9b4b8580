#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string_view>

namespace muster {

// Thousandths of a GPU. Less than a whole one must fit on one device, and more takes idle devices.
inline constexpr std::string_view kGpuShareName = "alibabacloud.com/gpu-milli";

// Tracks how the GPU shares on one node are spread over its devices.
class Devices {
 public:
  using Slot = std::uint16_t;
  static constexpr std::int64_t kWhole = 1000;

  Devices() = default;
  explicit Devices(std::int64_t allocatable) : idle_(allocatable / kWhole) {}

  [[nodiscard]] bool has_room(std::int64_t share) const;
  // A fraction goes to the fullest device that has room for it. Returns the slot to pass to
  // `give_back`. Both functions accept a share of 0.
  Slot take(std::int64_t share);
  void give_back(std::int64_t share, Slot slot);

 private:
  void change(std::int64_t share, Slot slot, int sign);

  std::int64_t idle_ = 0;
  // The thousandths in use on each shared device. An entry of 0 is a free slot, and not a device.
  boost::container::small_vector<std::int16_t, 8> shared_;
};

}  // namespace muster
