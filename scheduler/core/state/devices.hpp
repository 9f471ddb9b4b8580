#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string_view>

namespace muster {

// Thousandths of a GPU. Less than a whole one must fit on one device, and more takes idle devices.
inline constexpr std::string_view kGpuShareName = "alibabacloud.com/gpu-milli";

// How the shares on one node lie on its devices.
class Devices {
 public:
  using Slot = std::uint16_t;
  static constexpr std::int64_t kWhole = 1000;

  Devices() = default;
  explicit Devices(std::int64_t allocatable) : idle_(allocatable / kWhole) {}

  [[nodiscard]] bool has_room(std::int64_t share) const;
  // Both take a share of 0 too. A fraction goes to the fullest device that holds it. Returns what
  // `give_back` needs.
  Slot take(std::int64_t share);
  void give_back(std::int64_t share, Slot slot);

 private:
  void change(std::int64_t share, Slot slot, int sign);

  std::int64_t idle_ = 0;
  // What is taken of each device that is shared. An entry of 0 stands for no device.
  boost::container::small_vector<std::int16_t, 8> shared_;
};

}  // namespace muster
