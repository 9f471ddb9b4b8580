#include "frameworks/dask/reader.hpp"

#include "document/scalars.hpp"
#include "frameworks/dask/job.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {

JobObject read_dask(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  const Value& spec = object.require("spec");
  const bool is_job = object["kind"].text == "DaskJob";
  const Value& cluster = is_job ? spec.require("cluster").require("spec") : spec;
  const auto pod_in = [&](const Value& part) {
    static_cast<void>(part.require("spec"));
    return read_traced_pod(part.only({"metadata", "spec"}), part.key, notes);
  };
  DaskJob job{.scheduler = pod_in(cluster.require("scheduler")),
              .worker = pod_in(cluster.require("worker")),
              .workers = replicas_in(cluster["worker"], "replicas", 1)};
  if (is_job) job.runner = pod_in(spec.require("job"));
  return {build_dask(job)};
}

}  // namespace muster
