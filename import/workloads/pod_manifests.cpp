#include "import/workloads/pod_manifests.hpp"

#include <algorithm>
#include <map>

#include "base/maps.hpp"
#include "document/packing.hpp"
#include "document/scalars.hpp"
#include "import/objects/left_out.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

Role role_of_manifest(const Value& object, Notes& notes) {
  const Value& spec = object.require("spec");
  if (object["kind"].text == "Pod") {
    object.allow_only({"apiVersion", "kind", "metadata", "spec", "status"});
    Role role =
        Role::of("pod", 1, read_traced_pod(object.only({"metadata", "spec"}), "spec", notes));
    role.pod.has_controller = false;
    return role;
  }
  require_api_group(object);
  Role role = Role::of("pod", replicas_in(spec, "replicas", 1),
                       read_traced_pod(spec.require("template"), "template", notes));
  for (const Value& claim : spec["volumeClaimTemplates"].list())
    role.pod.volume_claims.push_back(volume_claim_in(claim));
  return role;
}

// The group or the application that the pod names to a scheduler, or else "".
std::string gang_named_by(const PodTemplate& pod) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (std::string name = plugin->group_named_by(pod); !name.empty()) return name;
    if (std::string id = plugin->answers.reader.job_id_of(pod); !id.empty()) return id;
  }
  return "";
}

class ManifestJobs {
 public:
  ManifestJobs(const Dump& dump, Scenario& scenario)
      : dump_(&dump), scenario_(&scenario), names_(scenario) {}

  void add(const Value& object) {
    const ObjectName id = name_of_object(object);
    scenario_->notes.forget_misspelt_keys();
    try {
      const Notes::Subject subject(scenario_->notes, id.qualified());
      Role role = role_of_manifest(object, scenario_->notes);
      // A service that is scaled to nothing may be scaled up again.
      role.replicas = std::max(1, role.replicas);
      add_role(std::move(role), object, id);
    } catch (const InputError& error) {
      leave_out_object(names_.take(id.name.empty() ? id.kind : id.name, id), object, error,
                       *scenario_);
    }
  }

 private:
  void add_role(Role role, const Value& object, const ObjectName& id) {
    const std::string own_name = job_name_of(object);
    const std::string gang = gang_named_by(role.pod);
    role.pod.name_space = id.name_space;
    std::vector<Workload>& workloads = scenario_->workloads;
    if (const auto known = gangs_.find({id.name_space, gang}); known != gangs_.end()) {
      append_to(workloads[known->second].misconfigurations, scenario_->notes.take_misspelt_keys());
      std::vector<Role>& roles = workloads[known->second].templates.front().roles;
      if (const auto same = std::ranges::find(roles, role.pod, &Role::pod); same != roles.end()) {
        same->replicas += role.replicas;
      } else {
        role.name = own_name;
        roles.push_back(std::move(role));
      }
      follow_group(workloads[known->second], gang);
      return;
    }
    if (!gang.empty()) gangs_[{id.name_space, gang}] = workloads.size();
    Workload workload{.name = names_.take(gang.empty() ? own_name : gang, id),
                      .origin = object.origin,
                      .name_space = id.name_space,
                      .templates = {{.roles = {std::move(role)}, .shortfall_fails = false}},
                      .unlisted = true,
                      .misconfigurations = scenario_->notes.take_misspelt_keys()};
    follow_group(workloads.emplace_back(std::move(workload)), gang);
  }

  void follow_group(Workload& workload, const std::string& name) const {
    const auto group = std::ranges::find_if(dump_->groups, [&](const Dump::Group& each) {
      return each.name_space == workload.name_space && each.state.name == name;
    });
    if (group == dump_->groups.end()) return;
    const PodGroup& spec = group->state.spec;
    JobTemplate& job_template = workload.templates.front();
    job_template.min_workers = std::clamp(spec.min_member, 1, job_template.workers());
    job_template.group = {.kind = GroupRule::Kind::kDeclared,
                          .min_member = spec.min_member,
                          .stated = spec.min_resources.value_or(ResourceList()),
                          .name = name,
                          .origin = group->origin};
    if (traits_of(scheduler_of(group->state)).has_queues) workload.policy.queue = spec.queue;
  }

  const Dump* dump_;
  Scenario* scenario_;
  WorkloadNames names_;
  // Indexes into Scenario::workloads, by namespace and group.
  std::map<std::pair<std::string, std::string>, std::size_t> gangs_;
};

}  // namespace

bool is_pod_manifest(const Value& object, const ObjectName& name, ReadFor purpose) {
  if (purpose == ReadFor::kSimulation) return false;
  if (name.kind == "Pod" && name.group.empty()) return is_manifest(unpacked(object));
  const bool is_service = (name.kind == "Deployment" || name.kind == "StatefulSet") &&
                          (name.group.empty() || name.group == "apps");
  return purpose == ReadFor::kCheck && is_service && is_manifest(object) &&
         !picks_schedulers(object);
}

void add_pod_manifests(std::span<const Value* const> objects, const Dump& dump,
                       Scenario& scenario) {
  ManifestJobs jobs(dump, scenario);
  for (const Value* object : objects) jobs.add(unpacked(*object));
}

}  // namespace muster
