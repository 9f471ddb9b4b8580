#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "models/diagnostics.hpp"
#include "models/pod.hpp"

namespace muster {

struct PriorityClass {
  std::int32_t value = 0;
  bool global_default = false;
  bool may_preempt = true;
};

// What the API server does to a pod before any scheduler sees it.
struct Admission {
  std::map<std::string, PriorityClass> priority_classes = {
      {"system-cluster-critical", {.value = 2'000'000'000}},
      {"system-node-critical", {.value = 2'000'001'000}},
  };

  // An empty name means the global default. Throws InputError at `origin` for an unknown one.
  [[nodiscard]] PriorityClass priority_class(const std::string& name, const Origin& origin) const;

  // Fills in priority and the default tolerations. Throws InputError for a pod that is refused.
  void admit(PodTemplate& pod, const Origin& origin) const;
};

}  // namespace muster
