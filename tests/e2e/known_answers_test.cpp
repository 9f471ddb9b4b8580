#include <gtest/gtest.h>

#include "import/inputs.hpp"
#include "planner/trials/repeated_runs.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

// Each file's opening comment derives its answer.
struct Known {
  std::string file;
  int runs;
  std::vector<std::string> metric;
  double answer;
  double tolerance = 0;
};

class KnownAnswer : public testing::TestWithParam<Known> {};

TEST_P(KnownAnswer, IsReproduced) {
  const Known& known = GetParam();
  const CompiledScenario compiled(
      Inputs::read({in_source_tree("tests/known_answers/" + known.file + ".yaml")}).scenario());
  const Summary summary = run_trials(compiled, {.runs = known.runs});
  EXPECT_NEAR(estimate_at(summary.estimates(), known.metric).sample.mean().value_or(-1),
              known.answer, known.answer * known.tolerance);
}

INSTANTIATE_TEST_SUITE_P(
    Scenarios, KnownAnswer,
    testing::Values(Known{"erlang-c", 10, {"wait", "mean"}, 736.5, 0.08},
                    Known{"whole-cluster-gang", 10, {"wait", "mean"}, 4200, 0.08},
                    Known{"spot-checkpoint", 300, {"turnaround", "mean"}, 93416, 0.035},
                    Known{"spot-restart", 2000, {"turnaround", "mean"}, 30929, 0.05},
                    Known{"preemption", 1, {"makespan"}, 5400},
                    Known{"taints-and-bill", 1, {"cost", "total"}, 72},
                    Known{"podgroup-minimum-unmet", 1, {"pods", "bound"}, 0},
                    Known{"spark-deadlock", 1, {"deadlocks"}, 1},
                    Known{"spark-deadlock-without-group", 1, {"deadlocks"}, 1},
                    Known{"spark-min-resources", 1, {"makespan"}, 1200, 0.005}),
    [](const auto& each) {
      std::string name = each.param.file;
      std::ranges::replace(name, '-', '_');
      return name;
    });

}  // namespace
}  // namespace muster::test
