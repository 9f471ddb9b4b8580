#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/maps.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kNodeWithDisks =
    "horizon: 1h\n---\n{kind: Node, metadata: {name: n, labels: {kubernetes.io/hostname: n}}, "
    "status: {allocatable: {cpu: 8}}}\n";

std::string dumped_class(const std::string& name, const std::string& mode,
                         const std::string& provisioner = "disk.example.com") {
  return fmt::format(
      "---\n{{kind: StorageClass, metadata: {{name: {}, uid: u}}, volumeBindingMode: {}, "
      "provisioner: {}}}\n",
      name, mode, provisioner);
}

const std::string kDumpedClasses =
    dumped_class("now", "Immediate") + dumped_class("late", "WaitForFirstConsumer") +
    dumped_class("local", "WaitForFirstConsumer", "kubernetes.io/no-provisioner");

std::string claim_object(const std::string& metadata, const std::string& spec,
                         const std::string& phase = "") {
  return fmt::format(
      "---\n{{kind: PersistentVolumeClaim, metadata: {{name: {}}}, spec: {{{}}}{}}}\n", metadata,
      spec, phase.empty() ? "" : ", status: {phase: " + phase + "}");
}

std::string local_disk(const std::string& name) {
  return "---\n{kind: PersistentVolume, metadata: {name: " + name +
         "}, status: {phase: Available}, spec: {storageClassName: local, capacity: {storage: 1Gi}, "
         "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: "
         "kubernetes.io/hostname, operator: In, values: [n]}]}]}}}}\n";
}

std::string pod_with_volume(const std::string& name, const std::string& volume,
                            const std::string& more = "", int cpu = 1) {
  return fmt::format(
      "---\n{{kind: Pod, metadata: {{name: {}, uid: u, ownerReferences: [{{kind: ReplicaSet, name: "
      "app}}]}}, spec: {{containers: [{{name: m, resources: {{requests: {{cpu: {}}}}}}}], volumes: "
      "[{{name: v, {}}}], {}}}}}\n",
      name, cpu, volume, more);
}

std::string pod_with_claim(const std::string& name, const std::string& claim,
                           const std::string& more = "", int cpu = 1) {
  return pod_with_volume(name, "persistentVolumeClaim: {claimName: '" + claim + "'}", more, cpu);
}

// What admission leaves of the claims of all roles.
struct ClaimVerdicts {
  Texts faults;
  Texts unknown;
  Texts unmodelled;
  int roles = 0;
};

ClaimVerdicts verdicts_on(const std::string& objects, const std::string& settings = "") {
  const CompiledScenario compiled(scenario_of(settings + kNodeWithDisks + objects),
                                  CompiledScenario::Purpose::kSnapshot);
  ClaimVerdicts verdicts;
  std::vector<Workload> workloads = compiled.scenario().workloads;
  append_to(workloads, compiled.scenario().background);
  for (const Workload& workload : workloads) {
    for (const Role& role : workload.templates.front().roles) {
      ++verdicts.roles;
      for (const VolumeTopology& each : role.pod.constraints.volumes) {
        if (!each.fault.empty()) verdicts.faults.push_back(each.fault);
      }
      for (const VolumeClaim& each : role.pod.volume_claims) verdicts.unknown.push_back(each.name);
      for (const std::string& each : role.pod.unmodelled) verdicts.unmodelled.push_back(each);
    }
  }
  return verdicts;
}

TEST(Claims, AreAtFaultOnlyWhereTheInputsShowIt) {
  struct Case {
    std::string name;
    std::string objects;
    // "" for a claim that is in order, and "?" for one that cannot be judged.
    std::string fault;
  };
  const std::string in_a = claim_object("x, namespace: a", "", "Pending");
  const std::string in_b = claim_object("x, namespace: b", "", "Pending");
  const std::string gap =
      "---\n{apiVersion: snapshot.muster/v1, kind: SnapshotGaps, gaps: [{resource: "
      "persistentvolumeclaims, reason: NotAsked, listedIn: [a, b]}]}\n";
  const std::vector<Case> cases = {
      {"no claims were dumped", kDumpedClasses, "?"},
      {"only another manifest", claim_object("x", ""), "?"},
      {"one other namespace was dumped", in_a, "?"},
      {"all namespaces were dumped", in_a + in_b, "\"data\" does not exist in the namespace"},
      {"the snapshot left this one out", in_a + in_b + gap, "?"},
      {"no classes were dumped", claim_object("data", "storageClassName: gone", "Pending"), "?"},
      {"a manifest's class is missing",
       kDumpedClasses + claim_object("data", "storageClassName: gone"),
       "StorageClass \"gone\" does not exist (the cluster has late, local, now)"},
      {"no class is the default", kDumpedClasses + claim_object("data", ""), "none is the default"},
      {"a manifest will be provisioned",
       kDumpedClasses + claim_object("data", "storageClassName: now"), ""},
      {"a dumped claim was not",
       kDumpedClasses + claim_object("data", "storageClassName: now", "Pending"), "made no volume"},
      {"it waits for its pod",
       kDumpedClasses + claim_object("data", "storageClassName: late", "Pending"), ""},
      {"an old snapshot hides the mode",
       dumped_class("c", "<redacted>") + claim_object("data", "storageClassName: c", "Pending"),
       "?"},
      {"no volumes were dumped", claim_object("data", "volumeName: pv", "Bound"), "?"},
      {"a volume needs no StorageClass object",
       dumped_class("now", "Immediate") + local_disk("pv") +
           claim_object("data", "storageClassName: local"),
       ""},
      {"the local disk is too small",
       kDumpedClasses + local_disk("pv") +
           claim_object("data", "storageClassName: local, resources: {requests: {storage: 2Gi}}"),
       "no available PersistentVolume offers 2Gi"},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(c.name);
    const ClaimVerdicts found = verdicts_on(c.objects + pod_with_claim("p", "data"));
    EXPECT_EQ(found.unknown, c.fault == "?" ? Texts{"data"} : Texts{});
    if (c.fault.size() > 1) {
      EXPECT_THAT(found.faults, ElementsAre(HasSubstr(c.fault)));
    } else {
      EXPECT_THAT(found.faults, IsEmpty());
    }
  }
}

TEST(Claims, WithANameThatIsYetToBeFilledInAreNotMissing) {
  const ClaimVerdicts found =
      verdicts_on(claim_object("x", "", "Pending") + pod_with_claim("p", "{{workflow.name}}"));
  EXPECT_THAT(found.faults, IsEmpty());
  EXPECT_EQ(found.unknown.size(), 1);
}

TEST(Claims, WithEqualFaultsShareARole) {
  std::string objects = kDumpedClasses;
  for (const std::string id : {"1", "2", "11"}) {
    objects += claim_object("exec-" + id + "-pvc", "storageClassName: gone", "Pending") +
               pod_with_claim("exec-" + id, "exec-" + id + "-pvc");
  }
  const ClaimVerdicts found = verdicts_on(objects);
  EXPECT_EQ(found.roles, 1);
  EXPECT_THAT(found.faults, ElementsAre(HasSubstr("the claim \"exec-*-pvc\" is not bound")));
}

TEST(Claims, OfAPodThatHasANodeAreNoFault) {
  EXPECT_THAT(verdicts_on(claim_object("data", "volumeName: pv", "Lost") +
                          pod_with_claim("p", "data", "nodeName: n"))
                  .faults,
              IsEmpty());
}

TEST(Claims, OfEphemeralVolumesAreFoundByThePodsName) {
  const std::string pod =
      kDumpedClasses +
      pod_with_volume("p", "ephemeral: {volumeClaimTemplate: {spec: {storageClassName: now}}}");
  EXPECT_THAT(verdicts_on(pod).faults, IsEmpty());
  EXPECT_THAT(verdicts_on(pod + claim_object("p-v", "storageClassName: now", "Pending")).faults,
              ElementsAre(HasSubstr("\"p-v\" is not bound")));
  EXPECT_THAT(verdicts_on(pod + claim_object("other", "", "Pending")).faults,
              ElementsAre(HasSubstr("\"p-v\" has not been made")));
}

TEST(Claims, OfAStatefulSetAreThoseThatExistOrElseItsTemplate) {
  const std::string set =
      "---\n{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3, "
      "template: {spec: {containers: [{name: m}]}}, volumeClaimTemplates: [{metadata: {name: d}, "
      "spec: {storageClassName: gone}}]}}\n";
  EXPECT_THAT(verdicts_on(kDumpedClasses + set +
                          claim_object("d-db-0", "storageClassName: late", "Pending"))
                  .faults,
              ElementsAre(HasSubstr("\"d-db-*\" is not bound")));
}

TEST(Claims, ThatSparkMakesNeedAStorageClassThatExists) {
  const auto verdicts = [](const std::string& name, const std::string& storage_class) {
    const std::string key = "spark.kubernetes.executor.volumes.persistentVolumeClaim.v.options.";
    return verdicts_on(kDumpedClasses + claim_object("other", "", "Pending"),
                       "workloads: [{name: j, runtime: 1m, spark: {conf: {" + key +
                           "claimName: " + name + ", " + key + "sizeLimit: 1Gi" +
                           (storage_class.empty() ? "" : ", " + key + "storageClass: ") +
                           storage_class + "}}}]\n");
  };
  for (const std::string name : {"OnDemand", "d-SPARK_EXECUTOR_ID", "fixed"}) {
    EXPECT_THAT(verdicts(name, "late").faults, IsEmpty()) << name;
    EXPECT_THAT(verdicts(name, "late").unknown, IsEmpty()) << name;
    EXPECT_THAT(verdicts(name, "gone").faults, ElementsAre(HasSubstr("\"gone\" does not exist")));
  }
  EXPECT_THAT(verdicts("OnDemand", "").faults, ElementsAre(HasSubstr("is never made")));
  EXPECT_EQ(verdicts("d-SPARK_EXECUTOR_ID", "").unknown.size(), 1);
}

TEST(Claims, ThatCompeteForALocalDiskAreNotModelled) {
  const auto user = [](const std::string& name) {
    return claim_object(name, "storageClassName: local", "Pending") + pod_with_claim(name, name);
  };
  const std::string one = kDumpedClasses + local_disk("pv") + user("a");
  EXPECT_THAT(verdicts_on(one).unmodelled, IsEmpty());
  EXPECT_THAT(verdicts_on(one + user("b")).unmodelled,
              ElementsAre(HasSubstr("1 available volume of the StorageClass \"local\"")));
}

TEST(Claims, ForOnePodAreAFaultOnlyBehindAPodThatStays) {
  const std::string once =
      kDumpedClasses +
      claim_object("data", "storageClassName: late, accessModes: [ReadWriteOncePod]", "Pending");
  const std::string held = once + pod_with_claim("first", "data", "nodeName: n");
  EXPECT_THAT(verdicts_on(held + pod_with_claim("p", "data")).faults,
              ElementsAre(HasSubstr("the pod \"first\" uses it")));
  for (const std::string& objects :
       {held + pod_with_claim("p", "data", "priority: 1"),
        once + pod_with_claim("p", "data") + pod_with_claim("q", "data")}) {
    EXPECT_THAT(verdicts_on(objects).faults, IsEmpty());
    EXPECT_THAT(verdicts_on(objects).unmodelled, ElementsAre(HasSubstr("ReadWriteOncePod")));
  }
}

TEST(AttachLimits, AreNamedOnlyWhereThePodsThatFitWouldPassThem) {
  // The node has 7 CPUs free and one volume attached, and three pods wait.
  const auto unmodelled = [](int limit, int cpu) {
    std::string objects = fmt::format(
        "---\n{{kind: CSINode, metadata: {{name: n}}, spec: {{drivers: [{{name: disk.example.com, "
        "allocatable: {{count: {}}}}}]}}}}\n",
        limit);
    for (const std::string name : {"held", "a", "b", "c"}) {
      objects += claim_object(name, "storageClassName: late", "Pending") +
                 (name == "held" ? pod_with_claim(name, name, "nodeName: n")
                                 : pod_with_claim(name, name, "", cpu));
    }
    return verdicts_on(kDumpedClasses + objects).unmodelled;
  };
  EXPECT_THAT(unmodelled(4, 1), IsEmpty());
  EXPECT_THAT(unmodelled(3, 1), ElementsAre(HasSubstr("of the node \"n\" (1 of 3")));
  EXPECT_THAT(unmodelled(3, 3), IsEmpty());
}

TEST(StorageCapacity, IsNamedForAVolumeThatIsYetToBeProvisioned) {
  EXPECT_THAT(verdicts_on(kDumpedClasses +
                          "---\n{kind: CSIDriver, metadata: {name: disk.example.com}, spec: "
                          "{storageCapacity: true}}\n" +
                          claim_object("data", "storageClassName: late", "Pending") +
                          pod_with_claim("p", "data"))
                  .unmodelled,
              ElementsAre(HasSubstr("free storage")));
}

}  // namespace
}  // namespace muster::test
