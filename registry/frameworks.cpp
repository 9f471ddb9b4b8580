// The one list of frameworks. The rest of the program knows them only through it.

#include <array>

#include "frameworks/argo/framework.hpp"
#include "frameworks/batch_job/framework.hpp"
#include "frameworks/dask/framework.hpp"
#include "frameworks/flyte/framework.hpp"
#include "frameworks/jobset/framework.hpp"
#include "frameworks/kubeflow/framework.hpp"
#include "frameworks/kubeflow/trainer/framework.hpp"
#include "frameworks/leader_worker_set/framework.hpp"
#include "frameworks/paasta/framework.hpp"
#include "frameworks/ray/framework.hpp"
#include "frameworks/spark/framework.hpp"
#include "frameworks/spark/operators/apache_framework.hpp"
#include "frameworks/volcano_job/framework.hpp"
#include "import/workloads/framework.hpp"

namespace muster {

std::span<const Framework* const> frameworks() {
  static const std::array table = {
      &spark_framework(),       &apache_operator_framework(),
      &flyte_framework(),       &paasta_framework(),
      &kubeflow_framework(),    &trainer_framework(),
      &volcano_job_framework(), &ray_framework(),
      &dask_framework(),        &argo_framework(),
      &jobset_framework(),      &leader_worker_set_framework(),
      &batch_job_framework(),
  };
  return table;
}

}  // namespace muster
