#include "analysis/prospect.hpp"

#include <algorithm>
#include <set>

#include "sim/rehearsal.hpp"

namespace muster {
namespace {

// Each copies the cluster. Past this, the set of jobs still works but may not be the least.
constexpr int kMostRehearsals = 120;

using JobList = std::vector<JobId>;

std::vector<std::string> nodes_of_subject(const Inquiry& inquiry, const Cluster& cluster) {
  std::set<std::string> names;
  for (const PodId id : cluster.pods().ids()) {
    const Pod& pod = cluster[id];
    if (pod.held() && pod.owner.job == inquiry.job_id() && id == inquiry.pod().value_or(id)) {
      const NodeTable& present = inquiry.world().cluster.nodes();
      const bool is_there = index_of(pod.node) < present.slot_count() &&
                            present.kind_of(pod.node) != NodeTable::kVacant;
      names.insert(is_there ? inquiry.world().machines[pod.node].name() : "a node to come");
    }
  }
  return {names.begin(), names.end()};
}

// Plays the subject's controller in a rehearsal from which some jobs have ended.
class Trial {
 public:
  Trial(const Inquiry& inquiry, Cluster cluster, const JobList& ended, Forecast forecast)
      : inquiry_(&inquiry),
        forecast_(std::move(forecast)),
        rehearsal_(std::move(cluster), inquiry.blueprint().schedulers(), inquiry.world().now),
        quotas_(inquiry.world().quotas),
        group_(inquiry.job().group),
        uncreated_(inquiry.uncreated()) {
    const World& world = inquiry.world();
    const std::set<JobId> gone(ended.begin(), ended.end());
    for (const Pod& pod : world.cluster.pods()) {
      if (pod.phase == PodPhase::kTerminating ||
          (pod.phase != PodPhase::kGone && gone.contains(pod.owner.job)))
        quotas_.charge(world.jobs[pod.owner.job].role_of(pod), -1);
    }
    rehearsal_.end_jobs([&](JobId job) { return gone.contains(job); });
    const auto makes_way = [&](JobId job) {
      return world.jobs[job].plan->workload == inquiry.job().plan->workload;
    };
    released_ = inquiry.job().stage != Stage::kHeld || std::ranges::any_of(ended, makes_way);
  }

  Prospect play() {
    if (!released_) return {};
    const Job& job = inquiry_->job();
    if (group_ == kNo<GroupId> && job.plan->group != kNo<GroupSpecId>) {
      group_ = cluster().create_group(job.plan->group, inquiry_->job_id(),
                                      job.seniority_at(inquiry_->world().now));
    }
    do {
      rehearsal_.settle();
    } while (create_pods() || (!inquiry_->is_placed_in(cluster()) && forecast_.grow(cluster())));
    if (!inquiry_->is_placed_in(cluster())) return {};

    Prospect prospect{.nodes = nodes_of_subject(*inquiry_, cluster())};
    for (const auto& [victim, preemptor] : rehearsal_.preemptions()) {
      if (preemptor.owner.job != inquiry_->job_id()) continue;
      prospect.others.push_back(inquiry_->world().jobs[victim.owner.job].qualified_name_of(victim));
    }
    std::ranges::sort(prospect.others);
    for (const std::size_t index : forecast_.added()) {
      const NodePool& pool = *inquiry_->blueprint().pools()[index].pool;
      const std::string type = pool.label(kInstanceTypeLabel);
      ++prospect.launches[pool.name + (type.empty() ? "" : " (" + type + ")")];
    }
    prospect.kind =
        prospect.others.empty() ? Prospect::Kind::kFitsNow : Prospect::Kind::kByPreempting;
    return prospect;
  }

  Refusal refusal() { return rehearsal_.refusal_of(inquiry_->job_id()); }

 private:
  Cluster& cluster() { return rehearsal_.cluster(); }

  // Returns whether it created any.
  bool create_pods() {
    const JobPlan& plan = *inquiry_->job().plan;
    if (plan.pods_await_admission && cluster()[group_].phase == GroupPhase::kPending) return false;
    int wave = plan.waves;
    for (const PodOwner& owner : uncreated_) wave = std::min(wave, plan.roles[owner.role].wave);
    for (const Pod& pod : cluster().pods()) {
      if (pod.phase == PodPhase::kPending && pod.owner.job == inquiry_->job_id())
        wave = std::min(wave, plan.roles[pod.owner.role].wave);
    }
    return std::erase_if(uncreated_, [&](const PodOwner& owner) {
             const RolePlan& role = plan.roles[owner.role];
             if (role.wave > wave || !quotas_.admits(role)) return false;
             quotas_.charge(role, 1);
             cluster().create_pod(role.cls, role.in_group ? group_ : kNo<GroupId>, owner);
             return true;
           }) > 0;
  }

  const Inquiry* inquiry_;
  Forecast forecast_;
  Rehearsal rehearsal_;
  QuotaBook quotas_;
  GroupId group_;
  std::vector<PodOwner> uncreated_;
  bool released_ = true;
};

// With the nodes that are on their way, and those that the autoscaler would add.
Prospect play_at_full_strength(const Inquiry& inquiry, const Cluster& full, const JobList& ended) {
  return Trial(inquiry, full, ended, inquiry.forecast()).play();
}

// Those that will end soonest come first. A DaemonSet never ends, and a job whose pods linger has
// yet to.
JobList other_jobs(const Inquiry& inquiry) {
  const World& world = inquiry.world();
  JobList jobs;
  for (const JobId id : world.jobs.ids()) {
    const Job& job = world.jobs[id];
    const bool is_there = job.live() || (job.stage == Stage::kEnded && !job.leftovers.empty());
    if (is_there && id != inquiry.job_id() && !job.is_daemon() && job.stage != Stage::kHeld)
      jobs.push_back(id);
  }
  std::ranges::sort(jobs, {}, [&](JobId id) {
    return std::pair(world.jobs[id].progress.finish_time(), world.jobs[id].arrival);
  });
  return jobs;
}

// Drops ever smaller runs of jobs, from the back, for as long as the rest are enough.
JobList pare_down(JobList jobs, const Inquiry& inquiry, const Cluster& cluster) {
  int rehearsals = 0;
  for (std::size_t run = (jobs.size() + 1) / 2; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t end = jobs.size(); end > 0 && ++rehearsals <= kMostRehearsals;
         end -= std::min(run, end)) {
      JobList fewer = jobs;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(end - std::min(run, end)),
                  fewer.begin() + static_cast<std::ptrdiff_t>(end));
      if (!fewer.empty() &&
          play_at_full_strength(inquiry, cluster, fewer).kind != Prospect::Kind::kNeverFits)
        jobs = std::move(fewer);
    }
  }
  return jobs;
}

}  // namespace

Prospect present_prospect(const Inquiry& inquiry) {
  const Cluster& cluster = inquiry.world().cluster;
  if (inquiry.is_placed_in(cluster))
    return {.kind = Prospect::Kind::kPlaced, .nodes = nodes_of_subject(inquiry, cluster)};
  return Trial(inquiry, cluster, {}, Forecast()).play();
}

Refusal present_refusal(const Inquiry& inquiry) {
  Trial trial(inquiry, inquiry.world().cluster, {}, Forecast());
  trial.play();
  return trial.refusal();
}

Prospect prospect_of(const Inquiry& inquiry) {
  Prospect prospect = present_prospect(inquiry);
  if (prospect.kind != Prospect::Kind::kNeverFits) return prospect;
  const Cluster full = inquiry.cluster_at_full_strength();
  if (prospect = play_at_full_strength(inquiry, full, {});
      prospect.kind != Prospect::Kind::kNeverFits) {
    return {.kind = Prospect::Kind::kWhenNodesCome,
            .nodes = prospect.nodes,
            .launches = prospect.launches};
  }
  const JobList others = other_jobs(inquiry);
  if (play_at_full_strength(inquiry, full, others).kind == Prospect::Kind::kNeverFits) return {};

  const JobList enough = pare_down(others, inquiry, full);
  prospect = {.kind = Prospect::Kind::kWhenJobsEnd,
              .nodes = play_at_full_strength(inquiry, full, enough).nodes};
  for (const JobId job : enough) prospect.others.push_back(inquiry.world().jobs[job].name());
  return prospect;
}

}  // namespace muster
