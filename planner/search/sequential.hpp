#pragma once

#include "planner/search/evidence.hpp"

// Wald's sequential test of whether a mean is within its bound. It may be consulted after every
// run: stopping as soon as it says so does not raise its chance of error.
//
// It weighs "the mean is at the bound" against "it has some room", counted in deviations of one
// run.
namespace muster::planning {

// A point with less may be given up, although it passes.
inline constexpr double kRoomWorthProving = 0.2;

// For a mean that is past its bound, the chance that this is ever true is at most 1 - confidence,
// if runs are no more skewed than exponential ones.
[[nodiscard]] bool is_proved(const Reading& reading, double confidence);

// How strongly the runs speak against its having that much room. It adds up over separate seeds,
// and from 1 on more runs are not worth having.
[[nodiscard]] double futility(const Reading& reading, double room_wanted);

}  // namespace muster::planning
