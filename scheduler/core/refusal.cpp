#include "scheduler/core/refusal.hpp"

#include <fmt/format.h>

#include <array>
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

struct Wording {
  std::string_view code;
  std::string_view sentence;
};

// In the order of Reason. A reason that only one scheduler gives has its sentence in
// SchedulerTraits::reasons.
constexpr auto kWordings = std::to_array<Wording>({
    {"none", ""},
    {"no-nodes", "the cluster has no ready node"},
    {"cordoned", "every node that would do is cordoned"},
    {"taint", "every node that would do has a taint that is not tolerated"},
    {"volume", "every node that would do is out of the reach of a pod's volume"},
    {"selector", "no node matches the selector or affinity"},
    {"too-large", "a pod needs more {} than any node it may use has"},
    {"insufficient", "not enough free {} on the nodes it may use"},
    {"vacating", "pods are still leaving the room it was promised"},
    {"shared-claim", "the nodes with room cannot give it the devices of a claim that pods share"},
    {"host-port", "a host port is taken on the nodes with room"},
    {"spread", "topology spread rules out the nodes with room"},
    {"spread-key", "the nodes with room lack a label that it spreads over"},
    {"pod-affinity", "the pods that it must join are not near a node with room"},
    {"anti-affinity", "its anti-affinity rules out the nodes with room"},
    {"others-anti-affinity", "other pods' anti-affinity rules out the nodes with room"},
    {"topology", "no one domain of the topology that it requires has room for it"},
    {"cycle", "waiting for the scheduler's next cycle"},
    {"behind", "behind an earlier job"},
    {"queue-missing", "its queue does not exist"},
    {"queue-closed", "its queue is closed"},
    {"queue-not-leaf", ""},
    {"queue-gate", "not admitted: minResources would take its queue past its {} limit"},
    {"cluster-gate", "not admitted: minResources would overcommit the cluster's {}"},
    {"queue-share", "its queue has used its share of {}"},
    {"action-order", ""},
    {"too-few-pods", "fewer pods exist than minMember"},
    {"group-missing", "its PodGroup does not exist"},
    {"group-mismatch", "its pods differ from their PodGroup or each other in priority"},
    {"min-resources", "minResources is above the free {} of all nodes"},
    {"permit", "most of its pods hold nodes, unbound, and the rest fit nowhere"},
    {"back-off", "backing off after its pods did not all start"},
    {"queue-quota", ""},
    {"others-not-ready", ""},
    {"queue-max", ""},
    {"max-applications", ""},
    {"reserved", "the nodes with room are reserved for other pods"},
    {"rejected", "its queue rejects it"},
    {"quota", "a ResourceQuota refuses its pods"},
    {"max-concurrent", "its workload is at maxConcurrent"},
    {"retry", "between attempts"},
    {"pod-startup", "pods are starting"},
    {"fragmented", "enough {} is free, but in pieces too small for a pod"},
    {"queue-capability", "its queue is at its capability of {}"},
    {"nodes-coming", "waiting for new nodes to be launched and to boot"},
    {"autoscaler-limit", "the autoscaler is at its limit of {}"},
    {"no-capacity", "the provider has no capacity for the nodes that would do"},
});

const Wording& wording_of(Reason reason) { return kWordings.at(static_cast<std::size_t>(reason)); }

std::string_view sentence_for(Reason reason) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    for (const auto& [own, sentence] : plugin->traits.reasons) {
      if (own == reason) return sentence;
    }
  }
  return wording_of(reason).sentence;
}

}  // namespace

std::string_view code_of(Reason reason) { return wording_of(reason).code; }

std::string describe(Refusal refusal, const ResourceTable& resources) {
  const std::string unnamed = refusal.reason == Reason::kAutoscalerLimit ? "nodes" : "room";
  return fmt::format(fmt::runtime(sentence_for(refusal.reason)),
                     refusal.resource == kNoResource ? unnamed : resources.name(refusal.resource));
}

}  // namespace muster
