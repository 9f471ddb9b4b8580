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
  // The user's instance types. They override the built-in ones and, if there are any, Karpenter
  // chooses only among them.
  InstanceTypes types;
  // The mean of a price history, by instance type and zone.
  std::map<std::string, std::map<std::string, double>> spot_prices;
  std::vector<std::string> zones;
  // The discount on the on-demand price, for types with no spot price.
  std::optional<double> spot_discount;

  // Null if the instance type is unknown.
  [[nodiscard]] const InstanceType* find(const std::string& name) const;
  // The hourly price for the pool's zone and capacity type. Adds any assumption to `notes`.
  [[nodiscard]] std::optional<double> price_of(const InstanceType& type, const NodePool& pool,
                                               Notes& notes) const;
};

// Karpenter's offerings: one pool for each priced instance type, zone and capacity type that `spec`
// allows. The pools take their provision delay and extra resources from `model`.
[[nodiscard]] std::vector<NodePool> offerings_of(const KarpenterPool& spec, const NodePool& model,
                                                 const PriceList& prices, Notes& notes);

}  // namespace muster
