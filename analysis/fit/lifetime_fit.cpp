#include <fmt/format.h>

#include <algorithm>
#include <boost/math/tools/roots.hpp>
#include <cmath>

#include "analysis/fit/spot_fit.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr int kEmpiricalValues = 50;
constexpr auto kAgesShown = std::to_array({10 * kMinute, kHour, 6 * kHour, 23 * kHour, 7 * kDay});

// The Kaplan-Meier estimate of the share of nodes that survive past each time at which one was
// reclaimed.
class KaplanMeier {
 public:
  // Requires: `lives` is sorted by length, and among equal lengths the reclaimed come before the
  // censored.
  explicit KaplanMeier(std::span<const ObservedLife> lives) : longest_(lives.back().length) {
    double share = 1;
    auto at_risk = static_cast<double>(lives.size());
    for (const ObservedLife& life : lives) {
      if (!life.censored) steps_.emplace_back(life.length, share *= 1 - 1 / at_risk);
      --at_risk;
    }
  }

  [[nodiscard]] double past(Millis age) const {
    const auto after = std::ranges::upper_bound(steps_, age, {}, &Step::first);
    return after == steps_.begin() ? 1 : std::prev(after)->second;
  }

  // Nodes that outlive the record count as lost at its end.
  [[nodiscard]] Empirical quantiles() const {
    Empirical sample;
    for (int i = 0; i < kEmpiricalValues; ++i) {
      const double left = 1 - (i + 0.5) / kEmpiricalValues;
      const auto step = std::ranges::lower_bound(steps_, left, std::greater(), &Step::second);
      sample.values.push_back(
          as_printed(static_cast<double>(step == steps_.end() ? longest_ : step->first)));
    }
    return sample;
  }

 private:
  using Step = std::pair<Millis, double>;

  Millis longest_;
  std::vector<Step> steps_;
};

// Detects a cap on lifetimes, which shows as a cluster of losses, a tenth or more, just below the
// longest life. Marks those lives as censored, as the market did not end them. Returns the cap, or
// kNever.
Millis censor_at_cap(std::span<ObservedLife> lives) {
  const auto is_reclaimed = [](const ObservedLife& life) { return !life.censored; };
  const Millis nearly_longest = lives.back().length / 20 * 19;
  const std::span late(std::ranges::lower_bound(lives, nearly_longest, {}, &ObservedLife::length),
                       lives.end());
  const auto late_losses = std::ranges::count_if(late, is_reclaimed);
  if (late_losses < 5 || 10 * late_losses < std::ranges::count_if(lives, is_reclaimed))
    return kNever;
  for (ObservedLife& life : late) life.censored = true;
  const Millis median = late[late.size() / 2].length;
  return as_printed(static_cast<double>(median));
}

// The maximum-likelihood fit. The shape is fitted too, unless it is given.
Weibull likeliest_weibull(std::span<const ObservedLife> lives, std::optional<double> shape) {
  // Lengths are taken as shares of the longest, so that their powers stay small.
  const auto longest = static_cast<double>(lives.back().length);
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (const ObservedLife& life : lives)
      total += term(static_cast<double>(life.length) / longest, life.censored ? 0 : 1);
    return total;
  };
  const auto exposure = [&](double k) {
    return sum([&](double t, int) { return std::pow(t, k); });
  };
  const double losses = sum([](double, int lost) { return lost; });
  const double mean_log = sum([](double t, int lost) { return lost * std::log(t); }) / losses;
  const auto slope = [&](double k) {
    return 1 / k + mean_log -
           sum([&](double t, int) { return std::pow(t, k) * std::log(t); }) / exposure(k);
  };
  constexpr double kFlattest = 0.1;
  constexpr double kSteepest = 50;
  if (!shape && slope(kFlattest) <= 0) shape = kFlattest;
  if (!shape && slope(kSteepest) >= 0) shape = kSteepest;
  if (!shape) {
    const auto bracket = boost::math::tools::bisect(
        slope, kFlattest, kSteepest, [](double a, double b) { return b - a < 1e-4; });
    shape = std::round(bracket.first * 100) / 100;
  }
  return {as_printed(longest * std::pow(exposure(*shape) / losses, 1 / *shape)), *shape};
}

double share_past(Millis age, const Market& market) {
  if (age >= market.max_lifetime) return 0;
  if (!market.lifetime) return 1;
  if (const auto* sample = std::get_if<Empirical>(&*market.lifetime)) {
    const auto longer = sample->values.end() - std::ranges::upper_bound(sample->values, age);
    return static_cast<double>(longer) / kEmpiricalValues;
  }
  const auto* weibull = std::get_if<Weibull>(&*market.lifetime);
  return std::exp(-std::pow(to_hours(age) / to_hours(typical(*market.lifetime)),
                            weibull != nullptr ? weibull->shape : 1));
}

}  // namespace

FittedSpotModel fit_lifetimes(std::vector<ObservedLife> lives, LifetimeModel model,
                              const Origin& origin) {
  const auto reclaimed = [&] { return std::ranges::count(lives, false, &ObservedLife::censored); };
  if (reclaimed() == 0) throw InputError(origin, "no node is ever lost", "record for longer");
  std::ranges::sort(lives, {},
                    [](const auto& life) { return std::pair(life.length, life.censored); });
  const KaplanMeier survival(lives);
  FittedSpotModel fit{.subject = fmt::format("{}, of which {} ended in a loss",
                                             counted(std::ssize(lives), "lifetime"), reclaimed())};
  if (model == LifetimeModel::kEmpirical) {
    fit.market.lifetime = survival.quantiles();
    if (survival.past(lives.back().length) > 0.5 / kEmpiricalValues)
      fit.notes.warn(origin, "no node of this model outlives the longest life in the record");
  } else if (fit.market.max_lifetime = censor_at_cap(lives); reclaimed() > 0) {
    fit.market.lifetime = model == LifetimeModel::kWeibull
                              ? Distribution(likeliest_weibull(lives, std::nullopt))
                              : Exponential{likeliest_weibull(lives, 1).scale};
  }
  for (const Millis age : kAgesShown) {
    if (age >= lives.back().length) break;
    const std::string text = format_duration(age);
    fit.statistics.push_back({"alive" + text, "alive after " + text,
                              FittedSpotModel::Statistic::Format::kShare, survival.past(age),
                              share_past(age, fit.market)});
  }
  fit.notes.warn({},
                 "lifetimes alone show no batches or outages, so this model flatters the market");
  return fit;
}

}  // namespace muster
