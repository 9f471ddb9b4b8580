#include "cli/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text/text_table.hpp"

namespace muster {
namespace {

constexpr int kWidth = 30;
constexpr std::string_view kWipeLine = "\r\x1b[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_) *console_.err << kWipeLine << std::flush;
}

void ProgressBar::show(double share, Clock::time_point now) {
  if (!console_.interactive || now < next_drawing_ || share <= 0) return;
  next_drawing_ = now + std::chrono::milliseconds(100);
  drawn_ = true;
  share = std::min(share, 1.0);
  const double left = std::chrono::duration<double>(now - began_).count() * (1 - share) / share;
  *console_.err << fmt::format("{}[{:<{}}] {:3.0f}%, about {} left", kWipeLine,
                               std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                               share * 100, show_seconds(std::ceil(left)))
                << std::flush;
}

}  // namespace muster
