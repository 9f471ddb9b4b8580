#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "scheduler/core/state/ids.hpp"

namespace muster {

// Who waits for whom. A job waits for a class of pod or for its queue, a class for the nodes that
// could take it, and a node or queue for the jobs that occupy it.
class WaitGraph {
 public:
  using Vertex = std::variant<JobId, ClassId, NodeId, QueueId>;

  void add(Vertex waiter, Vertex awaited);

  // The jobs of each strongly connected component that has at least two.
  [[nodiscard]] std::vector<std::vector<JobId>> cycles() const;

 private:
  std::size_t number(Vertex vertex);

  std::map<Vertex, std::size_t> numbers_;
  std::vector<std::pair<std::size_t, std::size_t>> edges_;
};

}  // namespace muster
