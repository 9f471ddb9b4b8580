#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/job/build.hpp"

namespace muster {

// An MPIJob, PyTorchJob or TFJob.
struct KubeflowJob {
  // kMpi is the training operator's, and kMpiV2 that of the MPI operator.
  enum class Kind : std::uint8_t { kMpi, kMpiV2, kPyTorch, kTensorFlow };
  enum class Restart : std::uint8_t { kNone, kExitCode, kOnFailure };

  struct Replicas {
    // Named after its replica type, in lower case.
    Role role;
    std::optional<Restart> restart;
  };

  struct Elastic {
    std::optional<int> min_replicas;
    int max_restarts = 0;
  };

  Kind kind = Kind::kPyTorch;
  Origin origin;
  std::vector<Replicas> replicas;
  std::optional<Elastic> elastic;
  bool launcher_waits = false;
  bool dynamic_workers = false;

  std::optional<int> backoff_limit;
  // False for cleanPodPolicy None.
  bool cleans_up = false;
  Millis time_to_live = kNever;

  std::optional<int> min_available;
  std::optional<ResourceList> min_resources;
  std::string priority_class;
};

// Throws InputError for a job that its operator would refuse.
[[nodiscard]] BuiltJob build_kubeflow(KubeflowJob job);

}  // namespace muster
