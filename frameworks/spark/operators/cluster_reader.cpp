#include "frameworks/spark/operators/cluster_reader.hpp"

#include <algorithm>

#include "frameworks/spark/operators/known_fields.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

// The pods of one StatefulSet. The operator gives them no requests, so only the template does.
Role cluster_role(const Value& spec, const std::string& name, int replicas,
                  std::initializer_list<ContainerPort> ports, Notes& notes) {
  const std::string key = name + "Spec";
  const Value* given = spec[key]["statefulSetSpec"].find("template");
  Role role = Role::of(name, replicas,
                       given != nullptr ? read_traced_pod(*given, key, notes) : TracedPod());
  PodTemplate& pod = role.pod;
  if (std::ranges::count(pod.containers, name, &Container::name) == 0)
    pod.containers.push_back({.name = name});
  for (const ContainerPort& port : ports) add_default_port(pod, port, name);
  pod.labels["spark-role"] = name;
  pod.grace_period = 0;
  const SparkConf conf = as_spark_conf(spec["sparkConf"]);
  const std::string scheduler = "spark.kubernetes.scheduler.name";
  pod.scheduler_name = conf.text(scheduler).value_or("");
  role.credit(conf.source_of(scheduler));
  return role;
}

}  // namespace

JobObject read_spark_cluster(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, apache_cluster_fields(), notes);
  const Value& spec = object.require("spec");
  const Value& counts = spec["clusterTolerations"]["instanceConfig"];
  int workers = replicas_in(counts, "initWorkers", 0);
  const int least = replicas_in(counts, "minWorkers", 0);
  if (const int most = replicas_in(counts, "maxWorkers", 0); least < most) {
    workers = std::clamp(workers, least, most);
    notes.warn(counts.origin,
               "scaling the workers by their load is not modelled, so the cluster keeps " +
                   std::to_string(workers));
  }

  BuiltJob build{.job_template = {.shortfall_fails = false}, .endless = true};
  std::vector<Role>& roles = build.job_template.roles;
  roles.push_back(
      cluster_role(spec, "master", 1, {{"web", 8080}, {"spark", 7070}, {"rest", 6066}}, notes));
  if (workers > 0) {
    roles.front().kind = RoleKind::kCoordinator;
    roles.push_back(cluster_role(spec, "worker", workers, {{"web", 8081}}, notes));
  }
  return {std::move(build)};
}

}  // namespace muster
