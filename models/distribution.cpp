#include "models/distribution.hpp"

#include <algorithm>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>

#include "models/overloaded.hpp"

namespace muster {
namespace {

constexpr double kNormalP95 = 1.6448536269514722;

Millis scaled(Millis time, double factor) {
  return std::llround(
      std::min(static_cast<double>(time) * factor, static_cast<double>(kLongestDuration)));
}

Millis draw_lognormal(const Lognormal& shape, RandomStream& stream) {
  const double spread = static_cast<double>(shape.p95) / static_cast<double>(shape.median);
  const double sigma = std::log(spread) / kNormalP95;
  return scaled(shape.median, std::exp(sigma * boost::random::normal_distribution<>()(stream)));
}

}  // namespace

double draw_unit_exponential(RandomStream& stream) {
  return boost::random::exponential_distribution<>()(stream);
}

Millis typical(const Distribution& distribution) {
  return std::visit(Overloaded{[](const Fixed& fixed) { return fixed.value; },
                               [](const Exponential& each) { return each.mean; },
                               [](const Lognormal& shape) { return shape.median; },
                               [](const Uniform& range) { return (range.min + range.max) / 2; }},
                    distribution);
}

Millis draw(const Distribution& distribution, RandomStream& stream) {
  return std::visit(
      Overloaded{
          [](const Fixed& fixed) { return fixed.value; },
          [&](const Exponential& each) { return scaled(each.mean, draw_unit_exponential(stream)); },
          [&](const Lognormal& shape) { return draw_lognormal(shape, stream); },
          [&](const Uniform& range) {
            return boost::random::uniform_int_distribution<Millis>(range.min, range.max)(stream);
          }},
      distribution);
}

}  // namespace muster
