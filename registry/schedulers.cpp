// The one place outside their own folders that names the schedulers.

#include <array>
#include "scheduler/core/registry.hpp"
#include "scheduler/coscheduling/plugin.hpp"
#include "scheduler/fifo/plugin.hpp"
#include "scheduler/kube/plugin.hpp"
#include "scheduler/kube_gang/plugin.hpp"
#include "scheduler/kueue/plugin.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster {

std::span<const SchedulerPlugin* const> scheduler_plugins() {
  static const std::array plugins = {
      &kube::plugin(),     &volcano::plugin(),      &fifo::plugin(),     &kueue::plugin(),
      &yunikorn::plugin(), &coscheduling::plugin(), &kube_gang::plugin()};
  return plugins;
}

const SchedulerPlugin& default_gang_scheduler() { return volcano::plugin(); }

std::span<const ModelledVersion> modelled_versions() {
  static constexpr auto kVersions = std::to_array<ModelledVersion>({
      {"kubernetes", "Kubernetes", "1.34"},
      {"volcano", "Volcano", "1.16"},
      {"spark", "Spark", "4.1"},
      {"kueue", "Kueue", "0.19"},
      {"yunikorn", "YuniKorn", "1.9"},
  });
  return kVersions;
}

}  // namespace muster
