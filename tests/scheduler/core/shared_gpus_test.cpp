#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/random/uniform_int_distribution.hpp>

#include "base/text.hpp"
#include "scheduler/core/placement/node_index.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "tests/support/play.hpp"
#include "tests/support/shared.hpp"

namespace muster::test {
namespace {

// Each job is {share, arrival, priority class}, and runs for 100 s on one node of two GPUs.
std::string sharing(const std::vector<std::tuple<int, int, std::string>>& jobs) {
  std::string text = fmt::format(
      "nodePools: [{{name: n, count: 1, allocatable: {{cpu: 9, {}: 2000}}}}]\nworkloads:\n",
      kGpuShareName);
  int number = 0;
  for (const auto& [share, time, priority] : jobs) {
    text += fmt::format(
        "- {{name: w{}, arrivals: {{at: [{}s]}}, runtime: 100s, priorityClassName: {}, {}}}\n",
        ++number, time, priority, gang(1, fmt::format("{}: {}", kGpuShareName, share)));
  }
  return text + priority_classes();
}

TEST(SharedGpus, AFractionMustFitOnOneDeviceUnderEveryScheduler) {
  for (const std::string scheduler : {"kube", "volcano", "fifo"}) {
    SCOPED_TRACE(scheduler);
    const auto last_wait = [&](int first, int second, int third) {
      return Play(sharing({{first, 0, "low"}, {second, 10, "low"}, {third, 20, "low"}}),
                  {"scheduler=" + scheduler})
          .of("w3", "wait.max");
    };
    EXPECT_GE(last_wait(600, 600, 600), 80);
    EXPECT_LE(last_wait(600, 600, 400), 1);
    // Two small shares go together, and leave a device whole.
    EXPECT_LE(last_wait(300, 300, 1000), 1);
    EXPECT_GE(last_wait(600, 100, 2000), 90);
  }
}

TEST(SharedGpus, PreemptionClearsOneDevice) {
  // The devices hold 500 + 400 and 600. By sums alone, the 400 would be victim enough.
  const std::string jobs =
      sharing({{500, 0, "mid"}, {600, 1, "mid"}, {400, 2, "low"}, {800, 10, "high"}});
  const Play kube(jobs);
  EXPECT_EQ(kube.of("w4", "wait.max"), 0);
  EXPECT_EQ(kube.of("w1", "pods.preempted") + kube.of("w2", "pods.preempted"), 1);
}

// The best fit of Weng et al., "Beware of Fragmentation", USENIX ATC 2023.
class BestFit final : public NodePolicy {
 public:
  explicit BestFit(const Cluster& cluster)
      : nodes_(&cluster.nodes()), gpu_(cluster.catalog().resources().gpu_share()) {}

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const auto left = [&](ResourceId resource) {
        return static_cast<double>(nodes_->idle(nodes[i], resource) - cls.request[resource]);
      };
      scores[i] =
          nodes_->has_room(nodes[i], cls) ? 2 - left(kCpu) / 128'000 - left(gpu_) / 8'000 : kNoFit;
    }
  }
  [[nodiscard]] const PreferenceWeights& weights(const PodClass& /*cls*/) const override {
    return weights_;
  }
  [[nodiscard]] bool yields_to(const PodClass& /*cls*/,
                               const PodClass& /*nominee*/) const override {
    return false;
  }

 private:
  const NodeTable* nodes_;
  ResourceId gpu_;
  PreferenceWeights weights_;
};

// Both of Alibaba's lists begin with a name, millicores, MiB and a count of GPUs.
std::vector<ResourceList> sizes_in(const std::string& path, bool are_pods) {
  const std::string text = contents_of(in_shared(path));
  std::vector<ResourceList> sizes;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() < 5 || !parse_integer(cells[1])) continue;
    const auto number = [&](std::size_t cell) { return *parse_integer(cells[cell]); };
    sizes.push_back(
        {{"cpu", Quantity::thousandths(number(1))},
         {"memory", Quantity::mebibytes(number(2))},
         {std::string(kGpuShareName), Quantity::whole(number(3) * (are_pods ? number(4) : 1000))}});
    if (!are_pods) sizes.back()["pods"] = Quantity::whole(1000);
  }
  return sizes;
}

// The pods come in a random order, and then random ones again until they ask for 130 % of the GPUs.
double percent_packed(const Catalog& catalog, const std::vector<ResourceList>& nodes,
                      std::vector<ClassId> pods, std::uint64_t seed) {
  RandomStream random(seed);
  Cluster cluster(catalog, random.branch("ties"));
  const KindId kind = cluster.intern({});
  for (const ResourceList& node : nodes) cluster.add_node(kind, catalog.resources().dense(node));
  const BestFit policy(cluster);
  EligibilityTable eligibility(cluster.nodes());
  NodeIndex index(cluster, policy, eligibility);
  const ResourceId gpu = catalog.resources().gpu_share();
  const std::int64_t capacity = cluster.nodes().total_allocatable()[gpu];
  Cycle cycle;
  for (std::size_t next = 0, asked = 0; asked < static_cast<std::size_t>(capacity * 13 / 10);
       ++next) {
    const std::size_t from = next < pods.size() ? next : 0;
    std::swap(
        pods[from],
        pods[boost::random::uniform_int_distribution<std::size_t>(from, pods.size() - 1)(random)]);
    asked += catalog[pods[from]].gpu_share;
    const auto node = index.best_node(pods[from]);
    if (!node) continue;
    Transaction binding(cluster);
    binding.place(cluster.create_pod(pods[from], kNo<GroupId>, {}), *node);
    binding.commit(cycle);
  }
  return 100.0 * static_cast<double>(cluster.nodes().total_requested()[gpu]) /
         static_cast<double>(capacity);
}

TEST(SharedGpus, BestFitPacksAlibabasListAsInThePaper) {
  const std::string folder = "data/alibaba-gpu-2023/";
  if (!has_shared(folder)) GTEST_SKIP() << "Alibaba's lists are absent";
  Catalog catalog(ResourceTable({std::string(kGpuShareName)}), {});
  std::vector<ClassId> pods;
  for (const ResourceList& size : sizes_in(folder + "openb_pod_list_default.csv", true)) {
    PodTemplate pod;
    pod.main_container().requests = size;
    pods.push_back(catalog.intern(pod, {}));
  }
  const std::vector<ResourceList> nodes = sizes_in(folder + "openb_node_list_gpu_node.csv", false);
  constexpr int kSeeds = 10;
  double mean = 0;
  for (int seed = 1; seed <= kSeeds; ++seed)
    mean += percent_packed(catalog, nodes, pods, seed) / kSeeds;
  RecordProperty("percentPacked", std::to_string(mean));
  EXPECT_NEAR(mean, 93.08, 1);
}

}  // namespace
}  // namespace muster::test
