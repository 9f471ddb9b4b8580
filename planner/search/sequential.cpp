#include "planner/search/sequential.hpp"

#include <algorithm>
#include <cmath>

namespace muster::planning {
namespace {

// The chance that a point with just the room that is wanted is given up.
constexpr double kChanceOfGivingUp = 0.05;
// A rare disaster widens the deviation as much as it raises the mean, and would keep the question
// open for hundreds of runs. So past this many times the bound, a deviation is no excuse.
constexpr double kWidestExcuse = 0.7;

// The logarithm of the likelihood ratio. Requires: the deviation is above 0.
double weight_of_evidence(const Reading& reading, double deviation, double room_wanted) {
  const auto runs = static_cast<double>(reading.estimate.sample.size());
  return runs * room_wanted * (reading.room() / deviation - room_wanted / 2);
}

// Waits are skewed: runs that happen to be good also happen to be alike. Taken at their own
// deviation, exponential runs would prove a mean at its bound twice as often as is allowed.
double cautious_deviation(const Sample& sample) {
  return sample.deviation() * (1 + 3 / std::sqrt(static_cast<double>(sample.size())));
}

}  // namespace

bool is_proved(const Reading& reading, double confidence) {
  if (!reading.met(confidence)) return false;
  const double deviation = cautious_deviation(reading.estimate.sample);
  return deviation == 0 ||
         weight_of_evidence(reading, deviation, kRoomWorthProving) >= -std::log(1 - confidence);
}

double futility(const Reading& reading, double room_wanted) {
  if (!reading.unmeasured.empty()) return HUGE_VAL;
  const bool missed = reading.room() < 0;
  double deviation = reading.estimate.sample.deviation();
  if (missed) deviation = std::min(deviation, kWidestExcuse * std::abs(reading.objective.bound));
  if (deviation == 0) return missed ? HUGE_VAL : 0;
  return weight_of_evidence(reading, deviation, room_wanted) / std::log(kChanceOfGivingUp);
}

}  // namespace muster::planning
