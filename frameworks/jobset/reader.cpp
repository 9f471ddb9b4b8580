#include "frameworks/jobset/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/maps.hpp"
#include "document/scalars.hpp"
#include "frameworks/batch_job/reader.hpp"
#include "frameworks/jobset/failure_policy.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/replica_groups.hpp"

namespace muster {
namespace {

constexpr std::string_view kJobKeyLabel = "jobset.sigs.k8s.io/job-key";
constexpr std::string_view kLabelsOfOneJob =
    "jobset.sigs.k8s.io/job-* job-name batch.kubernetes.io/job-name controller-uid "
    "batch.kubernetes.io/controller-uid";
// These differ from pod to pod, or are known only in the cluster.
constexpr std::string_view kUnknownJobSetLabels =
    "batch.kubernetes.io/job-completion-index jobset.sigs.k8s.io/coordinator "
    "jobset.sigs.k8s.io/priority jobset.sigs.k8s.io/*restart-attempt";

constexpr auto kStartsInOrder =
    std::to_array<std::pair<std::string_view, bool>>({{"AnyOrder", false}, {"InOrder", true}});
constexpr auto kAwaitsCompletion =
    std::to_array<std::pair<std::string_view, bool>>({{"Complete", true}, {"Ready", false}});

const KnownFields& jobset_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "activeDeadlineSeconds managedBy scheduling suspend volumeClaimPolicies",
       .others = "coordinator network successPolicy ttlSecondsAfterFinished",
       .parts = {{"failurePolicy", "maxRestarts rules", "restartStrategy"},
                 {"startupPolicy", "startupPolicyOrder"},
                 {"replicatedJobs",
                  "dependsOn replicas",
                  "groupName name",
                  {{.keys = "template", .others = "metadata", .parts = {batch_spec_fields()}}}}}});
  return fields;
}

std::string jobset_group_of(const Value& job) {
  return job.find("groupName") != nullptr ? as_text(job["groupName"]) : "default";
}

// The JobSet makes one claim of each template, for all the pods that mount it.
std::vector<VolumeClaim> shared_claims_of(const Value& pod_spec, const Value& policies,
                                          const std::string& name) {
  std::set<std::string> mounted;
  for (const char* key : {"containers", "initContainers"}) {
    for (const Value& container : pod_spec[key].list()) {
      for (const Value& mount : container["volumeMounts"].list())
        mounted.insert(mount["name"].text);
    }
  }
  std::vector<VolumeClaim> claims;
  for (const Value& policy : policies.list()) {
    for (const Value& each : policy["templates"].list()) {
      if (!mounted.contains(required_name(each))) continue;
      VolumeClaim& claim = claims.emplace_back(volume_claim_in(each));
      claim.name = required_name(each) + "-" + name;
      claim.is_template = true;
    }
  }
  return claims;
}

Quantity gpus_of(const Role& role) {
  Quantity gpus;
  for (const auto& [resource, amount] : requests_of(role.pod)) {
    if (resource.ends_with("/gpu") || resource.ends_with("/tpu")) gpus += amount * role.replicas;
  }
  return gpus;
}

class JobSetReader {
 public:
  JobSetReader(const Value& object, Notes& notes)
      : object_(&object),
        notes_(&notes),
        name_(job_name_of(object)),
        name_space_(name_of_object(object).name_space),
        selects_jobs_(selects_by_label(object["spec"], kLabelsOfOneJob)) {}

  BuiltJob read() {
    const Value& spec = object_->require("spec");
    const auto jobs = spec.require("replicatedJobs").list();
    for (const Value& job : jobs) all_.add(job);
    read_if_given(spec["startupPolicy"], "startupPolicyOrder", in_order_,
                  [](const Value& order) { return as_choice(order, kStartsInOrder); });
    read_jobset_restarts(spec, build_, *notes_);
    for (const Value& job : jobs) add(job);
    mark_initializers();
    add_unmodelled(spec["scheduling"], build_.unmodelled, *notes_);
    if (spec["managedBy"].text != "jobset.sigs.k8s.io/jobset-controller")
      add_unmodelled(spec["managedBy"], build_.unmodelled, *notes_);
    if (selects_by_label(spec, kUnknownJobSetLabels))
      list_as_unmodelled(
          {spec.origin, "a selector on a pod's index, priority, restarts or coordinator"},
          build_.unmodelled, *notes_);
    return std::move(build_);
  }

 private:
  // Numbers of Jobs, in all and by groupName.
  struct JobCounts {
    std::int64_t total = 0;
    std::map<std::string, std::int64_t> by_group;

    void add(const Value& job) {
      total += replicas_in(job, "replicas", 1);
      by_group[jobset_group_of(job)] += replicas_in(job, "replicas", 1);
    }
  };

  void add(const Value& job) {
    const std::string name = as_name(job.require("name"));
    if (next_orders_.contains(name))
      job["name"].refuse("which an earlier replicated job has", "give each its own name");
    const Value& spec = job.require("template").require("spec");
    const std::string topology = exclusive_topology_of(job);
    ReplicaGroups replicas = replicas_of(job, name);
    replicas.are_distinct = selects_jobs_ || !topology.empty();
    const int start_order = start_order_of(job, replicas.groups > 0 && replicas.pods_in_each > 0);
    std::vector<Role> roles = read_replica_groups(spec.require("template"), replicas, *notes_);
    next_orders_[name] = last_order_ = start_order + (roles.empty() ? 0 : 1);
    for (Role& role : roles) {
      role.start_order = start_order;
      read_jobset_losses((*object_)["spec"], job, replicas.pods_in_each, role, *notes_);
      append_to(role.pod.volume_claims,
                shared_claims_of(spec["template"]["spec"],
                                 (*object_)["spec"]["volumeClaimPolicies"], name_));
      if (!topology.empty())
        place_exclusively(role.pod, std::string(kJobKeyLabel), topology, {.given = true}, *notes_);
      build_.job_template.roles.push_back(std::move(role));
    }
    if (!roles.empty()) read_gang_of(job);
    earlier_.add(job);
  }

  // Volcano makes a PodGroup for the pods of each Job, with the minimum that the Job states.
  void read_gang_of(const Value& job) {
    const Value& minimum = job["template"]["metadata"]["annotations"][kGroupMinMember];
    add_unmodelled(job["template"]["spec"]["scheduling"], build_.unmodelled, *notes_);
    if (!minimum.is_scalar() || build_.job_template.roles.back().pod.scheduler_name != "volcano")
      return;
    if (all_.total > 1) {
      list_as_unmodelled({minimum.origin, "a PodGroup for each of several Jobs"}, build_.unmodelled,
                         *notes_);
      return;
    }
    build_.job_template.group = {.kind = GroupRule::Kind::kWholeMinimum,
                                 .min_member = as_integer(minimum, 0, limits::kPodsPerJob),
                                 .sum = GroupRule::Sum::kFirstPods,
                                 .origin = minimum.origin,
                                 .min_resources_setting = ""};
  }

  // The workload's runtime belongs to the pods that run last, so they must be the job's main part.
  void mark_initializers() {
    if (completing_.empty()) return;
    std::vector<Role>& roles = build_.job_template.roles;
    const auto completes = [&](const Role& role) {
      return completing_.contains(role.pod.label(kReplicatedJobLabel));
    };
    Quantity before;
    Quantity after;
    for (const Role& role : roles) (completes(role) ? before : after) += gpus_of(role);
    if (before > after) {
      list_as_unmodelled({completing_.begin()->second, "a step that follows the job's largest"},
                         build_.unmodelled, *notes_);
      return;
    }
    for (Role& role : roles) {
      role.is_initializer = completes(role);
      if (role.is_initializer) role.kind = RoleKind::kAuxiliary;
    }
    std::ranges::stable_partition(roles, &Role::is_initializer);
  }

  ReplicaGroups replicas_of(const Value& job, const std::string& name) {
    const Value& spec = job["template"]["spec"];
    const int jobs = replicas_in(job, "replicas", 1);
    const int parallelism = replicas_in(spec, "parallelism", 1);
    const std::string group = jobset_group_of(job);
    const auto labels_of_job = [this, name, group](int index) {
      const std::string job_name = fmt::format("{}-{}-{}", name_, name, index);
      // The real key and UID are opaque, and matter only by differing from Job to Job.
      const std::string key = name_space_ + "." + job_name;
      return Labels{
          {std::string(kJobKeyLabel), key},
          {"jobset.sigs.k8s.io/job-index", std::to_string(index)},
          {"jobset.sigs.k8s.io/job-global-index", std::to_string(earlier_.total + index)},
          {"jobset.sigs.k8s.io/job-group-index", std::to_string(earlier_.by_group[group] + index)},
          {"batch.kubernetes.io/job-name", job_name},
          {"job-name", job_name},
          {"batch.kubernetes.io/controller-uid", key},
          {"controller-uid", key}};
    };
    return {.role = name,
            .groups = jobs,
            .pods_in_each = std::min(parallelism, replicas_in(spec, "completions", parallelism)),
            .shared_labels = {{std::string(kJobSetNameLabel), name_},
                              {std::string(kReplicatedJobLabel), name},
                              {"jobset.sigs.k8s.io/jobset-uid", name_space_ + "." + name_},
                              {"jobset.sigs.k8s.io/replicatedjob-replicas", std::to_string(jobs)},
                              {"jobset.sigs.k8s.io/global-replicas", std::to_string(all_.total)},
                              {"jobset.sigs.k8s.io/group-name", group},
                              {"jobset.sigs.k8s.io/group-replicas",
                               std::to_string(all_.by_group[group])}},
            .labels_of_group = labels_of_job};
  }

  // The annotation on the Job's template comes before the JobSet's.
  std::string exclusive_topology_of(const Value& job) {
    std::string topology;
    for (const Value* holder : {&job["template"]["spec"]["template"], object_, &job["template"]}) {
      const Value& annotations = (*holder)["metadata"]["annotations"];
      if (annotations.find(kJobSetExclusiveTopology) == nullptr) continue;
      topology = as_text(annotations[kJobSetExclusiveTopology]);
      if (annotations.find(kJobSetNodeSelector) == nullptr) continue;
      add_unmodelled(annotations[kJobSetNodeSelector], build_.unmodelled, *notes_);
      return "";
    }
    return topology;
  }

  int start_order_of(const Value& job, bool has_pods) {
    int order = in_order_ ? last_order_ : 0;
    for (const Value& awaited : job["dependsOn"].list()) {
      const auto found = next_orders_.find(as_name(awaited.require("name")));
      if (found == next_orders_.end()) {
        awaited["name"].refuse("which is no earlier replicated job", "list that job first");
      }
      order = std::max(order, found->second);
      if (as_choice(awaited.require("status"), kAwaitsCompletion) && has_pods)
        completing_.emplace(found->first, awaited.origin);
    }
    return order;
  }

  const Value* object_;
  Notes* notes_;
  std::string name_;
  std::string name_space_;
  bool selects_jobs_;
  bool in_order_ = false;
  JobCounts all_;
  JobCounts earlier_;
  // The start order of a replicated job that waits for the named one, or for the last one read.
  std::map<std::string, int> next_orders_;
  int last_order_ = 0;
  // The replicated jobs that must complete before another begins, and where that is said.
  std::map<std::string, Origin> completing_;
  BuiltJob build_;
};

}  // namespace

JobObject read_jobset(const Value& object, const JobContext& context) {
  find_misspelt_keys(object, jobset_fields(), context.notes);
  BuiltJob build = JobSetReader(object, context.notes).read();
  JobTemplate& job_template = build.job_template;
  if (job_template.roles.empty()) return {.why_no_pods = "its replicated jobs have no pods"};
  check_size(job_template, object.origin);
  job_template.min_workers = job_template.workers();
  job_template.shortfall_fails = false;
  return {std::move(build), suspension_in(object["spec"])};
}

}  // namespace muster
