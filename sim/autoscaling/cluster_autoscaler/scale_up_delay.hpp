#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/time.hpp"
#include "models/cloud/autoscaling.hpp"
#include "models/kube/pod.hpp"

namespace muster {

// The value of the annotation kPodScaleUpDelay, or nothing if Cluster Autoscaler ignores it. Go's
// durations have no days, weeks or spaces.
[[nodiscard]] inline std::optional<Millis> parse_scale_up_delay(std::string_view text) {
  return text.find_first_of("dw ") == std::string_view::npos ? parse_duration(text) : std::nullopt;
}

// A pod's annotation can lengthen newPodScaleUpDelay, and cannot shorten it.
[[nodiscard]] inline Millis scale_up_delay_of(const PodTemplate& pod,
                                              const ClusterAutoscalerSettings& settings) {
  const auto own = pod.annotations.find(kPodScaleUpDelay);
  if (own == pod.annotations.end()) return settings.new_pod_delay;
  return std::max(parse_scale_up_delay(own->second).value_or(0), settings.new_pod_delay);
}

}  // namespace muster
