#include "models/kube/taint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace muster {
namespace {

const Toleration* first_match(const Taint& taint, std::span<const Toleration> tolerations) {
  const auto found =
      std::ranges::find_if(tolerations, [&](const auto& each) { return each.tolerates(taint); });
  return found == tolerations.end() ? nullptr : &*found;
}

}  // namespace

std::string_view name_of(TaintEffect effect) {
  constexpr std::array<std::string_view, 3> kNames = {"NoSchedule", "PreferNoSchedule",
                                                      "NoExecute"};
  return kNames.at(static_cast<std::size_t>(effect));
}

std::string Taint::text() const {
  return fmt::format("{}{}{}:{}", key, value.empty() ? "" : "=", value, name_of(effect));
}

bool Toleration::tolerates(const Taint& taint) const {
  return (!effect || *effect == taint.effect) && (key.empty() || key == taint.key) &&
         (!value || *value == taint.value);
}

std::string Toleration::text() const {
  std::string text = key.empty() ? "*" : key;
  if (value) text += "=" + *value;
  if (effect) text += fmt::format(":{}", name_of(*effect));
  return stay == kNever ? text : text + " for " + format_duration(stay);
}

bool tolerated(const Taint& taint, std::span<const Toleration> tolerations) {
  return first_match(taint, tolerations) != nullptr;
}

bool repels(const Taint& taint, std::span<const Toleration> tolerations) {
  return taint.effect != TaintEffect::kPreferNoSchedule && !tolerated(taint, tolerations);
}

bool any_repels(std::span<const Taint> taints, std::span<const Toleration> tolerations) {
  return std::ranges::any_of(taints,
                             [&](const Taint& taint) { return repels(taint, tolerations); });
}

std::vector<Taint> repelling_taints(std::span<const Taint> taints,
                                    std::span<const Toleration> tolerations) {
  std::vector<Taint> found;
  std::ranges::copy_if(taints, std::back_inserter(found),
                       [&](const Taint& taint) { return repels(taint, tolerations); });
  return found;
}

bool is_condition_taint(std::string_view key) { return key.starts_with("node.kubernetes.io/"); }

bool is_passing_taint(std::string_view key) {
  return is_condition_taint(key) ||
         std::ranges::any_of(
             std::array{"node.cloudprovider.kubernetes.io/*", "*ClusterAutoscaler",
                        "karpenter.sh/disrupt*", "karpenter.sh/unregistered", "*/agent-not-ready",
                        "aws-node-termination-handler/*",
                        "cloud.google.com/impending-node-termination"},
             [&](const char* pattern) { return glob_matches(pattern, std::string(key)); });
}

Millis allowed_stay(std::span<const Taint> taints, std::span<const Toleration> tolerations) {
  Millis stay = kNever;
  for (const Taint& taint : taints) {
    if (taint.effect != TaintEffect::kNoExecute) continue;
    const Toleration* toleration = first_match(taint, tolerations);
    stay = std::min(stay, toleration != nullptr ? toleration->stay : 0);
  }
  return stay;
}

}  // namespace muster
