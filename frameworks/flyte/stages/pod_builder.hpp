#pragma once

#include <cstdint>
#include <string>

#include "frameworks/flyte/stages/launch.hpp"

namespace muster {

// The third stage: the steps that FlytePropeller takes for the pod of any plugin, in its order.
class FlytePodBuilder {
 public:
  // Throws InputError if the task names a PodTemplate that Flyte would not find.
  explicit FlytePodBuilder(FlyteLaunch& launch);

  // The primary container comes first. `overrides` has Kubernetes' names.
  [[nodiscard]] TracedPod build(bool interruptible, const FlyteResources& overrides) const;

  // Applies add-tolerations-for-extended-resources, which is left to each plugin.
  void tolerate_extended_resources(TracedPod& traced) const;

 private:
  enum class Part : std::uint8_t { kInit, kPrimary, kSidecar };

  [[nodiscard]] TracedPod raw_pod() const;
  void size(TracedPod& traced, Container& container, Part part,
            const FlyteResources& overrides) const;
  std::string add_co_pilot(TracedPod& traced) const;
  void add_tolerations(TracedPod& traced, bool interruptible) const;
  void select_nodes(TracedPod& traced, bool interruptible) const;
  void choose_accelerator(TracedPod& traced) const;
  void add_metadata(PodTemplate& pod, bool interruptible) const;

  FlyteLaunch* launch_;
  const FlyteTask* task_;
  const FlytePlatform* platform_;
  const FlytePod* template_;
};

}  // namespace muster
