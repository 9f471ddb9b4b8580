#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace muster {

enum class TaintEffect : std::uint8_t { kNoSchedule, kPreferNoSchedule, kNoExecute };

[[nodiscard]] std::string_view name_of(TaintEffect effect);

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  // As kubectl writes it: "key=value:Effect".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Taint&) const = default;
};

struct Toleration {
  // An empty key matches every key.
  std::string key;
  // Without a value, every value matches, as under the operator Exists.
  std::optional<std::string> value;
  // Without an effect, every effect matches.
  std::optional<TaintEffect> effect;
  // How long the pod may stay under a NoExecute taint.
  Millis stay = kNever;
  // It was written without `operator: Equal`, which changes only how it is printed.
  bool omits_operator = false;

  [[nodiscard]] bool tolerates(const Taint& taint) const;
  // Like a taint, with * for every key: "spot:NoSchedule", "team=a", "*:NoExecute for 5m".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Toleration&) const = default;
};

[[nodiscard]] bool tolerated(const Taint& taint, std::span<const Toleration> tolerations);

// Whether the taint keeps a new pod with those tolerations off its node.
[[nodiscard]] bool repels(const Taint& taint, std::span<const Toleration> tolerations = {});
[[nodiscard]] bool any_repels(std::span<const Taint> taints,
                              std::span<const Toleration> tolerations);
[[nodiscard]] std::vector<Taint> repelling_taints(std::span<const Taint> taints,
                                                  std::span<const Toleration> tolerations);

// Whether the key is of a taint that shows a node's condition, such as not-ready.
[[nodiscard]] bool is_condition_taint(std::string_view key);
// Whether it shows any passing state of the node, and not what the node is for.
[[nodiscard]] bool is_passing_taint(std::string_view key);

// How long a pod may stay on a node with these taints: kNever unless one is NoExecute.
[[nodiscard]] Millis allowed_stay(std::span<const Taint> taints,
                                  std::span<const Toleration> tolerations);

}  // namespace muster
