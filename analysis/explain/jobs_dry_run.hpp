#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "analysis/explain/explained_cluster.hpp"
#include "sim/engine/dry_run.hpp"

namespace muster {

// The workload or the workflow whose maxConcurrent the job counts against.
[[nodiscard]] std::string concurrency_group_of(const Job& job);

// A dry run in which every waiting job's controller creates its pods, as far as its start order,
// its admission and the quotas allow. One such run answers for any number of subjects.
class JobsDryRun {
 public:
  // With kAll, the nodes that are on their way are ready and the autoscaler adds more.
  enum class Nodes : std::uint8_t { kPresent, kAll };

  JobsDryRun(const ExplainedCluster& explained, const Subjects& subjects, Nodes nodes);
  // Goes on from the state of `other`, which must not have been played.
  JobsDryRun(JobsDryRun& other, const Subjects& subjects);

  // Requires: none of the jobs has been ended before.
  void end_jobs(const std::set<JobId>& jobs);
  // Lets a job begin that is held at maxConcurrent.
  void release(JobId job) { controllers_.at(job).is_released = true; }
  // Plays until every subject is placed or nothing changes.
  void play();

  // kFitsNow or kByPreempting, as of the moment when the subject was placed. Null if it was not.
  [[nodiscard]] const Verdict* placement_of(const ExplainContext& subject) const;
  [[nodiscard]] bool has_placed_all() const { return placements_.size() == subjects_.size(); }
  // The pools of the new nodes on which the subject was placed, with the count of each.
  [[nodiscard]] std::map<std::string, int> launches_for(const ExplainContext& subject) const;

  // These describe the state in which play() stopped.
  [[nodiscard]] Cluster& cluster() { return dry_run_.cluster(); }
  [[nodiscard]] const NodeCounts& node_counts() const { return forecast_.node_counts(); }
  [[nodiscard]] Refusal refusal_of(JobId job) { return dry_run_.refusal_of(job); }
  [[nodiscard]] bool has_all_pods(const ExplainContext& job) const;
  // Whether the job has the pods that it needs to make progress, and so to end.
  [[nodiscard]] bool has_minimum(const ExplainContext& job) const;
  // Whether the job has gained or lost a pod, a node or its admission since the time in question.
  [[nodiscard]] bool has_moved(JobId id);
  [[nodiscard]] bool is_refused_by_quota(JobId job) const;
  [[nodiscard]] bool is_released(JobId job) const;
  // The group in which the job waits now, or kNo.
  [[nodiscard]] GroupId group_of(JobId job);
  // The subject's pods that exist and have no node, and those that have not been created.
  [[nodiscard]] std::vector<ExplainContext::UnplacedPods> pending_of(
      const ExplainContext& subject) const;
  [[nodiscard]] std::vector<ExplainContext::UnplacedPods> uncreated_of(
      const ExplainContext& subject) const;

 private:
  struct Controller {
    const ExplainContext* job;
    GroupId group;
    std::vector<PodOwner> uncreated;
    // False while the job is held at maxConcurrent or waits for a retry.
    bool is_released = true;
    bool is_refused_by_quota = false;
    // The initializers that have made way for the job's later pods.
    int completed = 0;
    // As of the last count_pods.
    std::vector<PodId> held;
    std::vector<std::uint32_t> pending_roles;
  };

  void release_subjects();
  void count_pods();
  void note_placements();
  [[nodiscard]] Verdict placement_now(const ExplainContext& subject, std::span<const PodId> pods);
  bool create_pods();
  bool create_pods_of(Controller& controller, QuotaUsage& quotas);
  [[nodiscard]] std::size_t launch_of(std::uint64_t sequence) const;
  [[nodiscard]] std::uint64_t newest_node() const;
  [[nodiscard]] std::string pool_of_launch(std::size_t launch) const;

  const ExplainedCluster* explained_;
  Subjects subjects_;
  ScaleUpForecast forecast_;
  DryRun dry_run_;
  // The sequence of the last node that the forecast did not add.
  std::uint64_t last_node_ = 0;
  // What the quotas count beside the cluster's pods.
  QuotaUsage other_usage_;
  std::map<JobId, Controller> controllers_;
  std::map<const ExplainContext*, Verdict> placements_;
  std::map<const ExplainContext*, std::set<std::size_t>> own_launches_;
};

}  // namespace muster
