#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>
#include "analysis/check/rendering.hpp"
#include "analysis/check/rules.hpp"

namespace muster {

// The most that a queue can ever give its jobs.
struct QueueLimit {
  std::string queue;
  // A resource that is missing here is unlimited.
  ResourceList most;
};

// A scheduler's test of a PodGroup's minResources against the nodes that exist.
struct ClusterGate {
  // The multiple of their allocatable that it admits.
  double overcommit = 1;
  // Whether an operator can wait for admission before it creates any pod.
  bool holds_back_pods = false;
  // How to do without the test, to follow "you may have to".
  std::string_view remedy;
  // It refuses only the extended resources that no node has.
  bool only_absent_resources = false;
};

// A scheduler's answers to `check` and `render`. The base class adds nothing to either.
class SchedulerRenderer {
 public:
  using Json = nlohmann::ordered_json;

  virtual ~SchedulerRenderer() = default;

  // The rules of `check` that only its misconfigurations come under.
  [[nodiscard]] virtual std::vector<CheckRule> rules() const { return {}; }
  // Whether the inputs hold queues of this scheduler, so that a queue that they lack is a mistake.
  [[nodiscard]] virtual bool has_given_queues(const SchedulerSettings& /*settings*/) const {
    return false;
  }
  // The limit of the workload's queue, for the rules that set a job's minimum against it.
  [[nodiscard]] virtual std::optional<QueueLimit> queue_limit(
      const Workload& /*workload*/, const SchedulerSettings& /*settings*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<ClusterGate> cluster_gate(
      const SchedulerSettings& /*settings*/) const {
    return std::nullopt;
  }
  // Whether its PodGroup has the field minResources.
  [[nodiscard]] virtual bool has_min_resources() const { return true; }

  // For a scheduler with a `pod_group_api`. `spec` comes with minMember and minResources.
  virtual void complete_pod_group(const RenderedJob& /*job*/, Json& /*spec*/) const {}
  // Makes a printed pod a member of the PodGroup of that name.
  virtual void join_pod_group(const RenderedJob& /*job*/, const std::string& /*name*/,
                              Json& /*pod*/) const {}
  // Adds the labels and annotations with which a job addresses this scheduler, to each role's
  // template and to each printed pod. Every scheduler is asked about every job.
  virtual void annotate_roles(const RenderedJob& /*job*/, const std::string& /*job_name*/,
                              std::vector<RenderedRole>& /*roles*/) const {}
  virtual void label_pod(const RenderedJob& /*job*/, Json& /*pod*/) const {}
};

}  // namespace muster
