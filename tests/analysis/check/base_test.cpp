#include "tests/support/built.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const std::string kKarpenterPool =
    "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: batch}, spec: {template: "
    "{spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}}\n";
const std::string kOneNode =
    "---\n{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: 8, memory: 32Gi}}}\n";
// A driver and two executors, of one CPU each.
const std::string kSparkManifest =
    "---\n{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: "
    "etl}, spec: {executor: {instances: 2}}}\n";
const std::string kQuotaOfOnePod =
    "---\n{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 1}}}\n";

class Base : public Experiment {
 protected:
  nlohmann::json beside(const Texts& inputs, const std::string& base) {
    const Reply reply = call(Texts{"check"} + inputs + Texts{"--base", base, "-o", "json"});
    EXPECT_THAT(reply.err, testing::Not(HasSubstr("refused")));
    return reply.json();
  }
};

TEST_F(Base, BorrowsEveryKindOfClusterSoThatTheSameJobShowsNoChange) {
  const std::string header = "apiVersion: muster/v1\nkind: Scenario\n";
  const std::string scaled = "nodePools: [{name: p, min: 0, max: 2, allocatable: {cpu: 8}}]\n";
  const std::string job = folder.write("job.yaml", kSparkManifest);
  for (const std::string& cluster :
       {kKarpenterPool, kKarpenterPool + kOneNode, kOneNode + kQuotaOfOnePod,
        header + scaled + "autoscaler: karpenter\n",
        header + scaled + "autoscaler: cluster-autoscaler\nscheduler: volcano\n",
        header + "markets: [{name: m, lifetime: 1h}]\n" + kKarpenterPool}) {
    SCOPED_TRACE(cluster);
    const nlohmann::json result = beside({folder.write("cluster.yaml", cluster), job}, job);
    for (const char* list : {"findings", "resolved", "changes"})
      EXPECT_THAT(result[list], testing::IsEmpty()) << list;
    EXPECT_THAT(result["assumptions"].dump(), HasSubstr("The base borrows"));
  }
}

TEST_F(Base, TakesAQuotaThatComesWithTheJobsForTheChange) {
  const nlohmann::json result = beside({folder.write("cluster.yaml", kOneNode),
                                        folder.write("new.yaml", kSparkManifest + kQuotaOfOnePod)},
                                       folder.write("old.yaml", kSparkManifest));
  EXPECT_THAT(result["findings"].dump(), HasSubstr("ResourceQuota"));
}

TEST_F(Base, BorrowsTheNodesAsTheyWereBeforeSet) {
  const std::string job = folder.write("job.yaml", kSparkManifest);
  const nlohmann::json result = beside({folder.write("cluster.yaml", kOneNode), job, "--set",
                                        "objects.Node.n.status.allocatable.cpu=500m"},
                                       job);
  EXPECT_EQ(result["findings"][0]["rule"], "never-fits");
  EXPECT_EQ(result["changes"][0]["lost"][0], "nodes");
}

TEST_F(Base, ResolvesNoFindingAboutNodesWhenTheNewSideHasNone) {
  const std::string old = folder.write("old.yaml", kKarpenterPool + kSparkManifest);
  ASSERT_THAT(call({"check", old}).out, HasSubstr("driver-on-spot"));
  const nlohmann::json result = beside({folder.write("new.yaml", kSparkManifest)}, old);
  EXPECT_THAT(result["resolved"], testing::IsEmpty());
  EXPECT_EQ(result["changes"][0]["lost"][0], "batch");
}

}  // namespace
}  // namespace muster::test
