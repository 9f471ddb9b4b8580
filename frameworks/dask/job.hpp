#pragma once

#include <optional>

#include "models/job/build.hpp"

namespace muster {

// A DaskJob, or without a runner a bare DaskCluster.
struct DaskJob {
  std::optional<TracedPod> runner;
  TracedPod scheduler;
  TracedPod worker;
  int workers = 1;
};

[[nodiscard]] BuiltJob build_dask(const DaskJob& job);

}  // namespace muster
