#include "frameworks/kubeflow/trainer/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/strategic_merge.hpp"

namespace muster {
namespace {

using patching::put;

// The name of the replicated job and of the container that do the training.
constexpr std::string_view kNode = "node";

// `value`, in maps with these keys.
Value nested_in(std::initializer_list<const char*> keys, Value value) {
  for (const char* key : std::vector(std::rbegin(keys), std::rend(keys))) {
    Value parent = patching::empty_map(value.origin);
    put(parent, key, std::move(value));
    value = std::move(parent);
  }
  return value;
}

void patch_with(Value& value, const Value& patch) {
  const std::string key = value.key;
  const Origin origin = value.origin;
  value = patching::merged(std::move(value), patch, patching::MergeSchema::kPodSpec);
  value.key = key;
  value.origin = origin;
}

const Value& containers_in(const Value& job, const std::string& key) {
  return job["template"]["spec"]["template"]["spec"][key];
}

bool has_container(const Value& job, const std::string& key, std::string_view name) {
  return std::ranges::any_of(containers_in(job, key).list(),
                             [&](const Value& each) { return each["name"].text == name; });
}

class JobSetMaker {
 public:
  JobSetMaker(const Value& train_job, const Value& runtime)
      : train_job_(&train_job),
        policy_(&runtime["spec"]["mlPolicy"]),
        template_(&runtime.require("spec").require("template")),
        metadata_((*template_)["metadata"].only({"labels", "annotations"})),
        jobs_(template_->require("spec").require("replicatedJobs")) {
    static_cast<void>(jobs_.list());
  }

  Value make() {
    const Value& spec = (*train_job_)["spec"];
    for (const Value& patch : spec["runtimePatches"].list())
      apply_patch(patch["trainingRuntimeSpec"]["template"]);
    apply_overrides(spec);
    for (Value& job : jobs_.items) {
      set_pod_count(job);
      if (is_node(job)) set_resources(job);
    }
    patch_with(metadata_, (*train_job_)["metadata"].only({"name", "generateName", "namespace"}));
    Value set_spec = (*template_)["spec"];
    put(set_spec, "replicatedJobs", std::move(jobs_));
    Value jobset = patching::empty_map(train_job_->origin);
    put(jobset, "kind", Value::scalar(jobset.origin, "kind", "JobSet"));
    put(jobset, "metadata", std::move(metadata_));
    put(jobset, "spec", std::move(set_spec));
    return jobset;
  }

 private:
  void apply_patch(const Value& patch) {
    patch_with(metadata_, patch["metadata"].only({"labels", "annotations"}));
    for (const Value& job : patch["spec"]["replicatedJobs"].list())
      patch_job(job.require("name"), job.only({"template"}));
  }

  // The fields of Trainer 2.0 and 2.1.
  void apply_overrides(const Value& spec) {
    patch_with(metadata_, spec.only({"labels", "annotations"}));
    const auto apply = [&](const Value& entry, const Value& pod_template) {
      for (const Value& target : entry["targetJobs"].list())
        patch_job(target.require("name"),
                  nested_in({"template", "spec", "template"}, pod_template));
    };
    for (const Value& each : spec["podTemplateOverrides"].list())
      apply(each, each.only({"metadata", "spec"}));
    for (const Value& each : spec["podSpecOverrides"].list()) {
      apply(each, nested_in({"spec"}, each.only({"affinity", "nodeSelector", "schedulingGates",
                                                 "tolerations", "volumes"})));
    }
  }

  void patch_job(const Value& name, const Value& patch) {
    std::vector<std::string> names;
    names.reserve(jobs_.items.size());
    for (const Value& job : jobs_.items) names.push_back(job["name"].text);
    const auto found = std::ranges::find(names, as_name(name));
    if (found == names.end())
      name.refuse("which is no replicated job of the runtime", suggestion(name.text, names));
    Value& job = jobs_.items[static_cast<std::size_t>(found - names.begin())];
    for (const char* key : {"containers", "initContainers"}) {
      for (const Value& container : containers_in(patch, key).list()) {
        if (has_container(job, key, as_name(container.require("name")))) continue;
        container["name"].refuse("but that job of the runtime has no such container",
                                 "name one that it has");
      }
    }
    patch_with(job, patch);
  }

  [[nodiscard]] bool is_mpi() const { return policy_->find("mpi") != nullptr; }

  [[nodiscard]] bool runs_launcher_as_node() const {
    const Value* flag = (*policy_)["mpi"].find("runLauncherAsNode");
    return flag != nullptr && as_flag(*flag);
  }

  static bool is_trainer(const Value& job) {
    return job["template"]["metadata"]["labels"][kAncestorLabel].text == "trainer";
  }

  // Whether resourcesPerNode applies. Under MPI, the trainer is the launcher.
  [[nodiscard]] bool is_node(const Value& job) const {
    if (is_mpi() && job["name"].text == kNode) return true;
    return is_trainer(job) && policy_->is_map() && (!is_mpi() || runs_launcher_as_node());
  }

  void set_pod_count(Value& job) const {
    const int replicas = replicas_in(job, "replicas", 1);
    const Value* given = (*train_job_)["spec"]["trainer"].find("numNodes");
    std::int64_t pods =
        std::int64_t{replicas} * replicas_in(job["template"]["spec"], "parallelism", 1);
    if (is_trainer(job) && policy_->is_map()) pods = replicas_in(*policy_, "numNodes", 1);
    if (given != nullptr && (is_mpi() ? job["name"].text == kNode : is_trainer(job))) {
      pods = as_integer(*given, 1, limits::kPodsPerJob);
      if (runs_launcher_as_node()) pods = std::max<std::int64_t>(pods - 1, 1);
    }
    if (replicas == 0 || pods % replicas != 0) {
      throw InputError(given != nullptr ? given->origin : job.origin,
                       fmt::format("{} cannot be shared among the {} Jobs of {}",
                                   counted(pods, "pod"), replicas, in_quotes(job["name"].text)),
                       "make numNodes a multiple of the runtime's replicas");
    }
    const Value each = Value::scalar(given != nullptr ? given->origin : job.origin, "",
                                     std::to_string(pods / replicas));
    patch_with(job, nested_in({"template", "spec", "parallelism"}, each));
    patch_with(job, nested_in({"template", "spec", "completions"}, each));
  }

  // The TrainJob's amounts replace the runtime's one by one.
  void set_resources(Value& job) const {
    const Value& trainer = (*train_job_)["spec"]["trainer"];
    const Value& claims = trainer["resourceClaimsPerNode"];
    Value pod_spec = patching::empty_map(trainer.origin);
    Value resources = trainer["resourcesPerNode"];
    if (!claims.list().empty()) {
      put(pod_spec, "resourceClaims", claims);
      Value names = claims;
      for (Value& claim : names.items) claim = claim.only({"name"});
      patch_with(resources, nested_in({"claims"}, std::move(names)));
    }
    if (!resources.map().empty() && has_container(job, "containers", kNode)) {
      Value container = nested_in({"resources"}, std::move(resources));
      put(container, "name", Value::scalar(container.origin, "name", std::string(kNode)));
      put(pod_spec, "containers", patching::list_of(trainer.origin, {container}));
    }
    if (!pod_spec.items.empty())
      patch_with(job, nested_in({"template", "spec", "template", "spec"}, std::move(pod_spec)));
  }

  const Value* train_job_;
  const Value* policy_;
  const Value* template_;
  Value metadata_;
  Value jobs_;
};

}  // namespace

std::pair<std::string, std::string> runtime_named_by(const Value& train_job) {
  if (!train_job["spec"].is_map() || !train_job["spec"]["runtimeRef"].is_map()) return {};
  const Value& reference = train_job["spec"]["runtimeRef"];
  const std::string& kind = reference["kind"].text;
  return {kind.empty() ? std::string(kClusterRuntimeKind) : kind, reference["name"].text};
}

Value jobset_of(const Value& train_job, const Value& runtime) {
  return JobSetMaker(train_job, runtime).make();
}

}  // namespace muster
