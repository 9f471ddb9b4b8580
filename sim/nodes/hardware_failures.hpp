#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/jobs/losses.hpp"
#include "sim/nodes/fleet.hpp"

namespace muster {

// Makes nodes fail, one by one and by domain. A failed node stays in the cluster until its fault is
// detected, and the jobs on it hang. Then it loses its pods, and the Fleet repairs or replaces it.
//
// Each slot and each domain has its faults at times that only the seed decides. A fault that finds
// its slot empty or already down does nothing.
class HardwareFailures final : public Observer {
 public:
  HardwareFailures(RunState& world, Fleet& fleet, AttemptController& attempts,
                   PodLossHandler& losses)
      : world_(&world), fleet_(&fleet), attempts_(&attempts), losses_(&losses) {}

  // Call before the first node is ready.
  void start();
  void observe(Millis now, const Event& event) override;

  // These three handle EventKind::kNodeFault, kDomainFault and kFaultDetected.
  void fail_node(NodeSlotId slot);
  void fail_domain(std::size_t index);
  void detect_faults();

 private:
  struct Outage {
    Millis detected_at = kNever;
    Millis ends_at = 0;
  };

  struct NodeHealth {
    EventQueue::Id next_fault = kNo<EventQueue::Id>;
    // The slot's node, from its fault until detection.
    NodeId undetected = kNo<NodeId>;
    Outage outage;
  };

  // The nodes that share one value of a label.
  struct Domain {
    const DomainFailures* rule = nullptr;
    Millis detection = 0;
    std::string value;
    RandomStream draws{0};
    // Sorted indices into CompiledScenario::pools.
    std::vector<std::size_t> pools;
  };

  void find_domains();
  void schedule_domain_fault(std::size_t index, Millis after);
  [[nodiscard]] RandomStream draws_of(NodeSlotId slot) const;
  [[nodiscard]] Outage outage_from_now(Millis detection, const Distribution& repair,
                                       RandomStream draws) const;
  void fail(NodeSlotId slot, Outage outage, std::string_view domain);

  RunState* world_;
  Fleet* fleet_;
  AttemptController* attempts_;
  PodLossHandler* losses_;
  // By slot.
  std::vector<NodeHealth> health_;
  std::vector<Domain> domains_;
  // By the time of detection. An entry is stale if its node has gone in another way since.
  std::map<Millis, std::vector<NodeSlotId>> undetected_;
};

}  // namespace muster
