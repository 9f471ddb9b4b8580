// The two kinds whose roles the user writes out: gang and batch.

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/scenario/edit_reader.hpp"
#include "import/workloads/kinds.hpp"
#include "import/workloads/network_topology.hpp"
#include "models/job/batch.hpp"
#include "models/job/build.hpp"

namespace muster {
namespace {

Role read_role(const Value& value, const std::string& name, Notes& notes) {
  Role role = Role::of(lower_case(name), 1, read_traced_pod(value["template"], "template", notes));
  const PodEdit edit = read_pod_edit(value, notes);
  edit.apply_to(role.pod);
  role.credit({"the role", value.origin});
  pinpoint_constraints(value, edit.tolerations, "the role", role.provenance);
  return role;
}

}  // namespace

Workloads read_gang(const Value& gang, const Workload& base, WorkloadContext& context) {
  gang.allow_only({"roles", "minMember", "networkTopology"});
  JobTemplate job_template{.group = GroupRule::whole_gang()};
  job_template.group.layout.topology = as_network_topology(gang["networkTopology"]);
  const Value& roles = gang.require("roles");
  for (const Value& each : roles.list()) {
    each.allow_only(with_pod_keys({"name", "replicas", "template"}));
    Role role = read_role(each, as_name(each.require("name")), context.notes());
    read_if_given(each, "replicas", role.replicas, integer_in(0, limits::kPodsPerJob));
    if (std::ranges::count(job_template.roles, role.name, &Role::name) > 0) {
      each["name"].refuse("as is another role's", "rename one of them");
    }
    if (role.replicas > 0) job_template.roles.push_back(std::move(role));
  }
  check_size(job_template, roles.origin);
  job_template.min_workers = job_template.workers();
  read_if_given(gang, "minMember", job_template.min_workers, integer_in(1, job_template.workers()));
  return {with_build(base, {std::move(job_template)}, context.notes())};
}

Workloads read_batch(const Value& batch, const Workload& base, WorkloadContext& context) {
  const std::vector<std::string> own = {"completions", "parallelism", "role", "roles"};
  const std::vector<std::string> of_role = with_pod_keys({"name", "template"});
  const Value* role = batch.find("role");
  if (const Value* roles = batch.find("roles")) {
    if (roles->list().size() != 1 || role != nullptr)
      roles->refuse("but a batch has one role", "keep one");
    role = &roles->items.front();
  }
  std::vector<std::string> keys = own;
  if (role == nullptr) append_to(keys, of_role);
  batch.allow_only(keys);
  if (role != nullptr) role->allow_only(of_role);
  const Value& pod = role != nullptr ? *role : batch;

  std::string name = "worker";
  read_if_given(pod, "name", name, as_name);
  Completions completions;
  read_if_given(batch, "completions", completions.count, integer_in(1, limits::kPodsPerJob));
  int parallelism = completions.count;
  read_if_given(batch, "parallelism", parallelism, integer_in(1, limits::kPodsPerJob));
  if (batch.find("completions") == nullptr) completions.count = parallelism;
  return {with_build(
      base, {batch_template(read_role(pod, name, context.notes()), completions, parallelism)},
      context.notes())};
}

}  // namespace muster
