// The expected pods are worked out by hand from Argo's workflow/controller/workflowpod.go.

#include <gmock/gmock.h>

#include "tests/frameworks/argo/workflows.hpp"
#include "tests/support/initialised.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

const std::string kArgoController = R"(---
kind: ConfigMap
metadata: {name: workflow-controller-configmap, namespace: argo}
data:
  executor: "resources: {requests: {cpu: 100m, memory: 64Mi}}"
  mainContainer: "resources: {requests: {memory: 1Gi}}"
  workflowDefaults: "spec: {nodeSelector: {team: data}}"
  sso: "clientSecret: hunter2"
)";

TEST(ArgoPods, RequestWhatTheirContainersDo) {
  const std::string half = "resources: {requests: {cpu: 500m}}";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {argo_step("main", "2"), "cpu 2100m, memory 1088Mi"},
      {"{name: main, script: {source: x, " + half + "}}", "cpu 600m, memory 1088Mi"},
      {argo_step("main", "2", "sidecars: [{name: s, " + half + "}]"), "cpu 2600m, memory 1088Mi"},
      {argo_step("main", "2", "initContainers: [{name: i, resources: {limits: {cpu: 3}}}]"),
       "cpu 3, memory 1088Mi"},
      // Every container of a set runs at once, and gets mainContainer's defaults.
      {"{name: main, containerSet: {containers: [{name: a, " + half + "}, {name: b, " + half +
           ", dependencies: [a]}]}}",
       "cpu 1100m, memory 2112Mi"},
      // The executor is the main container, and there is no `wait`.
      {"{name: main, resource: {action: get, manifest: 'kind: Pod'}}", "cpu 100m, memory 64Mi"},
      {"{name: main, http: {url: u}}", "cpu 10m, memory 64M"},
  };
  for (const auto& [main, requests] : cases) {
    const std::string documents = argo_workflow(main) + kArgoController;
    EXPECT_EQ(Built(documents).requests("step"), requests) << main;
    EXPECT_EQ(Built(snapshot_of_documents(documents)).requests("step"), requests) << main;
  }
}

TEST(ArgoPods, TakeEachConstraintWholeFromTheInnermostLevel) {
  const std::string documents = argo_workflow(
      "{name: main, nodeSelector: {level: steps}, schedulerName: unread, steps: [[{name: s, "
      "template: leaf}]]}, " +
          argo_step("leaf", "1", "tolerations: [{key: own, operator: Exists}]"),
      "nodeSelector: {level: workflow, other: x}, tolerations: [{key: all, operator: Exists}], "
      "podPriorityClassName: high, podMetadata: {labels: {team: a}}");
  for (const std::string& body : {documents, snapshot_of_documents(documents)}) {
    const Built built(body);
    EXPECT_EQ(built.selector("step"), "level=steps");
    EXPECT_EQ(built.tolerations("step"), "own");
    EXPECT_EQ(built["step"].pod.priority_class_name, "high");
    EXPECT_EQ(built["step"].scheduler, "default-scheduler");
    EXPECT_EQ(built["step"].pod.label("team"), "a");
  }
}

TEST(ArgoPods, MergeDefaultsAndPatches) {
  const Built defaults(argo_workflow(
      argo_step("main", "1", "tolerations: [{key: own, operator: Exists}]"),
      "templateDefaults: {tolerations: [{key: all, operator: Exists}], container: {resources: "
      "{requests: {cpu: 4, memory: 2Gi}}}, script: {resources: {requests: {x.io/y: 1}}}}"));
  EXPECT_EQ(defaults.requests("step"), "cpu 1, memory 2Gi");
  EXPECT_THAT(defaults["step"].pod.constraints.tolerations, testing::SizeIs(4));

  // The template's patch follows the workflow's, and a pod's tolerations are replaced whole.
  const Built patched(
      argo_workflow(
          argo_step("main", "1",
                    "tolerations: [{key: own, operator: Exists}], inputs: {parameters: [{name: n, "
                    "default: 9}]}, podSpecPatch: '{containers: [{name: main, resources: "
                    "{requests: {cpu: \"{{inputs.parameters.n}}\"} } }]}'"),
          "arguments: {parameters: [{name: n, value: 3}]}, podSpecPatch: '{tolerations: [{key: "
          "patch, operator: Exists}], containers: [{name: main, resources: {requests: {cpu: 2} } "
          "}, {name: wait, resources: {requests: {cpu: 1} } }]}'") +
      kArgoController);
  EXPECT_EQ(patched.requests("step"), "cpu 4, memory 1088Mi");
  EXPECT_EQ(patched.tolerations("step"), "patch");
  EXPECT_EQ(patched.selector("step"), "team=data");
}

TEST(ArgoPods, HaveOnlyTheVolumesThatTheyMount) {
  const std::string documents = argo_workflow(
      "{name: main, container: {volumeMounts: [{name: made, mountPath: /a}]}, sidecars: [{name: s, "
      "volumeMounts: [{name: used, mountPath: /b}]}]}",
      "volumes: [{name: used, persistentVolumeClaim: {claimName: one}}, {name: idle, "
      "persistentVolumeClaim: {claimName: two}}], volumeClaimTemplates: [{metadata: {name: made}, "
      "spec: {storageClassName: fast}}]");
  for (const std::string& body : {documents, snapshot_of_documents(documents)}) {
    const Built built(body);
    const auto& claims = built.job().workload->templates.front().roles.front().pod.volume_claims;
    ASSERT_EQ(claims.size(), 2U);
    EXPECT_EQ(claims[0].name, "one");
    EXPECT_EQ(claims[1].storage_class, "fast");
  }
}

TEST(ArgoCheck, FindsAStepThatIsTooLarge) {
  EXPECT_THAT(argo_findings(argo_workflow(argo_step("main", "64"))),
              ElementsAre("never-fits a-main"));
  EXPECT_THAT(argo_findings(argo_workflow(argo_step("main") + ", " + argo_step("tidy", "64"),
                                          "onExit: tidy")),
              ElementsAre("never-fits a-exit"));
  EXPECT_THAT(argo_findings(argo_workflow(argo_step("main", "8"))), IsEmpty());
}

TEST(ArgoCheck, WithholdsOnlyVerdictsThatRestOnUnknownValues) {
  const auto with_input = [](const std::string& fields) {
    return argo_findings(argo_workflow(
        "{name: main, steps: [[{name: s, template: leaf, arguments: {parameters: [{name: x, value: "
        "'{{steps.earlier.outputs.result}}'}]}}]]}, {name: leaf, inputs: {parameters: [{name: x, "
        "default: 1}]}, " +
        fields + "}"));
  };
  const std::string tag = "{{inputs.parameters.x}}";
  for (const std::string& fields :
       {"container: {resources: {requests: {cpu: '" + tag + "'}}}",
        "container: {}, nodeSelector: {zone: '" + tag + "'}",
        "container: {}, tolerations: [{key: '" + tag + "'}]",
        "container: {}, priorityClassName: '" + tag + "'",
        "container: {}, podSpecPatch: '" + tag + "'",
        "container: {}, podSpecPatch: 'containers: " + tag + "'",
        "container: {}, podSpecPatch: 'containers: [{name: main, resources: " + tag + " }]'",
        "container: {}, metadata: {labels: {kueue.x-k8s.io/queue-name: '" + tag + "'}}",
        std::string("plugin: {hello: {}}")})
    EXPECT_THAT(with_input(fields), ElementsAre("not-checked a-s")) << fields;
  for (const std::string& fields :
       {"container: {image: '" + tag + "'}, metadata: {labels: {run: '" + tag + "'}}",
        "container: {}, podSpecPatch: 'containers: [{name: main, image: " + tag + " }]'"})
    EXPECT_THAT(with_input(fields), IsEmpty()) << fields;
}

TEST(ArgoCheck, FollowsReferencesOrSaysThatItCannot) {
  const std::string library = object(
      "argoproj.io/v1alpha1 WorkflowTemplate",
      "templates: [" +
          argo_step("sized", "{{inputs.parameters.n}}", "inputs: {parameters: [{name: n}]}") +
          ", " + argo_step("large", "9") + "]",
      "name: lib");
  const std::string caller = argo_workflow(
      "{name: main, dag: {tasks: [{name: t, templateRef: {name: lib, template: sized}, arguments: "
      "{parameters: [{name: n, value: 10}]}}]}}");
  EXPECT_THAT(argo_findings(caller), ElementsAre("not-checked a-t"));
  EXPECT_THAT(argo_findings(library),
              UnorderedElementsAre("not-checked lib-sized", "never-fits lib-large"));
  EXPECT_THAT(argo_findings(caller + library),
              UnorderedElementsAre("never-fits a-t", "never-fits lib-large"));

  const std::string whole = object("argoproj.io/v1alpha1 Workflow",
                                   "workflowTemplateRef: {name: lib, clusterScope: true}, "
                                   "arguments: {parameters: [{name: n, value: 10}]}");
  EXPECT_THAT(argo_findings(whole), ElementsAre("not-checked a"));
  EXPECT_THAT(argo_findings(whole + argo_workflow(argo_step("main", "{{workflow.parameters.n}}"),
                                                  "arguments: {parameters: [{name: n, value: 1}]}",
                                                  "name: lib", "ClusterWorkflowTemplate")),
              ElementsAre("never-fits a-main"));
}

TEST(ArgoCheck, JudgesTheJobThatAStepCreates) {
  const auto creating = [](const std::string& manifest) {
    return argo_workflow("{name: main, resource: {action: create, manifest: '" + manifest + "'}}");
  };
  const auto job = [](const std::string& cpu) {
    return "{apiVersion: batch/v1, kind: Job, metadata: {generateName: j-}, spec: {template: " +
           pod("cpu: " + cpu + " ") + "}}";
  };
  EXPECT_THAT(argo_findings(creating(job("9"))), ElementsAre("never-fits a-main-job"));
  EXPECT_THAT(argo_findings(snapshot_of_documents(creating(job("9")))),
              ElementsAre("never-fits a-main-job"));
  EXPECT_THAT(argo_findings(creating(job("{{item}}"))), ElementsAre("not-checked a-main-object"));
  EXPECT_THAT(argo_findings(creating("kind: ConfigMap")), IsEmpty());
  const std::string parent = creating(
      "{kind: Workflow, spec: {entrypoint: w, templates: [{name: w, container: {resources: "
      "{limits: {cpu: 9} } } }]} }");
  for (const std::string& body : {parent, snapshot_of_documents(parent)})
    EXPECT_THAT(argo_findings(body), ElementsAre("never-fits a-main-workflow"));
}

TEST(ArgoSecrets, ReachNoOutputAndNoSnapshot) {
  const std::string tag = "{{workflow.parameters.token}}";
  const std::string documents =
      argo_workflow(
          "{name: main, steps: [[{name: s, template: leaf, withItems: [hunter2, {k: hunter2}], "
          "when: 'hunter2 != x', arguments: {parameters: [{name: p, value: hunter2}]}}, {name: h, "
          "inline: {http: {url: hunter2, headers: [{name: a, value: hunter2}]}}}, {name: r, "
          "inline: "
          "{resource: {action: create, manifest: '{kind: Secret, spec: {value: hunter2} }'}}}]]}, "
          "{name: leaf, inputs: {parameters: [{name: p, default: hunter2, enum: [hunter2]}]}, "
          "metadata: {labels: {l: '" +
              tag + "'}, annotations: {n: '" + tag +
              "'}}, podSpecPatch: 'containers: [{name: main, env: [{name: e, value: hunter2}]}]', "
              "script: {source: hunter2, env: [{name: e, value: hunter2}], args: [hunter2]}}",
          "arguments: {parameters: [{name: token, value: hunter2}]}") +
      "\n" + kArgoController;
  for (const Texts& command : std::vector<Texts>{{"check"},
                                                 {"render"},
                                                 {"render", "-o", "json"},
                                                 {"run", "-o", "json"},
                                                 {"explain", "--job", "a-s"}}) {
    const Reply reply = call_with_argo(command, "overlays: [{runtime: 1m}]\n" + documents);
    EXPECT_EQ(reply.status, 0) << reply.err;
    EXPECT_THAT(reply.out + reply.err, Not(HasSubstr("hunter2"))) << command.front();
  }
  const std::string snapshot = snapshot_of_documents(documents);
  EXPECT_THAT(snapshot, Not(HasSubstr("hunter2")));
  EXPECT_THAT(argo_findings(snapshot), IsEmpty());
}

}  // namespace
}  // namespace muster::test
