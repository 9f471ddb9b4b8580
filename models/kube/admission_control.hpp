#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "models/kube/pod.hpp"
#include "models/kube/quota.hpp"
#include "models/kube/storage.hpp"

namespace muster {

struct PriorityClass {
  std::int32_t value = 0;
  bool global_default = false;
  bool may_preempt = true;
};

struct RuntimeClass {
  ResourceList overhead;
  Labels node_selector;
  std::vector<Toleration> tolerations;
};

// One entry of a LimitRange, with the API server's defaults filled in.
struct LimitRange {
  std::string name_space;
  // Whether it bounds whole pods, and not containers.
  bool for_pods = false;
  ResourceList default_limits;
  ResourceList default_requests;
  ResourceList min;
  ResourceList max;
  ResourceList max_ratio;
};

// What the API server does to a pod before any scheduler sees it.
struct AdmissionControl {
  std::map<std::string, PriorityClass> priority_classes = {
      {"system-cluster-critical", {.value = 2'000'000'000}},
      {"system-node-critical", {.value = 2'000'001'000}},
  };
  std::map<std::string, RuntimeClass> runtime_classes;
  std::vector<LimitRange> limit_ranges;
  std::vector<QuotaLimit> quotas;
  Storage storage;
  DeviceBindings devices;
  // The ExtendedResourceToleration plugin, which EKS and GKE run.
  bool tolerate_extended_resources = false;

  // An empty name means the global default. Throws InputError at `origin` for an unknown one.
  [[nodiscard]] PriorityClass priority_class(const std::string& name, const Origin& origin) const;

  // Throws InputError for a pod that would be refused, whatever else exists. The error names
  // `cpu_limit_setting` where the pod lacks that limit.
  void admit(PodTemplate& pod, const Origin& origin, std::string_view cpu_limit_setting = {}) const;
};

}  // namespace muster
