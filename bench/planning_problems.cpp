#include "bench/planning_problems.hpp"

#include <fmt/format.h>

#include <array>

#include "base/random.hpp"

namespace muster {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  // Within 15 % of five cents for a CPU-hour, times `share`.
  double price(int cpus, double share = 1) { return cpus * share * between(425, 575) / 10'000; }

 private:
  RandomStream random_;
};

struct Parts {
  std::string pools;
  std::string objectives;
  std::string vary;
};

std::string pool(std::string_view name, int cpus, double price, const std::string& more = "") {
  return fmt::format("- {{name: {}, count: 8, allocatable: {{cpu: {}}}, pricePerHour: {:.4f}{}}}\n",
                     name, cpus, price, more);
}

std::string counts(std::string_view name, int most) {
  return fmt::format("    nodePools.{}.count: {{from: 0, to: {}}}\n", name, most);
}

std::string spot_pool(Dice& dice, std::string_view name, int cpus) {
  const int hours = dice.between(4, 16);
  return pool(name, cpus, dice.price(cpus, 0.45),
              fmt::format(", spot: {{lifetime: {{exponential: {}h}}}}", hours));
}

std::string wait_objective(Dice& dice) {
  return dice.between(0, 1) == 0
             ? fmt::format("- {{metric: wait.mean, atMost: {}m}}\n", dice.between(2, 8))
             : fmt::format("- {{metric: wait.p95, atMost: {}m}}\n", dice.between(10, 30));
}

std::string failure_objective(Dice& dice) {
  return fmt::format("- {{metric: jobs.failedFraction, atMost: {}%}}\n", dice.between(2, 5));
}

// Braces evaluate in order, which the operands of + do not, so each draw has a statement or a
// field.
Parts two_sizes(Dice& dice) {
  Parts parts{pool("small", 6, dice.price(6)), wait_objective(dice),
              counts("small", 29) + counts("big", 11)};
  parts.pools += pool("big", 16, dice.price(16));
  return parts;
}

Parts on_demand_and_spot(Dice& dice) {
  Parts parts{pool("steady", 8, dice.price(8)), wait_objective(dice),
              counts("steady", 18) + counts("spot", 18)};
  parts.pools += spot_pool(dice, "spot", 8);
  parts.objectives += failure_objective(dice);
  return parts;
}

Parts three_sizes(Dice& dice) {
  Parts parts = two_sizes(dice);
  parts.pools += pool("huge", 32, dice.price(32));
  parts.objectives +=
      fmt::format("- {{metric: wait.mean, atMost: {}m, gangSize: 2+}}\n", dice.between(8, 20));
  parts.vary = counts("small", 11) + counts("big", 6) + counts("huge", 4);
  return parts;
}

Parts spot_and_checkpoints(Dice& dice) {
  Parts parts = on_demand_and_spot(dice);
  parts.objectives +=
      fmt::format("- {{metric: jobs.lateFraction, atMost: {}%}}\n", dice.between(6, 12));
  parts.vary =
      counts("steady", 11) + counts("spot", 13) +
      "    workloads.gangs.checkpoint: [null, {every: 5m, cost: 1m}, {every: 20m, cost: 1m}]\n";
  return parts;
}

Parts sizes_spot_and_policy(Dice& dice) {
  Parts parts = two_sizes(dice);
  parts.pools += spot_pool(dice, "spot", 16);
  parts.objectives += failure_objective(dice);
  parts.vary = counts("small", 4) + counts("big", 6) + counts("spot", 6) +
               "    scheduler: [fifo, volcano]\n";
  return parts;
}

// Reserved nodes are cheaper by the hour, but paid for while idle.
Parts reserved_and_autoscaled(Dice& dice) {
  Parts parts{pool("reserved", 8, dice.price(8, 0.6)), wait_objective(dice),
              counts("reserved", 17) + "    nodePools.burst.max: {from: 0, to: 19}\n"};
  parts.pools += fmt::format(
      "- {{name: burst, min: 0, max: 8, allocatable: {{cpu: 8}}, pricePerHour: {:.4f}}}\n",
      dice.price(8));
  parts.pools += "autoscaler: cluster-autoscaler\n";
  return parts;
}

}  // namespace

std::string planning_problem(std::uint64_t seed) {
  constexpr std::array kKinds = {two_sizes,
                                 on_demand_and_spot,
                                 three_sizes,
                                 spot_and_checkpoints,
                                 sizes_spot_and_policy,
                                 reserved_and_autoscaled};
  Dice dice(seed);
  const Parts parts = kKinds.at(seed % kKinds.size())(dice);
  const std::array load = {dice.between(6, 10), dice.between(30, 50), dice.between(2, 3),
                           dice.between(3, 5)};
  return fmt::format(R"(apiVersion: muster/v1
kind: Scenario
horizon: 2d
drain: 1d
scheduler: fifo
nodePools:
{}workloads:
- name: singles
  arrivals: {{poisson: {}/h}}
  runtime: {{exponential: {}m}}
  retries: 1
  gang: {{roles: [{{name: worker, requests: {{cpu: 2}}}}]}}
- name: gangs
  arrivals: {{poisson: {}/h}}
  runtime: {{lognormal: {{median: 40m, p95: 90m}}}}
  deadline: 2h
  retries: 1
  gang: {{roles: [{{name: worker, replicas: {}, requests: {{cpu: 4}}}}]}}
objectives:
{}plan:
  vary:
{})",
                     parts.pools, load[0], load[1], load[2], load[3], parts.objectives, parts.vary);
}

}  // namespace muster
