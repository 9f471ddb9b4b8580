#include "tests/support/random_scenario.hpp"

#include <fmt/format.h>

#include <vector>

#include "tests/support/dice.hpp"
#include "tests/support/play.hpp"
#include "tests/support/random_dump.hpp"

namespace muster::test {
namespace {

class Author : Dice {
 public:
  Author(std::uint64_t seed, bool cloudy) : Dice(seed), cloudy_(cloudy), faults_(seed + 1) {}

  std::string write(bool evicting) {
    text_ = "horizon: 15m\ndrain: 0s\n";
    write_cluster();
    text_ += "workloads:\n";
    for (int workload = between(2, 6); workload > 0; --workload) write_workload(workload);
    write_events();
    if (cloudy_) write_cloud();
    write_objects(evicting);
    return text_;
  }

  MixedScenario write_mixed() {
    MixedScenario mixed;
    const Texts schedulers = {pick(scheduler_names()), pick(scheduler_names()),
                              pick(scheduler_names())};
    std::string overlays = "overlays:\n- {match: {namespace: team}, runtime: 3m}\n";
    text_ = "horizon: 6m\ndrain: 20m\n";
    write_cluster(schedulers);
    text_ += "- {name: spare, count: 0, allocatable: {cpu: 8, memory: 32Gi}, pricePerHour: 1}\n";
    mixed.settings = std::exchange(text_, "");
    for (int workload = between(2, 5); workload > 0; --workload) {
      write_workload(workload);
      sometimes(2, "  namespace: {}\n", {"capped"});
      mixed.workloads["w" + std::to_string(workload)] = std::exchange(text_, "");
      if (one_in(5)) continue;
      overlays += fmt::format("- {{match: {{workload: w{}}}, schedulerName: {}}}\n", workload,
                              pick(schedulers));
    }
    write_events();
    text_ += "\n" + overlays;
    if (cloudy_) write_cloud();
    write_objects(/*evicting=*/true);
    sometimes(2,
              "\n---\n{{kind: ResourceQuota, metadata: {{name: q, namespace: capped}}, "
              "spec: {{hard: {{{}}}}}}}",
              {"requests.cpu: 12", "requests.cpu: 20", "pods: 7", "pods: 14, requests.cpu: 30"});
    // A quota on CPUs refuses a pod that asks for none.
    text_ +=
        "\n---\n{kind: LimitRange, metadata: {name: l, namespace: capped}, spec: {limits: [{type: "
        "Container, defaultRequest: {cpu: 100m}}]}}";
    write_queues();
    const Texts documents = documents_of(text_);
    mixed.settings += documents.front();
    mixed.objects.assign(documents.begin() + 1, documents.end());
    return mixed;
  }

  std::string write_queues() {
    if (one_in(5)) return "";
    write_kueue();
    write_yunikorn();
    text_ +=
        "\n---\n{kind: KubeSchedulerConfiguration, profiles: [{schedulerName: batch, plugins: "
        "{multiPoint: {enabled: [{name: Coscheduling}]}}, pluginConfig: [{name: Coscheduling, "
        "args: {";
    add("podGroupRejectPercentage: {}, ", {"10", "50", "100"});
    add("permitWaitingTimeSeconds: {}}}}}]}}]}}", {"7", "60"});
    return text_;
  }

 private:
  static Texts documents_of(const std::string& text) {
    constexpr std::string_view kBreak = "\n---\n";
    Texts documents;
    for (std::size_t from = 0; from <= text.size();) {
      const std::size_t to = std::min(text.find(kBreak, from), text.size());
      documents.push_back(text.substr(from, to - from) + "\n");
      from = to + kBreak.size();
    }
    return documents;
  }

  void write_cluster(const Texts& schedulers = {"kube", "kube", "volcano", "volcano", "volcano",
                                                "fifo"}) {
    neighbourly_ = one_in(3);
    add("scheduler: {}\n", schedulers);
    add("timing: {{podStartup: {}, ", {"0s", "0s", "3s", "2500ms"});
    add("podShutdown: {}}}\nnodePools:\n", {"0s", "0s", "4s", "20s"});
    for (int pool = between(1, 4); pool > 0; --pool) write_pool(pool);
  }

  void write_objects(bool evicting) {
    text_ += priority_classes() + queue("a", "weight: 3, deserved: {cpu: 9}");
    write_configuration(evicting);
    text_ += queue(
        "b", pick({"", "capability: {cpu: 12}", "guarantee: {resource: {cpu: 4}}", "priority: 1"}));
  }

  void write_kueue() {
    text_ +=
        "\n---\n{kind: ResourceFlavor, metadata: {name: any}}"
        "\n---\n{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {zone: a}}}"
        "\n---\n{kind: Cohort, metadata: {name: low}, spec: {parentName: top}}";
    for (const char* name : {"a", "b", "default"}) write_cluster_queue(name);
    text_ += "\n---\n{kind: Configuration, resources: {quotaCheckStrategy: IgnoreUndeclared}, ";
    sometimes(2, "fairSharing: {{preemptionStrategies: [{}]}}, ", {"", "LessThanInitialShare"});
    add("waitForPodsReady: {{timeout: {}, ", {"20s", "3m"});
    add("blockAdmission: {}, ", {"false", "false", "true"});
    add("requeuingStrategy: {{backoffBaseSeconds: 5, {}}}}}}}", {"", "backoffLimitCount: 2"});
  }

  void write_cluster_queue(const char* name) {
    text_ += fmt::format(
        "\n---\n{{kind: ClusterQueue, metadata: {{name: {}}}, spec: {{namespaceSelector: {{}}, ",
        name);
    add("cohortName: {}, ", {"low", "top"});
    sometimes(4, "queueingStrategy: {}, ", {"StrictFIFO"});
    add("fairSharing: {{weight: {}}}, ", {"1", "2", "0"});
    add("flavorFungibility: {{{}}}, ",
        {"", "whenCanBorrow: TryNextFlavor", "whenCanPreempt: Preempt"});
    add("preemption: {{withinClusterQueue: {}, ",
        {"Never", "LowerPriority", "LowerOrNewerEqualPriority"});
    add("reclaimWithinCohort: {}}}, ",
        {"Never", "Any", "LowerPriority, borrowWithinCohort: {policy: LowerPriority}"});
    text_ += "resourceGroups: [{coveredResources: [cpu], flavors: [";
    for (const char* flavor : {"a", "any"}) {
      text_ += fmt::format("{{name: {}, resources: [{{name: cpu, ", flavor);
      add("nominalQuota: {}, ", {"0", "6", "16"});
      add("{}}}]}}, ", {"", "", "borrowingLimit: 4", "lendingLimit: 0"});
    }
    text_ += "]}]}}";
  }

  void write_yunikorn() {
    text_ += "\n---\npartitions: [{name: default, ";
    add("nodesortpolicy: {{type: {}}}, ", {"fair", "binpacking"});
    text_ += "queues: [{name: default}, {name: p, ";
    sometimes(2, "resources: {{max: {{vcore: {}}}}}, ", {"20", "40"});
    text_ += "queues: [";
    for (const char* name : {"a", "b"}) {
      text_ += fmt::format("{{name: {}, ", name);
      sometimes(3, "maxapplications: {}, ", {"1", "3"});
      add("properties: {{{}}}, ",
          {"", "preemption.delay: 3s", "priority.offset: 50", "application.sort.policy: fair"});
      add("resources: {{{}}}}}, ",
          {"", "guaranteed: {vcore: 8}", "guaranteed: {vcore: 16}, max: {vcore: 18}"});
    }
    text_ += "]}]}]";
  }

  void add(std::string_view pattern, const Texts& choices) {
    text_ += fmt::format(fmt::runtime(pattern), pick(choices));
  }
  void sometimes(int chances, std::string_view pattern, const Texts& choices) {
    if (one_in(chances)) add(pattern, choices);
  }

  void write_pool(int number) {
    text_ += fmt::format("- {{name: p{}, ", number);
    if (cloudy_ && !one_in(4)) {
      add("min: {}, ", {"0", "1", "2"});
      add("max: {}, ", {"2", "4", "9"});
    } else {
      add("count: {}, ", {"1", "2", "3", "5", "18"});
    }
    if (cloudy_) add("pricePerHour: {}, ", {"0.3", "1", "2.5"});
    add("allocatable: {{cpu: {}, ", {"4", "7500m", "16"});
    sometimes(3, "nvidia.com/gpu: {}, ", {"2", "8"});
    sometimes(4, "pods: {}, ", {"3", "6"});
    add("memory: {}}}, ", {"16Gi", "30000Mi", "64Gi"});
    add("labels: {{zone: {}}}, ", {"a", "b"});
    sometimes(2, "taints: [{{key: t, effect: {}}}], ",
              {"NoSchedule", "PreferNoSchedule", "NoExecute"});
    if (cloudy_ && !one_in(3)) {
      add("provisionDelay: {}, ", {"0s", "20s", "45s"});
      add("{}", {"capacityType: spot, zone: x", "capacityType: spot, zone: y", "committed: 2"});
    } else if (one_in(2)) {
      add("provisionDelay: {}, ", {"0s", "20s"});
      add("spot: {{lifetime: {{exponential: 12m}}, notice: {}}}", {"0s", "15s"});
    }
    write_failures();
    text_ += "}\n";
  }

  void write_failures() {
    if (!faults_.one_in(4)) return;
    text_ += text_.ends_with(", ") ? "failures: {" : ", failures: {";
    text_ += "mtbf: " + faults_.pick({"10m", "40m"});
    text_ += ", repair: " + faults_.pick({"0s", "30s", "{exponential: 2m}"});
    text_ += ", detection: " + faults_.pick({"0s", "5s", "40s"});
    if (faults_.one_in(3)) text_ += ", domains: [{label: zone, mtbf: 15m, repair: 1m}]";
    text_ += "}";
  }

  void write_events() {
    if (!one_in(3)) return;
    add("events: [{{at: 4m, {}}}, ",
        {"drain: {node: p1-1}", "taint: {pool: p1, key: u, effect: NoExecute}",
         "lose: {pool: p1, for: 2m}", "resize: {pool: p1, count: 1}"});
    add("{{at: 7m, {}}}]", {"uncordon: {}", "untaint: {key: u}", "resize: {pool: p1, count: 4}"});
  }

  void write_cloud() {
    add("\nmarkets:\n- {{name: m, notice: {}, ", {"0s", "15s", "2m"});
    sometimes(2, "lifetime: {}, ", {"{weibull: {scale: 10m, shape: 0.5}}", "6m"});
    sometimes(2, "batches: {{every: {{exponential: 4m}}, share: 0.4, lasting: {}}}, ",
              {"0s", "1m"});
    sometimes(3, "capacity: {}, ", {"1", "4"});
    add("outages: {{after: {{exponential: 8m}}, lasting: 1m}}, correlation: {}}}\n", {"0", "0.5"});
    sometimes(3, "- {{name: d, match: {{capacityType: on-demand}}, {}}}\n",
              {"capacity: 3", "outages: {after: 3m, lasting: 3m}"});
    const std::string autoscaler =
        pick({"none", "cluster-autoscaler", "cluster-autoscaler", "karpenter", "karpenter"});
    text_ += "autoscaler: " + autoscaler + "\n";
    add("cloud: {{provider: {}}}\n",
        autoscaler == "karpenter" ? Texts{"aws"} : Texts{"aws", "gcp", "azure"});
    if (autoscaler == "karpenter") write_node_pool();
    if (autoscaler != "cluster-autoscaler") return;
    add("clusterAutoscaler: {{expander: {}, ", {"least-waste", "price", "random", "most-pods"});
    add("skipNodesWithCustomControllerPods: {}, ", {"true", "false", "false"});
    add("scaleDownUnneededTime: {}, scaleDownDelayAfterAdd: 30s}}\n", {"0s", "1m"});
  }

  void write_node_pool() {
    if (faults_.one_in(3)) text_ += "failures: {mtbf: 20m, repair: 1m, detection: 20s}\n";
    add("karpenter: {{provisionDelay: {}}}\n", {"0s", "30s"});
    add("---\n{{kind: NodePool, metadata: {{name: k}}, spec: {{limits: {{cpu: {}}}, ",
        {"20", "70"});
    add("disruption: {{consolidationPolicy: {}, ",
        {"WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"});
    add("budgets: [{{nodes: {}}}]}}, ", {"10%", "100%"});
    add("template: {{spec: {{expireAfter: {}, requirements: [", {"Never", "5m"});
    sometimes(2, "{{key: karpenter.sh/capacity-type, operator: In, values: [{}]}}, ",
              {"spot", "on-demand"});
    text_ +=
        "{key: zone, operator: In, values: [a, b]}, {key: karpenter.k8s.aws/instance-family, "
        "operator: In, values: [m5, g5]}]}}}}\n";
  }

  void write_configuration(bool evicting) {
    sometimes(5,
              "\n---\n{{kind: ResourceQuota, metadata: {{name: r}}, spec: {{hard: {{pods: {}}}}}}}",
              {"9", "25"});
    sometimes(5,
              "\n---\n{{kind: PodDisruptionBudget, spec: {{selector: {{matchLabels: {{app: x}}}}, "
              "maxUnavailable: {}}}}}",
              {"0", "2"});
    if (one_in(2)) return;
    const std::string actions = pick({"enqueue, allocate, preempt, reclaim, backfill",
                                      "enqueue, allocate, backfill, reclaim, preempt",
                                      "enqueue, reclaim, allocate, backfill, preempt",
                                      "reclaim, enqueue, preempt, allocate, backfill"});
    const Texts first = {pick({"conformance", "sla, arguments: {sla-waiting-time: 45s}"})};
    const Texts second = {pick({"priority", "drf"}), pick({"gang", "gang", "conformance"})};
    const Texts third = {"overcommit", "predicates", pick({"proportion", "capacity"}),
                         pick({"nodeorder", "binpack"})};
    text_ +=
        volcano_conf(evicting ? actions : "enqueue, allocate, backfill", {first, second, third});
  }

  void write_company() {
    add("labels: {{app: {}}}, ", {"x", "y"});
    const std::string term = "labelSelector: {matchLabels: {app: x}}, topologyKey: " +
                             pick({"zone", "kubernetes.io/hostname"});
    const std::string required =
        ": {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}";
    sometimes(2, "template: {{{}}}, ",
              {"affinity: {podAffinity" + required, "affinity: {podAntiAffinity" + required,
               "containers: [{ports: [{hostPort: 80}]}]",
               "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " +
                   term + "}]",
               "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, " +
                   term + "}]"});
  }

  void write_constraints() {
    if (neighbourly_) write_company();
    sometimes(2, "tolerations: [{{key: t, operator: Exists{}}}], ",
              {"", "", "", ", effect: NoExecute, tolerationSeconds: 70"});
    sometimes(6, "nodeSelector: {{zone: {}}}, ", {"a", "b"});
    sometimes(
        4,
        "affinity: {{nodeAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: [{{weight: "
        "7, "
        "preference: {{matchExpressions: [{{key: zone, operator: In, values: [{}]}}]}}}}]}}}}, ",
        {"a", "b"});
  }

  void write_gang() {
    text_ += "  gang: {roles: [";
    int pods = 0;
    for (int role = between(1, 3); role > 0; --role) {
      const int replicas = between(1, 4);
      pods += replicas;
      text_ += fmt::format("{{name: r{}, replicas: {}, ", role, replicas);
      write_constraints();
      sometimes(10, "priorityClassName: {}, ", {"low", "high"});
      add("requests: {{{}}}}}, ",
          {"cpu: 1, memory: 2Gi", "cpu: 2", "cpu: 3500m, memory: 5Gi", "cpu: 4, memory: 12Gi",
           "cpu: 7", "cpu: 1, nvidia.com/gpu: 2", "cpu: 500m, memory: 9Gi", ""});
    }
    text_ += fmt::format("], minMember: {}}}\n", one_in(3) ? between(1, pods) : pods);
  }

  void write_spark() {
    add("  spark: {{conf: {{spark.executor.instances: {}, ", {"1", "3", "6"});
    sometimes(6, "spark.kubernetes.executor.scheduler.name: {}, ", {"kube"});
    add("spark.executor.cores: {}}}, ", {"1", "3", "4"});
    add("{}}}\n", {"", "minResources: auto", "minResources: {cpu: 3}"});
  }

  void write_framework() {
    add("  flyte: {{requests: {{cpu: {}, mem: 2Gi}}, ", {"1", "3"});
    add("interruptible: true, {}}}\n",
        {"", "map_task: {size: 7, concurrency: 3, min_successes: 5}",
         "type: dask, task_config: {workers: {number_of_workers: 3}}",
         ("type: ray, task_config: {worker_node_config: [{group_name: g, replicas: 2}], "
          "shutdown_after_job_finishes: true, ttl_seconds_after_finished: 40}"),
         "type: mpi, task_config: {num_workers: 3, launcher: {restart_policy: FAILURE}}",
         "type: pytorch, task_config: {nnodes: '2:4', max_restarts: 1}",
         ("type: tensorflow, task_config: {num_workers: 2, num_ps_replicas: 1, "
          "num_evaluator_replicas: 1}"),
         ("type: spark, stages: [{executors: 5}, {executors: 1}], task_config: {spark_conf: "
          "{spark.dynamicAllocation.enabled: true, spark.dynamicAllocation.executorIdleTimeout: "
          "5s, "
          "spark.dynamicAllocation.shuffleTracking.timeout: 0}}")});
  }

  void write_workload(int number) {
    text_ += fmt::format("- name: w{}\n", number);
    add("  arrivals: {{{}}}\n",
        {"poisson: 40/h", "poisson: 150/h", "every: 60s", "at: [0s, 0s, 0s, 0s, 5m, 5m]"});
    add("  runtime: {}\n", {"60s", "{exponential: 2m}", "{uniform: {min: 0s, max: 5m}}"});
    add("  retries: {}\n", {"0", "2", "9"});
    sometimes(2, "  priorityClassName: {}\n", {"low", "mid", "high", "polite"});
    sometimes(2, "  queue: {}\n", {"a", "b"});
    sometimes(5, "  timeout: {}\n", {"90s", "5m"});
    sometimes(6, "  maxConcurrent: {}\n", {"1", "3"});
    sometimes(4, "  checkpoint: {{every: 30s, cost: {}}}\n", {"0s", "5s, restore: 8s"});
    sometimes(5, "  retryDelay: {}\n", {"7s"});
    if (one_in(4)) {
      write_framework();
    } else if (one_in(12)) {
      text_ +=
          "  workflow: {tasks: [{name: x, batch: {completions: 4, requests: {cpu: 1}}}, {name: y, "
          "after: x, spark: {}}]}\n";
    } else if (one_in(3)) {
      write_spark();
    } else if (one_in(5)) {
      const std::string role = "schedulerName: " + pick({"kube", "volcano", "fifo"});
      text_ += "  " + gang(between(1, 5), "cpu: 2, memory: 3Gi", role) + "\n";
    } else {
      write_gang();
    }
  }

  bool cloudy_;
  // Failures have dice of their own, so that they change nothing else in a seed's scenario.
  Dice faults_;
  std::string text_;
  bool neighbourly_ = false;
};

}  // namespace

std::string random_scenario(std::uint64_t seed, bool evicting, bool cloudy) {
  return Author(seed, cloudy).write(evicting);
}

std::string random_queues(std::uint64_t seed) { return Author(~seed, false).write_queues(); }

std::string MixedScenario::document() const {
  std::string text = settings + "workloads:\n";
  for (const auto& [name, entry] : workloads) text += entry;
  return text;
}

std::string MixedScenario::body() const {
  std::string text = document();
  for (const std::string& object : objects) text += "\n---\n" + object;
  return text;
}

MixedScenario random_mixed_scenario(std::uint64_t seed) {
  Dice dice(~seed);
  MixedScenario mixed = Author(seed, /*cloudy=*/dice.one_in(2)).write_mixed();
  if (dice.one_in(3)) return mixed;
  RandomDump dump = random_dump(dice);
  mixed.objects.insert(mixed.objects.end(), dump.objects.begin(), dump.objects.end());
  mixed.dump = std::move(dump);
  return mixed;
}

}  // namespace muster::test
