#include <gmock/gmock.h>

#include "scheduler/volcano/config.hpp"
#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const std::string kOnVolcano = "scheduler: volcano\n";

std::string replicas(const std::string& type, int count, const std::string& resources) {
  return type + ": {replicas: " + std::to_string(count) +
         ", template: {spec: {containers: [{resources: {" + resources + "}}]}}}, ";
}

TEST(KubeflowGroup, MissesALimitOnlyGpuInTheTrainingOperatorAlone) {
  const std::string roles =
      "mpiReplicaSpecs: {" +
      replicas("Worker", 3, "requests: {cpu: 2}, limits: {nvidia.com/gpu: 1}") +
      replicas("Launcher", 1, "limits: {cpu: 1}") + "}, ";
  EXPECT_EQ(Built(kOnVolcano + object("kubeflow.org/v1 MPIJob", roles)).group(), "4: cpu 7");
  EXPECT_EQ(Built(kOnVolcano + object("kubeflow.org/v2beta1 MPIJob", roles)).group(),
            "4: cpu 7, nvidia.com/gpu 3");
  EXPECT_EQ(Built(kOnVolcano + object("kubeflow.org/v2beta1 MPIJob",
                                      roles + "runPolicy: {schedulingPolicy: {minAvailable: 2}}"))
                .group(),
            "2: cpu 3, nvidia.com/gpu 1");
  EXPECT_EQ(Built(object("kubeflow.org/v1 MPIJob", roles)).group(), "none");
  EXPECT_EQ(Built(object("kubeflow.org/v1 MPIJob", roles)).requests("launcher"),
            "cpu 1, ephemeral-storage 5Gi, memory 512Mi");
}

TEST(KubeflowGroup, CoversAllOfAnElasticJob) {
  const Built built(
      kOnVolcano +
      object("kubeflow.org/v1 PyTorchJob",
             "elasticPolicy: {minReplicas: 1, maxReplicas: 8}, pytorchReplicaSpecs: {" +
                 replicas("Worker", 4, "requests: {cpu: 1}") + "}"));
  EXPECT_EQ(built.group(), "4: cpu 4");
  EXPECT_EQ(built.job().job_template.min_workers, 1);
}

TEST(KubeflowJobs, AreRefusedAsTheirOperatorWould) {
  EXPECT_THAT(refusal_of(object("kubeflow.org/v1 PyTorchJob",
                                "pytorchReplicaSpecs: {" + replicas("Master", 2, "") + "}")),
              HasSubstr("more than one Master"));
  EXPECT_THAT(refusal_of(object("kubeflow.org/v1 TFJob",
                                "tfReplicaSpecs: {" + replicas("Workers", 2, "") + "}")),
              HasSubstr("did you mean \"worker\""));
  EXPECT_THAT(refusal_of(object("kubeflow.org/v1 MPIJob",
                                "mpiReplicaSpecs: {" + replicas("Worker", 2, "") + "}")),
              HasSubstr("one Launcher"));
}

std::string ray_job(const std::string& cluster, const std::string& group) {
  return kOnVolcano +
         object("ray.io/v1 RayJob",
                "rayClusterSpec: {" + cluster + "headGroupSpec: {template: " + pod("cpu: 1") +
                    "}, workerGroupSpecs: [{groupName: g, template: " + pod("cpu: 2") + ", " +
                    group + "}]}");
}

TEST(RayJobs, CountTheSubmittersRequestsButNotTheSubmitter) {
  const Built plain(ray_job("", "replicas: 9, maxReplicas: 3, numOfHosts: 2"));
  EXPECT_EQ(plain.roles(), "head 1, worker 6, submitter 1");
  EXPECT_EQ(plain.group(), "7: cpu 13500m, memory 200Mi");
  EXPECT_EQ(plain.requests("worker"), "cpu 2, memory 256Mi");
  const Built scaling(ray_job("enableInTreeAutoscaling: true, ", "replicas: 4, minReplicas: 1"));
  EXPECT_EQ(scaling.requests("head"), "cpu 1500m, memory 512Mi");
  EXPECT_EQ(scaling.group(), "2: cpu 3500m, memory 200Mi");
  EXPECT_EQ(Built(ray_job("", "replicas: 4, suspend: true")).roles(), "head 1, submitter 1");
}

TEST(VolcanoJobs, ReserveEachTasksMinimumFirst) {
  const auto job = [](const std::string& more) {
    return object("batch.volcano.sh/v1alpha1 Job",
                  "tasks: [{name: a, replicas: 4, minAvailable: 1, template: " + pod("cpu: 1") +
                      "}, {name: b, replicas: 2, template: " + pod("cpu: 10") + "}], " + more);
  };
  EXPECT_EQ(Built(job("")).group(), "3: cpu 21");
  EXPECT_EQ(Built(job("minAvailable: 4")).group(), "4: cpu 22");
  EXPECT_EQ(Built(job("minAvailable: 2")).group(), "2: cpu 2");
  EXPECT_THAT(refusal_of(job("minAvailable: 7")), HasSubstr("more than the 6 replicas"));
}

TEST(JobObjects, InADumpCountOnceAndNeverBlockARun) {
  const std::string spec = "template: " + pod("cpu: 1");
  const std::string cluster =
      "horizon: 1h\nnodePools: [{name: n, count: 1, allocatable: {cpu: 4}}]";
  const std::string ended =
      "\n---\n{apiVersion: batch/v1, kind: Job, metadata: {name: ended}, spec: {" + spec +
      "}, status: {conditions: [{type: Complete, status: 'True'}]}}";
  const std::string its_pod = object("v1 Pod", "containers: [{}]",
                                     "name: p, ownerReferences: [{kind: Job, name: running}]");
  const std::string inputs = cluster + ended + its_pod +
                             object("batch/v1 Job", spec, "name: running") +
                             object("batch/v1 Job", spec, "name: new") +
                             object("batch/v1 Job", "completions: x", "name: odd, uid: u");
  const Play idle(inputs);
  EXPECT_EQ(idle["jobs.submitted"], 0);
  EXPECT_THAT(idle.warnings(), testing::IsSupersetOf({HasSubstr("\"new\" is left out"),
                                                      HasSubstr("\"odd\" is left out")}));
  EXPECT_EQ(Play(inputs, {"overlays=[{match: {workload: new}, runtime: 1m}]"})["jobs.succeeded"],
            1);
}

TEST(JobObjects, NamedByAPatternBecomeAWorkloadEachAndBringTheirQueues) {
  const auto job = [](const std::string& name) {
    return object("batch/v1 Job", "template: " + pod("cpu: 1"),
                  "name: " + name + ", namespace: team");
  };
  const Built built(
      "include: [m1.yaml]\n" + one("manifest: 'm*.yaml'"),
      {{"m1.yaml", job("x") + queue("q", "")}, {"m2.yaml", job("y") + queue("r", "")}});
  const std::vector<Workload>& all = built.scenario().workloads;
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].name + " " + all[1].name + " " + all[1].name_space, "a-x a-y team");
  EXPECT_EQ(volcano::queues_in(built.scenario().settings).size(), 3);
  EXPECT_THAT(refusal_of(one("manifest: q.yaml"), {{"q.yaml", queue("q", "")}}),
              HasSubstr("holds no job"));
}

TEST(JobObjects, OfAKindThatIsNotModelledSaySoAsAManifest) {
  EXPECT_THAT(
      refusal_of(one("manifest: j.yaml"), {{"j.yaml", object("kubeflow.org/v1 JAXJob", "")}}),
      HasSubstr("\"JAXJob\", which is not modelled"));
}

TEST(Workflows, NameTheirCycle) {
  const auto workflow = [](const std::string& after_a) {
    return one("workflow: {tasks: [{name: x, after: [" + after_a +
               "], batch: {}}, {name: y, after: [x], batch: {}}, {name: z, after: y, batch: {}}]}");
  };
  EXPECT_THAT(refusal_of(workflow("z")), HasSubstr("cycle: x after z after y after x"));
  EXPECT_THAT(refusal_of(workflow("x")), HasSubstr("cycle: x after x"));
  EXPECT_THAT(refusal_of(workflow("w")), HasSubstr("there is no task \"w\""));
}

TEST(RayJobs, FollowOverlaysAndKeepGroupsThatCanGrow) {
  EXPECT_EQ(Built("overlays: [{match: {role: worker}, requests: {cpu: 3, memory: 1Gi}}]\n" +
                  ray_job("", "replicas: 2"))
                .group(),
            "3: cpu 7500m, memory 2248Mi");
  EXPECT_EQ(Built(ray_job("enableInTreeAutoscaling: true, ", "replicas: 0")).roles(),
            "head 1, worker 0, submitter 1");
}

TEST(RayJobs, OnAnExistingClusterHaveAtMostTheirSubmitter) {
  const std::string selector = "clusterSelector: {ray.io/cluster: shared}, ";
  const Built submitted(object("ray.io/v1 RayJob", selector));
  EXPECT_EQ(submitted.roles(), "submitter 1");
  EXPECT_EQ(submitted.requests("submitter"), "cpu 500m, memory 200Mi");

  const std::string jobs = object("ray.io/v1 RayJob", selector + "submissionMode: HTTPMode") +
                           object("batch/v1 Job", "template: " + pod("cpu: 1"), "name: b");
  for (const std::string& body : {jobs, one("manifest: jobs.yaml")}) {
    const Built built(body, {{"jobs.yaml", jobs}});
    EXPECT_EQ(built.scenario().workloads.size(), 1);
    EXPECT_EQ(built.roles(), "worker 1");
    EXPECT_THAT(built.warnings(), HasSubstr("is left out: it runs on an existing Ray cluster"));
  }
}

TEST(RayService, IsAStandingCluster) {
  const std::string service = object(
      "ray.io/v1 RayService",
      "rayClusterConfig: {headGroupSpec: {template: " + pod("cpu: 2") +
          "}, workerGroupSpecs: [{groupName: g, replicas: 3, template: " + pod("cpu: 4") + "}]}");
  const Built built(service);
  EXPECT_EQ(built.roles(), "head 1, worker 3");
  EXPECT_EQ(built.requests("head"), "cpu 2");
  EXPECT_TRUE(built.job().workload->is_background());
}

TEST(RayCronJob, HasTheRayJobOfItsTemplate) {
  const Built built(object("ray.io/v1 RayCronJob",
                           "schedule: '@daily', jobTemplate: {rayClusterSpec: {headGroupSpec: "
                           "{template: " +
                               pod("cpu: 2") + "}}}"));
  EXPECT_EQ(built.roles(), "head 1, submitter 1");
}

}  // namespace
}  // namespace muster::test
