#include "tests/support/random_dump.hpp"

#include <fmt/format.h>

namespace muster::test {
namespace {

constexpr int kCoresOfDumpedNode = 8;

class DumpAuthor {
 public:
  explicit DumpAuthor(Dice& dice) : dice_(&dice) {}

  RandomDump write() {
    dump_.nodes = dice_->between(1, 4);
    free_cores_.assign(dump_.nodes, kCoresOfDumpedNode);
    for (int node = 0; node < dump_.nodes; ++node) write_node(node);
    for (int job = dice_->between(2, 7); job > 0; --job) write_job("j" + std::to_string(job));
    for (int job = dice_->between(-1, 2); job > 0; --job) write_job_object(job);
    return std::move(dump_);
  }

 private:
  // What the pods of one job share, as entries of their metadata and their spec.
  struct Kin {
    std::string name_space;
    std::string metadata;
    std::string spec;
  };

  std::string identity(const std::string& name, const std::string& name_space) {
    const std::string second = dice_->pick({"00", "00", "00", "07", "30"});
    return fmt::format(
        "name: {}, namespace: {}, uid: u-{}, creationTimestamp: 2025-01-01T00:00:{}Z", name,
        name_space, name, second);
  }

  static std::string owner(const std::string& kind, const std::string& name) {
    return fmt::format("ownerReferences: [{{kind: {}, name: {}, controller: true}}], ", kind, name);
  }

  void write_node(int number) {
    const std::string zone = dice_->pick({"a", "b"});
    const std::string spec = dice_->pick(
        {"", "", "", "", "taints: [{key: t, effect: NoSchedule}]", "unschedulable: true"});
    const std::string memory = dice_->pick({"32Gi", "32500Mi", "33300Mi"});
    dump_.objects.push_back(
        fmt::format("{{apiVersion: v1, kind: Node, metadata: {{name: n{0}, labels: {{zone: {1}, "
                    "kubernetes.io/hostname: n{0}}}}}, spec: {{{2}}}, "
                    "status: {{allocatable: {{cpu: {3}, memory: {4}}}}}}}\n",
                    number, zone, spec, kCoresOfDumpedNode, memory));
  }

  void write_job(const std::string& name) {
    Kin kin{dice_->pick({"default", "team", "team", "capped"})};
    kin.spec = dice_->pick({"", "", "priorityClassName: low, ", "priorityClassName: high, "});
    const int pods = dice_->between(1, 4);
    const std::string kind = dice_->pick(
        {"ReplicaSet", "Job", "", "spark", "volcano", "volcano", "coscheduling", "yunikorn"});
    if (kind == "volcano" || kind == "coscheduling") {
      write_group(name, kind, dice_->between(1, pods), kin);
    } else if (kind == "yunikorn") {
      kin.metadata = fmt::format("labels: {{applicationId: {}}}, ", name);
      kin.spec += "schedulerName: yunikorn, ";
    } else if (kind == "spark") {
      write_pod(name + "-driver", {kin.name_space, "labels: {spark-role: driver}, ", kin.spec});
      kin.metadata = "labels: {spark-role: executor}, " + owner("Pod", name + "-driver");
    } else if (!kind.empty()) {
      kin.metadata = owner(kind, name);
    }
    for (int pod = 0; pod < pods; ++pod) write_pod(fmt::format("{}-w-{}", name, pod), kin);
  }

  void write_group(const std::string& name, const std::string& scheduler, int minimum, Kin& kin) {
    const bool is_volcanos = scheduler == "volcano";
    const std::string queue = is_volcanos ? ", queue: " + dice_->pick({"a", "b"}) : "";
    dump_.objects.push_back(fmt::format(
        "{{apiVersion: {}, kind: PodGroup, metadata: {{{}}}, spec: {{minMember: {}{}}}}}\n",
        is_volcanos ? "scheduling.volcano.sh/v1beta1" : "scheduling.x-k8s.io/v1alpha1",
        identity(name, kin.name_space), minimum, queue));
    kin.metadata = (is_volcanos ? "annotations: {scheduling.k8s.io/group-name: "
                                : "labels: {scheduling.x-k8s.io/pod-group: ") +
                   name + "}, " + owner("PyTorchJob", name);
    kin.spec +=
        is_volcanos ? "schedulerName: volcano, " : "schedulerName: scheduler-plugins-scheduler, ";
  }

  void write_pod(const std::string& name, Kin kin) {
    const int cores = dice_->between(1, 4);
    const int node = dice_->between(0, dump_.nodes - 1);
    std::string status = "phase: Pending";
    if (!dice_->one_in(3) && free_cores_[node] >= cores) {
      free_cores_[node] -= cores;
      kin.spec += fmt::format("nodeName: n{}, ", node);
      status = "phase: Running";
      if (dice_->one_in(10)) kin.metadata += "deletionTimestamp: 2025-01-01T00:01:00Z, ";
    } else {
      dump_.pending_pods.push_back(kin.name_space + "/" + name);
      if (dice_->one_in(8)) status += fmt::format(", nominatedNodeName: n{}", node);
    }
    if (dice_->one_in(4)) kin.spec += "terminationGracePeriodSeconds: 0, ";
    dump_.objects.push_back(fmt::format(
        "{{apiVersion: v1, kind: Pod, metadata: {{{}{}}}, spec: {{{}containers: [{{name: c, "
        "resources: {{requests: {{cpu: {}, memory: 1Gi}}}}}}]}}, status: {{{}}}}}\n",
        kin.metadata, identity(name, kin.name_space), kin.spec, cores, status));
  }

  void write_job_object(int number) {
    const int cores = dice_->between(1, 9);
    dump_.objects.push_back(fmt::format(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{{}}}, spec: {{parallelism: 2, completions: "
        "3, template: {{spec: {{restartPolicy: Never, containers: [{{name: c, resources: "
        "{{requests: {{cpu: {}}}}}}}]}}}}}}}}\n",
        identity("batch-" + std::to_string(number), "team"), cores));
  }

  Dice* dice_;
  RandomDump dump_;
  std::vector<int> free_cores_;
};

}  // namespace

RandomDump random_dump(Dice& dice) { return DumpAuthor(dice).write(); }

}  // namespace muster::test
