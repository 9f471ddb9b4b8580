#pragma once

#include <algorithm>
#include "base/time.hpp"

namespace muster::kube {

// The back-off settings of a KubeSchedulerConfiguration.
struct BackoffSettings {
  Millis initial = kSecond;
  Millis longest = 10 * kSecond;
};

// The failed attempts to schedule a pod, which decide when its back-off ends.
struct FailedAttempts {
  Millis last = 0;
  // Counts no further than the attempt that reaches the longest back-off.
  int count = 0;

  void add(Millis now, const BackoffSettings& settings) {
    last = now;
    if (count == 0 || settings.initial << (count - 1) < settings.longest) ++count;
  }

  // Adds the attempts that kube-scheduler makes with no event. Every 30 seconds it retries the pods
  // that have been unschedulable for over five minutes.
  void add_flushes_until(Millis now, const BackoffSettings& settings) {
    constexpr Millis kPeriod = 30 * kSecond;
    constexpr Millis kInterval = 5 * kMinute + kPeriod;
    const Millis first = (last + kInterval) / kPeriod * kPeriod;
    if (first > now) return;
    const Millis flushes = (now - first) / kInterval + 1;
    for (Millis left = std::min<Millis>(flushes, 64); left > 0; --left)
      add(first + (flushes - 1) * kInterval, settings);
  }

  // The back-off queue works in whole seconds, and a pod backs off throughout this one.
  [[nodiscard]] Millis backoff_end(const BackoffSettings& settings) const {
    return (last + std::min(settings.initial << (count - 1), settings.longest)) / kSecond * kSecond;
  }
  [[nodiscard]] bool is_backing_off(Millis now, const BackoffSettings& settings) const {
    return now < backoff_end(settings) + kSecond;
  }
};

}  // namespace muster::kube
