#include <fmt/format.h>

#include <algorithm>

#include "formats/objects/pod_reader.hpp"
#include "formats/scalars.hpp"
#include "formats/scenario/edit_reader.hpp"
#include "formats/workloads/kinds.hpp"
#include "models/limits.hpp"

namespace muster {
namespace {

Role read_role(const Value& value, Notes& notes) {
  value.allow_only(with_pod_keys({"name", "replicas", "template"}));
  Role role{.name = lower_case(as_name(value.require("name"))),
            .pod = read_pod(value["template"], notes)};
  read_if_given(value, "replicas", role.replicas, integer_in(0, limits::kPodsPerJob));
  read_pod_edit(value, notes).apply_to(role.pod);
  return role;
}

}  // namespace

std::vector<Workload> read_gang(const Value& gang, Workload base, Notes& notes) {
  gang.allow_only({"roles", "minMember"});
  JobForm form{.group = GroupRule::of_volcano_job()};
  const Value& roles = gang.require("roles");
  for (const Value& each : roles.list()) {
    Role role = read_role(each, notes);
    if (std::ranges::count(form.roles, role.name, &Role::name) > 0) {
      each["name"].refuse("as is another role's", "rename one of them");
    }
    if (role.replicas > 0) form.roles.push_back(std::move(role));
    if (form.pods() > limits::kPodsPerJob) {
      roles.refuse(fmt::format("of more than {} pods", limits::kPodsPerJob), "lower the replicas");
    }
  }
  if (form.roles.empty()) roles.refuse("with no pods", "give a role at least one replica");
  form.min_workers = form.workers();
  read_if_given(gang, "minMember", form.min_workers, integer_in(1, form.workers()));
  base.forms = {std::move(form)};
  return {std::move(base)};
}

}  // namespace muster
