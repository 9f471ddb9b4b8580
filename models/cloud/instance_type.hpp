#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "models/cloud/provider.hpp"

namespace muster {

// A machine as its provider advertises it.
struct InstanceType {
  std::string name;
  Provider provider = Provider::kNone;
  int cores = 0;
  std::int64_t memory_bytes = 0;
  int gpus = 0;
  // In lower case, as "a10g".
  std::string gpu_name;
  bool arm = false;
  // What its network interfaces allow.
  std::optional<int> max_pods;
  // Amounts that outrank the provider's formula.
  ResourceList stated_allocatable;
  // By the hour.
  std::optional<double> on_demand_price;
  std::optional<double> spot_price;
  // The price is from the built-in table.
  bool list_priced = false;

  [[nodiscard]] ResourceList capacity() const;
  // `managed` for a node of an EKS managed group, whose pods are capped.
  [[nodiscard]] ResourceList allocatable(bool managed) const;
  // Those that every kubelet reports, and those that the provider's node groups add for a GPU.
  [[nodiscard]] Labels labels() const;
  // Those that Karpenter's AWS provider adds.
  [[nodiscard]] Labels karpenter_labels() const;
};

using InstanceTypes = std::map<std::string, InstanceType>;

// Each spells its names in its own way: m5.large, n2-standard-4, Standard_D4s_v5.
[[nodiscard]] Provider provider_of_type(std::string_view name);

// Common AWS and Google types with their on-demand list prices.
[[nodiscard]] const InstanceTypes& common_instance_types();
inline constexpr std::string_view kListPricesOf = "us-east-1 and us-central1 in mid-2026";

}  // namespace muster
