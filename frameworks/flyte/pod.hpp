#pragma once

#include "frameworks/flyte/task.hpp"

namespace muster {

// Builds a task's pods in the order in which FlytePropeller does.
class FlytePodBuilder {
 public:
  // Throws InputError if the task names a PodTemplate that is not there.
  FlytePodBuilder(const FlyteTask& task, const FlytePlatform& platform, Notes& notes);

  // The primary container comes first. `replica` is an override that precedes all other steps.
  [[nodiscard]] TracedPod build(bool interruptible, const FlyteResources& replica = {}) const;

  // Flyte applies these steps to the finished pod, so the resources that they add get no
  // resource-tolerations.
  void overlay(TracedPod& traced, const FlytePod& upper) const;
  void resize(TracedPod& traced, const FlyteResources& resources) const;
  void tolerate_extended_resources(TracedPod& traced) const;

 private:
  [[nodiscard]] TracedPod raw_pod() const;
  void size(TracedPod& traced, const FlyteResources& replica) const;
  void take_from_template(Container& container, std::string_view kind) const;
  void add_tolerations(TracedPod& traced, bool interruptible) const;
  void select_nodes(TracedPod& traced, bool interruptible) const;
  void put_on_template(TracedPod& traced) const;
  void choose_accelerator(TracedPod& traced) const;

  const FlyteTask* task_;
  const FlytePlatform* platform_;
  const TracedPod* template_ = nullptr;
};

}  // namespace muster
