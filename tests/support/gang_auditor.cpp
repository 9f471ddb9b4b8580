#include "tests/support/gang_auditor.hpp"

#include <gmock/gmock.h>

#include "scheduler/kueue/details.hpp"
#include "scheduler/kueue/plugin.hpp"
#include "scheduler/yunikorn/config.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::test {
namespace {

// Thousandths of a CPU on nodes, by the queue of their group.
std::map<std::size_t, Int128> cpu_by_queue(const Cluster& cluster) {
  std::map<std::size_t, Int128> used;
  for (const Pod& pod : cluster.pods()) {
    if (pod.held() && pod.group != kNo<GroupId>)
      used[index_of(cluster.spec_of(pod.group).queue)] += cluster.catalog()[pod.cls].request[kCpu];
  }
  return used;
}

// Each queue against its borrowing limits, and all together against the sum of their quotas.
void check_quotas(const Cluster& cluster) {
  const auto& queues = kueue::config_in(cluster.catalog().settings()).queues;
  std::map<std::pair<std::size_t, std::string>, Int128> used;
  for (const Group& group : cluster.groups()) {
    if (!group.exists() || group.phase == GroupPhase::kPending || queues.empty()) continue;
    const GroupSpec& spec = cluster.catalog()[group.spec];
    if (!spec.admission) continue;
    for (std::size_t role = 0; role < kueue::pod_sets_of(spec).size(); ++role) {
      const kueue::PodSet& set = kueue::pod_sets_of(spec)[role];
      if (set.requests.empty()) continue;
      const int flavor = set.requests.front().flavors.at(group.admission.choices.at(role));
      used[{index_of(spec.queue),
            kueue::config_in(cluster.catalog().settings()).flavors[flavor].name}] +=
          Int128{set.requests.front().needs.front().amount} *
          (set.count - (role == 0 ? group.admission.reclaimable_pods : 0));
    }
  }
  std::map<std::string, Int128> left;
  for (std::size_t queue = 0; queue < queues.size(); ++queue) {
    for (const auto& [flavor, quotas] : queues[queue].member.groups.front().flavors) {
      const kueue::KueueConfig::Quota& quota = quotas.at("cpu");
      const Int128 spare = quota.nominal.in_thousandths() - used[{queue, flavor}];
      EXPECT_TRUE(!quota.borrowing_limit || -spare <= quota.borrowing_limit->in_thousandths());
      left[flavor] +=
          quota.lending_limit ? std::min(spare, quota.lending_limit->in_thousandths()) : spare;
    }
  }
  for (const auto& [flavor, amount] : left) EXPECT_TRUE(amount >= 0) << flavor << " is overdrawn";
}

void check_maxima(const Cluster& cluster) {
  const auto& queues = yunikorn::config_in(cluster.catalog().settings()).queues;
  std::map<std::size_t, Int128> used = cpu_by_queue(cluster);
  for (std::size_t queue = queues.size(); queue-- > 1;) {
    used[queues[queue].parent] += used[queue];
    const auto most = queues[queue].limits.max.find("cpu");
    EXPECT_TRUE(most == queues[queue].limits.max.end() ||
                used[queue] <= most->second.in_thousandths())
        << queues[queue].path;
  }
}

}  // namespace

SchedulerFactory GangAuditor::factory() {
  return [this](Cluster& cluster, SchedulerId id) {
    auto scheduler = make_scheduler(cluster, id);
    id_ = id;
    scheduler_ = scheduler.get();
    cluster_ = &cluster;
    return scheduler;
  };
}

void GangAuditor::observe(Millis now, const Event& event) {
  const auto* bound = std::get_if<event::PodBound>(&event);
  if (bound == nullptr || bound->pod.group == kNo<GroupId>) return;
  const Group& group = (*cluster_)[bound->pod.group];
  const GroupSpec& spec = cluster_->spec_of(bound->pod.group);
  const std::string_view name = traits_of(id_).name;
  if (name == kueue::kName) {
    EXPECT_NE(group.phase, GroupPhase::kPending) << bound->job.name() << " at " << now;
  } else if (name == yunikorn::kName) {
    EXPECT_TRUE(group.phase == GroupPhase::kRunning ||
                bound->job.role_of(bound->pod).is_placeholder);
  } else {
    const auto on_nodes = std::ranges::count_if(
        group.pods, [&](PodId pod) { return (*cluster_)[pod].node != kNo<NodeId>; });
    EXPECT_GE(on_nodes, spec.min_member) << bound->job.name() << " at " << now;
  }
}

void GangAuditor::inspect(Millis now, const Cluster& cluster) {
  if (traits_of(id_).name == kueue::kName) check_quotas(cluster);
  if (traits_of(id_).name == yunikorn::kName) check_maxima(cluster);
  // A new Kueue would admit at once what this one admits when the quota has passed on.
  const bool hands_over =
      traits_of(id_).name == kueue::kName && scheduler_->next_timer() <= now + kSecond;
  if (!testing::Test::HasFailure() && !hands_over) check_nothing_was_missed(now, cluster);
}

void GangAuditor::check_nothing_was_missed(Millis now, Cluster cluster) const {
  // YuniKorn's queues count the pods that outlast their job, of which a new scheduler knows
  // nothing.
  const auto outlasts_job = [](const Pod& pod) {
    return pod.node != kNo<NodeId> && pod.group == kNo<GroupId>;
  };
  if (traits_of(id_).name == yunikorn::kName && std::ranges::any_of(cluster.pods(), outlasts_job))
    return;
  cluster.refill_inboxes();
  Cycle cycle{.now = now};
  make_scheduler(cluster, id_)->run_cycle(cycle);
  // Neither Kueue nor kube-scheduler looks for victims again until room is freed.
  if (!cycle.job_evictions.empty() || !cycle.evictions.empty()) return;
  // A binding can leave a mixed gang better placed, or meet an affinity, and wakes no gang.
  const auto is_simple = [&](PodId pod) {
    const GroupId group = cluster[pod].group;
    return group == kNo<GroupId> || cluster[group].class_counts.size() == 1 ||
           traits_of(id_).name == yunikorn::kName;
  };
  // Kueue picks flavors greedily, so an admission can leave several pod sets better placed too.
  const auto has_several_pod_sets = [&](GroupId group) {
    return traits_of(id_).name == kueue::kName &&
           kueue::pod_sets_of(cluster.spec_of(group)).size() > 1 &&
           kueue::config_in(cluster.catalog().settings()).flavors.size() > 1;
  };
  if (!cycle.admitted.empty() && has_several_pod_sets(cycle.admitted.front())) return;
  EXPECT_THAT(cycle.admitted, testing::IsEmpty()) << "at " << now;
  EXPECT_TRUE(cycle.bound.empty() || !is_simple(cycle.bound.front())) << "at " << now;
}

void AdmissionAuditor::inspect(Millis now, const Cluster& cluster) {
  check_quotas(cluster);
  for (const Group& group : cluster.groups()) {
    if (!group.exists()) continue;
    if (cluster.catalog()[group.spec].admission) {
      EXPECT_TRUE(group.phase != GroupPhase::kPending ||
                  (group.held == 0 && group.gang == kNo<GroupId>))
          << "at " << now;
    } else {
      ASSERT_NE(group.admitted_by, kNo<GroupId>) << "at " << now;
      EXPECT_EQ(cluster[group.admitted_by].job, group.job);
    }
  }
}

}  // namespace muster::test
