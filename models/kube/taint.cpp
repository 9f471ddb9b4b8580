#include "models/kube/taint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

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
