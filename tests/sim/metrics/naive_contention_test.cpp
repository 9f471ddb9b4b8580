// Sets the results on fragmentation and fairness against a recomputation from every node and job at
// every instant.

#include <map>

#include "base/path.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gangs.hpp"
#include "tests/support/seeds.hpp"

namespace muster::test {
namespace {

constexpr std::array kTeamQuotas = {4.0, 10.0, 16.0};

std::string random_gang(Dice& dice, int number) {
  const std::string where = dice.pick({"", "", "nodeSelector: {size: big}",
                                       "nodeSelector: {size: small}", "tolerations: [{key: k}]"});
  const int gpus = dice.between(0, where.find("small") == std::string::npos ? 8 : 4);
  const int cpus = dice.between(1, 12);
  const int pods = dice.between(1, 3);
  const int every = dice.between(40, 400);
  const int runtime = dice.between(30, 500);
  return fmt::format(
      "\n- {{name: w{}, queue: q{}, count: 6, start: {}s, arrivals: {{every: {}s}}, runtime: {}s, "
      "{}}}",
      number, number % kTeamQuotas.size(), number, every, runtime,
      gang(pods, fmt::format("cpu: {}, nvidia.com/gpu: {}", cpus, gpus), where));
}

std::string crowded_gpus(std::uint64_t seed, const std::string& scheduler) {
  Dice dice(seed);
  const int big = dice.between(1, 4);
  const int small = dice.between(1, 4);
  const int growth = dice.between(100, 900);
  std::string text = fmt::format(
      "scheduler: {}\nevents: [{{at: {}s, resize: {{pool: small, count: 5}}}}]\nnodePools:\n"
      "- {{name: big, count: {}, labels: {{size: big}}, pricePerHour: 24, allocatable: {{cpu: 16, "
      "nvidia.com/gpu: 8}}}}\n"
      "- {{name: small, count: {}, labels: {{size: small}}, pricePerHour: 5, allocatable: {{cpu: "
      "24, nvidia.com/gpu: 4}}}}\n"
      "- {{name: apart, count: 1, taints: [{{key: k, effect: NoSchedule}}], pricePerHour: 9, "
      "allocatable: {{cpu: 32, nvidia.com/gpu: 8}}}}\nworkloads:",
      scheduler, growth, big, small);
  for (int number = 0; number < 7; ++number) text += random_gang(dice, number);
  if (scheduler != "kueue") return text;
  for (std::size_t team = 0; team < kTeamQuotas.size(); ++team) {
    text += kueue_object(
        "ClusterQueue", fmt::format("q{}", team),
        fmt::format("cohortName: c, namespaceSelector: {{}}, resourceGroups: [{{coveredResources: "
                    "[nvidia.com/gpu], flavors: [{{name: f, resources: [{{name: nvidia.com/gpu, "
                    "nominalQuota: {}}}]}}]}}]",
                    kTeamQuotas.at(team)));
  }
  return text + kueue_configuration(
                    "resources: {excludeResourcePrefixes: [cpu]}, featureGates: "
                    "{DisableWaitForPodsReady: true}");
}

class NaiveContention final : public Observer {
 public:
  // By a metric's path, which follows "WORKLOAD " for those of a workload.
  using Figures = std::map<std::string, double>;

  void observe(Millis /*now*/, const Event& event) override {
    if (const auto* submitted = std::get_if<event::JobSubmitted>(&event))
      jobs_[submitted->job.id] = submitted->job.plan;
    if (const auto* ended = std::get_if<event::JobEnded>(&event)) jobs_.erase(ended->job.id);
  }

  void inspect(Millis now, const Cluster& cluster) override {
    advance(to_seconds(now));
    rates_.clear();
    stranded_.clear();
    gpu_ = cluster.catalog().resources().find("nvidia.com/gpu");
    std::map<JobId, int> held;
    std::array<double, kTeamQuotas.size()> used{};
    for (const Pod& pod : cluster.pods()) {
      if (!pod.held()) continue;
      ++held[pod.owner.job];
      used.at(team_of(*jobs_.at(pod.owner.job))) +=
          static_cast<double>(cluster.catalog()[pod.cls].request[gpu_]);
    }
    add_lending(used);
    for (const auto& [id, plan] : jobs_) {
      const int lacking = plan->roles.front().replicas - held[id];
      if (lacking == 0) continue;
      const PodClass& cls = cluster.catalog()[plan->roles.front().cls];
      add_wait(cluster.nodes(), plan->workload->name, cls, lacking);
      const std::size_t team = team_of(*plan);
      const auto asked = static_cast<double>(lacking * cls.request[gpu_]);
      if (asked > 0 && used.at(team) + asked <= kTeamQuotas.at(team))
        rates_[format_path({"fairness", plan->queue, "waitedUnderQuota"})] = 1;
    }
    add_stranded(cluster);
  }

  const Figures& advance(double seconds) {
    for (const auto& [path, rate] : rates_) sums_[path] += rate * (seconds - since_);
    since_ = seconds;
    return sums_;
  }

 private:
  static std::size_t team_of(const JobPlan& plan) {
    return plan.workload_index % kTeamQuotas.size();
  }

  void add_wait(const NodeTable& nodes, const std::string& name, const PodClass& cls, int pods) {
    std::vector<NodeId> usable;
    Amounts free = Amounts::Zero(cls.request.size());
    std::int64_t room = 0;
    for (const NodeId node : nodes.slots()) {
      if (!eligibility(cls.pod->constraints, nodes.kinds()[nodes.kind_of(node)]).allowed() ||
          !nodes.could_hold(node, cls))
        continue;
      usable.push_back(node);
      std::int64_t fits = pods;
      for (const auto& [resource, amount] : cls.needs) {
        free[resource] += nodes.idle(node, resource);
        fits = std::min(fits, nodes.idle(node, resource) / amount);
      }
      room += fits;
    }
    const bool is_full = (free < cls.request * pods).any();
    const bool is_scattered = !is_full && room < pods;
    rates_[name + " waited.full"] += is_full ? 1 : 0;
    rates_[name + " waited.scattered"] += is_scattered ? 1 : 0;
    rates_[name + " waited.other"] += is_full || is_scattered ? 0 : 1;
    for (const NodeId node : is_scattered ? usable : std::vector<NodeId>()) {
      for (const ResourceNeed& need : cls.needs) stranded_.emplace(node, need.resource);
    }
  }

  void add_stranded(const Cluster& cluster) {
    const NodeTable& nodes = cluster.nodes();
    const std::map<std::int64_t, double> prices = {{16000, 24}, {24000, 5}, {32000, 9}};
    for (const auto& [node, resource] : stranded_) {
      if (resource == kPods) continue;
      const std::string& name = cluster.catalog().resources().name(resource);
      const double free = static_cast<double>(nodes.idle(node, resource)) / 3600;
      rates_[format_path({"strandedHours", name})] += free / (resource == kCpu ? 1000 : 1);
      rates_[format_path({"strandedCost", name})] +=
          prices.at(nodes.allocatable(node, kCpu)) * free /
          static_cast<double>(nodes.allocatable(node, resource));
    }
  }

  void add_lending(const std::array<double, kTeamQuotas.size()>& used) {
    double borrowed = 0;
    double unused = 0;
    for (std::size_t team = 0; team < used.size(); ++team) {
      borrowed += std::max(0.0, used.at(team) - kTeamQuotas.at(team));
      unused += std::max(0.0, kTeamQuotas.at(team) - used.at(team));
    }
    for (std::size_t team = 0; team < used.size(); ++team) {
      const double over = used.at(team) - kTeamQuotas.at(team);
      for (const auto& [level, amount] : {std::pair("usedHours", used.at(team)),
                                          {"borrowedHours", std::max(0.0, over)},
                                          {"lentHours", over < 0 ? -over * borrowed / unused : 0}})
        rates_[format_path({"fairness", fmt::format("q{}", team), level, "nvidia.com/gpu"})] =
            amount / 3600;
    }
  }

  std::map<JobId, const JobPlan*> jobs_;
  ResourceId gpu_ = kNoResource;
  std::set<std::pair<NodeId, ResourceId>> stranded_;
  // By the second.
  Figures rates_;
  Figures sums_;
  double since_ = 0;
};

// Returns the sum of the figures whose paths have `witness`, so that a test can tell that it saw
// some.
double expect_naive_figures(const std::string& scheduler, const Texts& compared,
                            const std::string& witness) {
  double seen = 0;
  const Seeds seeds(15);
  for (std::int64_t seed = seeds.first; seed < seeds.end; ++seed) {
    const std::string body = crowded_gpus(seed, scheduler);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, body));
    NaiveContention naive;
    const Play run(body, {}, {.observers = {&naive}});
    for (const auto& [key, expected] : naive.advance(run["duration"])) {
      const auto has = [&](const std::string& part) { return key.find(part) != std::string::npos; };
      if (std::ranges::none_of(compared, has)) continue;
      const auto parts = split(key, ' ');
      EXPECT_NEAR(
          parts.size() == 1 ? run[key] : run.of(std::string(parts[0]), std::string(parts[1])),
          expected, 1e-6)
          << key;
      seen += has(witness) ? expected : 0;
    }
  }
  return seen;
}

TEST(Contention, SplitsWaitsAndStrandsRoomAsARecomputationDoes) {
  for (const std::string scheduler : {"kube", "fifo", "kube-gang", "coscheduling"})
    EXPECT_GT(expect_naive_figures(scheduler, {"waited.", "stranded"}, "strandedHours"), 0);
}

// The recomputation does not know which jobs a queue holds back.
TEST(Contention, SetsQueuesAgainstTheirQuotasAsARecomputationDoes) {
  EXPECT_GT(expect_naive_figures("kueue", {"waited.full", "fairness"}, "waitedUnderQuota"), 0);
}

}  // namespace
}  // namespace muster::test
