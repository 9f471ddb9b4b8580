#include "frameworks/leader_worker_set/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/maps.hpp"
#include "document/scalars.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/replica_groups.hpp"

namespace muster {
namespace {

constexpr std::string_view kGroupKeyLabel = "leaderworkerset.sigs.k8s.io/group-key";
constexpr std::string_view kPodSetGroupName = "kueue.x-k8s.io/podset-group-name";
constexpr std::string_view kUnknownGroupLabels =
    "leaderworkerset.sigs.k8s.io/worker-index leaderworkerset.sigs.k8s.io/subgroup-* "
    "apps.kubernetes.io/pod-index statefulset.kubernetes.io/pod-name";

constexpr auto kWorkersAwaitLeader = std::to_array<std::pair<std::string_view, bool>>(
    {{"LeaderCreated", false}, {"LeaderReady", true}});

constexpr auto kGroupRestartPolicies = std::to_array<std::pair<std::string_view, LossAction>>({
    {"Default", LossAction::kReplace},
    {"None", LossAction::kReplace},
    {"RecreateGroupAfterStart", LossAction::kRestart},
    {"RecreateGroupOnPodRestart", LossAction::kRestart},
});

const KnownFields& leader_worker_set_fields() {
  static const KnownFields fields =
      object_fields({.scheduling = "replicas startupPolicy",
                     .others = "networkConfig rolloutStrategy",
                     .parts = {{"leaderWorkerTemplate",
                                "restartPolicy size subGroupPolicy volumeClaimTemplates",
                                "persistentVolumeClaimRetentionPolicy",
                                {pod_template_fields("leaderTemplate workerTemplate")}}}});
  return fields;
}

constexpr std::string_view kPodSetOfPod = "kueue.x-k8s.io/podset";

// Kueue makes a Workload of each group, so each has pod sets of its own.
bool has_pod_sets_by_group(const Value& object) {
  return replicas_in(object["spec"], "replicas", 1) <= kMostDistinctGroups &&
         std::ranges::any_of(object["metadata"]["labels"].map(),
                             [](const Value& label) { return is_admitter_queue_label(label.key); });
}

// Tells the roles of distinct groups apart.
void number_groups(std::vector<Role>& roles) {
  for (std::size_t index = 0; roles.size() > 1 && index < roles.size(); ++index) {
    roles[index].replica_group = static_cast<int>(index);
    Labels& annotations = roles[index].pod.annotations;
    if (const auto name = annotations.find(kPodSetGroupName); name != annotations.end())
      name->second += fmt::format("-{}", index);
    Labels& labels = roles[index].pod.labels;
    if (const auto name = labels.find(kPodSetOfPod); name != labels.end())
      name->second += fmt::format("-{}", index);
  }
}

// The leaders, and then the workers.
std::vector<Role> read_leaders_and_workers(const Value& object, bool is_exclusive, Notes& notes) {
  const Value& spec = object["spec"];
  const Value& group = spec["leaderWorkerTemplate"];
  const std::string name = job_name_of(object);
  const auto labels_of_group = [&](int index) {
    // The real key is a hash, which matters only by differing from group to group.
    return Labels{{std::string(kGroupKeyLabel), fmt::format("{}-{}", name, index)},
                  {std::string(kGroupIndexLabel), std::to_string(index)}};
  };
  ReplicaGroups replicas{
      .role = "leader",
      .groups = replicas_in(spec, "replicas", 1),
      .shared_labels = {{std::string(kLeaderWorkerSetLabel), name},
                        {"leaderworkerset.sigs.k8s.io/template-revision-hash", name}},
      .labels_of_group = labels_of_group,
      .are_distinct = is_exclusive || has_pod_sets_by_group(object) ||
                      selects_by_label(group, "leaderworkerset.sigs.k8s.io/group-*")};
  const Value& worker = group.require("workerTemplate");
  const Value* leader = group.find("leaderTemplate");
  // With one template, Kueue takes a leader and its workers as one pod set, and so into one domain.
  if (leader == nullptr && has_pod_sets_by_group(object))
    replicas.shared_labels[std::string(kPodSetOfPod)] = "main";
  int size = 1;
  read_if_given(group, "size", size, integer_in(1, limits::kPodsPerJob));
  // A template that serves both is warned of once.
  Notes repeated;
  std::vector<Role> roles =
      read_replica_groups(leader != nullptr ? *leader : worker, replicas, notes);
  number_groups(roles);
  replicas.role = "worker";
  replicas.pods_in_each = size - 1;
  const Value* startup = spec.find("startupPolicy");
  const bool waits = startup != nullptr && as_choice(*startup, kWorkersAwaitLeader);
  std::vector<Role> workers =
      read_replica_groups(worker, replicas, leader != nullptr ? notes : repeated);
  number_groups(workers);
  for (Role& role : workers) {
    role.start_order = waits ? 1 : 0;
    roles.push_back(std::move(role));
  }
  return roles;
}

std::vector<Unmodelled> unmodelled_in_groups(const Value& object, Notes& notes) {
  const Value& spec = object["spec"];
  const Value& metadata = object["metadata"];
  std::vector<Unmodelled> unmodelled;
  if (spec["leaderWorkerTemplate"].find("subGroupPolicy") != nullptr)
    add_unmodelled(metadata["annotations"][kSubgroupExclusiveTopology], unmodelled, notes);
  if (selects_by_label(spec, kUnknownGroupLabels))
    list_as_unmodelled({spec.origin, "a selector on a pod's index or subgroup"}, unmodelled, notes);
  return unmodelled;
}

// With the scheduler provider volcano, the controller makes a PodGroup for each group.
void add_volcano_gangs(const Value& object, bool is_exclusive, BuiltJob& build, Notes& notes) {
  JobTemplate& job_template = build.job_template;
  const auto goes_to_volcano = [](const Role& role) {
    return role.pod.scheduler_name == "volcano";
  };
  if (!std::ranges::all_of(job_template.roles, goes_to_volcano)) return;
  notes.assume_of_pods(
      "The LeaderWorkerSet controller has the scheduler provider volcano, so each group that names "
      "Volcano is a gang.");
  const bool leader_is_enough = object["spec"]["startupPolicy"].text == "LeaderReady";
  job_template.group = {
      .kind = GroupRule::Kind::kWholeMinimum,
      .min_member = leader_is_enough ? job_template.replica_groups : job_template.pods(),
      .sum = GroupRule::Sum::kAllPods,
      .origin = object.origin,
      .min_resources_setting = ""};
  // Under exclusive placement, the workers are created only once their leader has a node.
  for (Role& role : job_template.roles) {
    if (is_exclusive && role.base_name() == "worker") role.start_order = 1;
  }
  const Value& annotations = object["metadata"]["annotations"];
  read_if_given(annotations, "scheduling.volcano.sh/queue-name", build.policy.queue, as_name);
  add_unmodelled(annotations["volcano.sh/network-topology-mode"], build.unmodelled, notes);
}

}  // namespace

JobObject read_leader_worker_set(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, leader_worker_set_fields(), notes);
  const Value& group = object.require("spec").require("leaderWorkerTemplate");
  const std::string topology = as_text(object["metadata"]["annotations"][kGroupExclusiveTopology]);
  BuiltJob build{
      .job_template = {.roles = read_leaders_and_workers(object, !topology.empty(), notes),
                       .shortfall_fails = false},
      .endless = true};
  JobTemplate& job_template = build.job_template;
  if (job_template.roles.empty()) return {.why_no_pods = "it has 0 replicas, and so no pods"};
  check_size(job_template, object.origin);
  job_template.min_workers = job_template.workers();
  job_template.replica_groups = replicas_in(object["spec"], "replicas", 1);
  const Value* restart = group.find("restartPolicy");
  for (Role& role : job_template.roles) {
    role.on_loss = PodLossPolicy::always(
        restart != nullptr ? as_choice(*restart, kGroupRestartPolicies) : LossAction::kRestart);
    append_to(role.pod.volume_claims, as_list_of(group["volumeClaimTemplates"], volume_claim_in));
    if (!topology.empty())
      place_exclusively(role.pod, std::string(kGroupKeyLabel), topology, {}, notes);
  }
  build.unmodelled = unmodelled_in_groups(object, notes);
  add_volcano_gangs(object, !topology.empty(), build, notes);
  return {std::move(build)};
}

}  // namespace muster
