#include "base/distribution.hpp"

#include <algorithm>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>

#include "base/overloaded.hpp"

namespace muster {
namespace {

Millis scaled(Millis time, double factor) {
  return std::llround(
      std::min(static_cast<double>(time) * factor, static_cast<double>(kLongestDuration)));
}

Millis draw_lognormal(const Lognormal& shape, RandomStream& stream) {
  const double spread = static_cast<double>(shape.p95) / static_cast<double>(shape.median);
  const double sigma = std::log(spread) / kNormalP95;
  const double factor = std::exp(sigma * boost::random::normal_distribution<>()(stream));
  return std::max(shape.min, scaled(shape.median, factor));
}

Millis draw_weibull(const Weibull& weibull, RandomStream& stream) {
  return scaled(weibull.scale, std::pow(draw_unit_exponential(stream), 1 / weibull.shape));
}

Millis draw_empirical(const Empirical& sample, RandomStream& stream) {
  const std::size_t last = sample.values.size() - 1;
  return sample.values[boost::random::uniform_int_distribution<std::size_t>(0, last)(stream)];
}

}  // namespace

double draw_fraction(RandomStream stream) { return boost::random::uniform_01<>()(stream); }

double draw_unit_exponential(RandomStream& stream) {
  return boost::random::exponential_distribution<>()(stream);
}

Millis typical(const Distribution& distribution) {
  return std::visit(
      Overloaded{[](const FixedDuration& fixed) { return fixed.value; },
                 [](const Exponential& each) { return each.mean; },
                 [](const Lognormal& shape) { return shape.median; },
                 [](const Weibull& weibull) { return weibull.scale; },
                 [](const Empirical& sample) { return sample.values[sample.values.size() / 2]; },
                 [](const Uniform& range) { return (range.min + range.max) / 2; }},
      distribution);
}

Millis draw(const Distribution& distribution, RandomStream& stream) {
  return std::visit(
      Overloaded{
          [](const FixedDuration& fixed) { return fixed.value; },
          [&](const Exponential& each) { return scaled(each.mean, draw_unit_exponential(stream)); },
          [&](const Lognormal& shape) { return draw_lognormal(shape, stream); },
          [&](const Weibull& weibull) { return draw_weibull(weibull, stream); },
          [&](const Empirical& sample) { return draw_empirical(sample, stream); },
          [&](const Uniform& range) {
            return boost::random::uniform_int_distribution<Millis>(range.min, range.max)(stream);
          }},
      distribution);
}

}  // namespace muster
