#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

// Kubeflow Trainer, whose TrainJob takes its pods from a runtime.
[[nodiscard]] const Framework& trainer_framework();

}  // namespace muster
