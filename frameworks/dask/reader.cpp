#include "frameworks/dask/reader.hpp"

#include "document/scalars.hpp"
#include "frameworks/dask/job.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

// A DaskCluster's spec is the `cluster.spec` of a DaskJob.
KnownFields fields_of_dask(bool is_job) {
  KnownFields cluster{.keys = "spec",
                      .parts = {{"worker", "replicas", "metadata", {pod_spec_fields()}},
                                {"scheduler", "", "metadata service", {pod_spec_fields()}}}};
  if (!is_job) return object_fields(std::move(cluster));
  return object_fields({.parts = {{"cluster", "", "metadata", {std::move(cluster)}},
                                  {"job", "", "metadata", {pod_spec_fields()}}}});
}

}  // namespace

JobObject read_dask(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  const bool is_job = object["kind"].text == "DaskJob";
  find_misspelt_keys(object, fields_of_dask(is_job), notes);
  const Value& spec = object.require("spec");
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
