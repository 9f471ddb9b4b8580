#include "scheduler/core/state/devices.hpp"

#include <algorithm>

namespace muster {
namespace {

std::int64_t whole_devices(std::int64_t share) {
  return (share + Devices::kWhole - 1) / Devices::kWhole;
}

}  // namespace

bool Devices::has_room(std::int64_t share) const {
  return whole_devices(share) <= idle_ || std::ranges::any_of(shared_, [&](std::int16_t taken) {
           return taken > 0 && taken + share <= kWhole;
         });
}

Devices::Slot Devices::take(std::int64_t share) {
  std::size_t best = shared_.size();
  if (share > 0 && share < kWhole) {
    for (std::size_t slot = 0; slot < shared_.size(); ++slot) {
      if (shared_[slot] + share <= kWhole &&
          (best == shared_.size() || shared_[slot] > shared_[best]))
        best = slot;
    }
    if (best == shared_.size()) shared_.push_back(0);
  }
  change(share, static_cast<Slot>(best), 1);
  return static_cast<Slot>(best);
}

void Devices::give_back(std::int64_t share, Slot slot) { change(share, slot, -1); }

void Devices::change(std::int64_t share, Slot slot, int sign) {
  if (share == 0 || share >= kWhole) {
    idle_ -= sign * whole_devices(share);
    return;
  }
  std::int16_t& taken = shared_[slot];
  idle_ -= taken == 0 ? 1 : 0;
  taken = static_cast<std::int16_t>(taken + sign * share);
  idle_ += taken == 0 ? 1 : 0;
}

}  // namespace muster
