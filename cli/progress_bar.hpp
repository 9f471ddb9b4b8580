#pragma once

#include <chrono>

#include "cli/command.hpp"

namespace muster {

// A line on standard error that shows long work advancing, and is wiped when the work ends.
// It stays silent off a terminal, and for work that is soon done.
class ProgressBar {
 public:
  using Clock = std::chrono::steady_clock;

  explicit ProgressBar(const Console& console) : console_(console) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share, Clock::time_point now = Clock::now());

 private:
  Console console_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_drawing_ = began_ + std::chrono::milliseconds(500);
  bool drawn_ = false;
};

}  // namespace muster
