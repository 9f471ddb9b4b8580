#pragma once

#include <string>
#include <vector>

#include "tests/support/dice.hpp"

namespace muster::test {

struct RandomDump {
  // A document each.
  std::vector<std::string> objects;
  int nodes = 0;
  // As NAMESPACE/NAME.
  std::vector<std::string> pending_pods;
};

// What kubectl could print of a small cluster: like nodes, and pods of several owners and
// schedulers, many of them from one second. It names the priority classes and queues of a random
// scenario.
[[nodiscard]] RandomDump random_dump(Dice& dice);

}  // namespace muster::test
