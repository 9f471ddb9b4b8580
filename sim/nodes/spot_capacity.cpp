#include "sim/nodes/spot_capacity.hpp"

#include <algorithm>

namespace muster {

SpotCapacity::SpotCapacity(const NodePool& pool, RandomStream root)
    : timeline_(*pool.market, root, pool.label(kInstanceTypeLabel), pool.label(kZoneLabel)),
      reclaims_(pool.is_spot()),
      present_(timeline_.next()),
      next_(timeline_.next()) {}

void SpotCapacity::allow_notice(Millis notice) {
  if (reclaims_) notice_ = std::max(notice_, notice);
}

void SpotCapacity::look_ahead(Millis now) {
  for (; next_.time <= now + notice_; next_ = timeline_.next()) in_view_.push_back(next_);
}

void SpotCapacity::step(Millis now) {
  if (in_view_.empty() || in_view_.front().time > now) return;
  present_ = in_view_.front();
  in_view_.pop_front();
}

void SpotCapacity::catch_up(Millis now) {
  while (!in_view_.empty() && in_view_.front().time <= now) step(now);
  for (; next_.time <= now; next_ = timeline_.next()) present_ = next_;
}

Millis SpotCapacity::next_change() const {
  return std::min(in_view_.empty() ? kNever : in_view_.front().time,
                  next_.time == kNever ? kNever : next_.time - notice_);
}

int SpotCapacity::most_room() const {
  int most = std::max(present_.capacity, timeline_.most_to_come());
  for (const MarketStep& step : in_view_) most = std::max(most, step.capacity);
  if (next_.time != kNever) most = std::max(most, next_.capacity);
  return std::max(0, most - static_cast<int>(tenants_.size()));
}

std::vector<SpotCapacity::Doom> SpotCapacity::choose_victims() {
  std::vector<Doom> dooms;
  if (!reclaims_) return dooms;
  std::vector<std::pair<double, NodeSlotId>> survivors;
  for (MarketStep& step : in_view_) {
    if (step.share == 0 && step.taken == 0 && std::ssize(tenants_) <= step.capacity) continue;
    survivors.clear();
    for (const auto& [slot, tenant] : tenants_) {
      if (tenant.ends > step.time)
        survivors.emplace_back(draw_fraction(tenant.luck.branch(step.time)), slot);
    }
    std::ranges::sort(survivors);
    auto left = std::ssize(survivors);
    for (const auto& [luck, slot] : survivors) {
      if (luck >= step.share && step.taken == 0 && left <= step.capacity) break;
      step.taken = std::max(0, step.taken - 1);
      --left;
      set_end(slot, step.time);
      dooms.push_back({slot, step.time});
    }
  }
  return dooms;
}

}  // namespace muster
