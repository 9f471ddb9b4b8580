#pragma once

#include <map>
#include <string>

#include "tests/support/play.hpp"

namespace muster::test {

// Keeps its own account of a run's nodes, and holds them to their limits as they come and go.
class NodeAuditor {
 public:
  void observe(Millis now, const Event& event);
  // Compares the run's bill with its own, and sums each of the bill's splits.
  // `scenario` is the one that was run.
  void check(const Play& run, const Scenario& scenario) const;

 private:
  struct Node {
    const NodePool* pool;
    Millis from;
    Millis to = kNever;
    bool reclaimed = false;
    bool original = false;
  };

  void add(const Machine& node, Millis now);
  [[nodiscard]] double commitments_unused(const NodePool& pool, Millis end) const;

  std::map<std::string, Node> nodes_;
};

}  // namespace muster::test
