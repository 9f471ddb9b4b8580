#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/volcano/session/statement.hpp"

namespace muster::volcano {

enum class VictimScope : std::uint8_t { kOwnQueue, kOwnJob, kOtherQueues };

// Finds one pod room by evicting others. The first node that works wins.
class Evictor {
 public:
  struct Room {
    // kNo if the pod got none.
    NodeId node = kNo<NodeId>;
    // Whether the evictions for it nominate the pod.
    bool nominates = false;
  };

  Evictor(Session& session, VictimScope scope);

  // Whether the action gets as far as looking at nodes for the pod.
  [[nodiscard]] bool is_eligible(PodId pod) const;
  // Pipelines the pod, even if it needs no victim.
  Room make_room(PodId pod, Statement& statement);

 private:
  [[nodiscard]] QueueId queue_of(PodId pod) const;
  [[nodiscard]] bool may_preempt_again(PodId pod, NodeId nominated) const;
  [[nodiscard]] std::vector<RatedNode> nodes_in_order(const PodClass& cls,
                                                      InterPodIndex* inter_pod) const;
  [[nodiscard]] bool is_candidate(PodId id, PodId preemptor) const;
  [[nodiscard]] bool fits(NodeId node, PodId pod, InterPodIndex* inter_pod) const;
  [[nodiscard]] bool would_free_enough(NodeId node, const PodClass& cls,
                                       const std::vector<PodId>& victims) const;
  Room try_node(NodeId node, PodId pod, InterPodIndex* inter_pod, Statement& statement);

  Session* session_;
  Cluster* cluster_;
  VictimScope scope_;
  bool reclaiming_;
  Voters voters_;
};

}  // namespace muster::volcano
