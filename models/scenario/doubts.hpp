#pragma once

#include <optional>
#include <string>

#include "models/scenario/scenario.hpp"

// What muster does not know of the nodes that Karpenter can launch. Each answer is a clause that
// names the gap and says how to close it.
namespace muster {

struct Doubt {
  std::string text;
  std::string remedy;
  bool is_of_devices = false;
};

// For a pod that no offering takes: why the real Karpenter might still launch a node for it.
// Requires: the pod has been admitted.
[[nodiscard]] std::optional<Doubt> doubt_of_refusal(const PodTemplate& pod,
                                                    const Scenario& scenario);

// For a pod that `offering` takes: the assumption without which it would not.
[[nodiscard]] std::optional<Doubt> doubt_of_fit(const PodTemplate& pod, const NodePool& offering,
                                                const Scenario& scenario);

// For a pod that only `offering` takes, where Node objects leave no room for it in the limits.
[[nodiscard]] Doubt doubt_of_limits(const NodePool& offering, const Scenario& scenario);

// For a pod that fits a real node of `offering`, but not the node that Karpenter expects.
[[nodiscard]] Doubt doubt_of_memory(const NodePool& offering);

}  // namespace muster
