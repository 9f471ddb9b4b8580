#pragma once

#include <string>
#include <vector>

#include "models/cloud/autoscaling.hpp"
#include "models/cloud/instance_type.hpp"
#include "models/kube/node.hpp"

namespace muster {

inline constexpr double kUsualSpotDiscount = 0.6;

// What a scenario can buy, and for how much.
struct PriceList {
  Provider provider = Provider::kNone;
  // The user's own. They outrank the built-in ones, and are all that Karpenter chooses from.
  InstanceTypes types;
  // The mean of a price history, by instance type and zone.
  std::map<std::string, std::map<std::string, double>> spot_prices;
  std::vector<std::string> zones;
  // For types with no spot price.
  std::optional<double> spot_discount;

  // Null if it is not known.
  [[nodiscard]] const InstanceType* find(const std::string& name) const;
  // By the pool's zone and capacity type. Records what it had to assume.
  [[nodiscard]] std::optional<double> price_of(const InstanceType& type, const NodePool& pool,
                                               Notes& notes) const;
};

// A pool for each priced instance type, zone and capacity type that `spec` allows. They take their
// provision delay and further resources from `model`.
[[nodiscard]] std::vector<NodePool> offerings_of(const KarpenterPool& spec, const NodePool& model,
                                                 const PriceList& prices, Notes& notes);

}  // namespace muster
