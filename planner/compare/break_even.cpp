#include "planner/compare/break_even.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "planner/bisection.hpp"

namespace muster {
namespace {

class BreakEvenSearch {
 public:
  BreakEvenSearch(TrialRunner& runner, const Variant& variant, const BreakEvenQuestion& question)
      : runner_(&runner), question_(&question), arms_{{{}, {variant.change}}} {
    result_.variant = variant.name;
    const PlanVariable& variable = question.variable;
    if (!variable.ordered || variable.size() < 2) {
      throw InputError(variable.origin, "these values are no range", "write PATH=FROM..TO");
    }
    for (Arm& arm : arms_) arm.varies = runner.can_run(arm.change.with(variable.at(0)));
    // If neither the base nor the variant accepts the variable, this throws the reason.
    if (!arms_[0].varies) static_cast<void>(runner.compiled(variant.change.with(variable.at(0))));
    for (const Arm& arm : arms_) {
      static_cast<void>(runner.compiled(change_at(arm, variable.size() - 1)));
    }
    find_metric();
  }

  BreakEven run() {
    const int last = question_->variable.size() - 1;
    const auto mean = [&](int index) { return delta_at(index).mean().value_or(NAN); };
    const double first_sign = mean(0) < 0 ? -1 : 1;
    const auto clear = [&](int index, double sign) {
      return sign * mean(index) > delta_at(index).ci95().value_or(HUGE_VAL);
    };
    if (!(first_sign * mean(last) <= 0) || (mean(0) == 0 && mean(last) == 0)) return result_;
    const int before = last_that([&](int at) { return first_sign * mean(at) > 0; }, 0, last);
    result_.value = std::abs(mean(before)) < std::abs(mean(before + 1)) ? before : before + 1;
    if (clear(0, first_sign)) {
      result_.low =
          last_that([&](int at) { return at <= before && clear(at, first_sign); }, 0, last);
    }
    if (clear(last, -first_sign)) {
      const auto unclear = [&](int at) { return at <= before || !clear(at, -first_sign); };
      result_.high = last_that(unclear, 0, last) + 1;
    }
    return result_;
  }

 private:
  // The base or the variant, and whether the variable applies to it.
  struct Arm {
    VariantChange change;
    bool varies = false;
  };

  [[nodiscard]] VariantChange change_at(const Arm& arm, int index) const {
    return arm.varies ? arm.change.with(question_->variable.at(index)) : arm.change;
  }

  void find_metric() {
    for (const PathStep& step : question_->metric) metric_.push_back(step.name);
    const auto compiled = runner_->compiled(arms_[1].change);
    const Summary empty(*compiled);
    std::vector<std::string> known;
    for (const Estimate& estimate : empty.estimates()) {
      if (estimate.path == metric_) return;
      known.push_back(format_path(estimate.path));
    }
    const std::string name = format_path(metric_);
    throw InputError(Origin::of("--metric"), "there is no metric " + in_quotes(name),
                     suggestion(name, known));
  }

  const SampleStatistics& delta_at(int index) {
    if (!result_.deltas.contains(index)) {
      std::vector<TrialSeries> series;
      series.reserve(arms_.size());
      for (const Arm& arm : arms_) {
        series.push_back({change_at(arm, index), question_->seed, question_->runs});
      }
      const double left =
          std::log2(question_->variable.size()) + 4 - static_cast<double>(result_.deltas.size());
      runner_->expect(std::max(0, static_cast<int>(left)) * 2 * question_->runs);
      const std::vector<Measurement> both = runner_->measure(series);
      result_.deltas[index] = estimate_at(paired_deltas(both[0], both[1], std::nullopt), metric_);
    }
    return result_.deltas[index].sample;
  }

  TrialRunner* runner_;
  const BreakEvenQuestion* question_;
  // The base, and the variant.
  std::array<Arm, 2> arms_;
  std::vector<std::string> metric_;
  BreakEven result_;
};

}  // namespace

BreakEven find_break_even(TrialRunner& runner, const Variant& variant,
                          const BreakEvenQuestion& question) {
  return BreakEvenSearch(runner, variant, question).run();
}

void check_break_even(TrialRunner& runner, const Variant& variant,
                      const BreakEvenQuestion& question) {
  static_cast<void>(BreakEvenSearch(runner, variant, question));
}

}  // namespace muster
