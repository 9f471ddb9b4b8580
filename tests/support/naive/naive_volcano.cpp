#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <string>
#include <string_view>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/gang.hpp"
#include "scheduler/volcano/session/queues.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"
#include "tests/support/naive/naive.hpp"

namespace muster::naive {
namespace {

using namespace volcano;

// One cycle of enqueue, allocate and backfill, built from nothing and following Volcano's loops.
class Session {
 public:
  Session(Cluster& cluster, SchedulerId id, Cycle& cycle)
      : cluster_(&cluster),
        cycle_(&cycle),
        rules_(cluster),
        policy_(cluster, id),
        queues_(cluster) {
    QueueCache cache(cluster, id);
    for (const GroupId group : cluster.groups().ids()) {
      cache.update(group);
      if (is_visible(cluster, group, id)) groups_.push_back(group);
    }
    queues_.open(cache);
  }

  void run() {
    enqueue();
    allocate();
    backfill();
    held_.clear();
    for (const GroupId group : groups_) {
      const auto binding = std::ranges::count(cycle_->bound, group,
                                              [&](PodId pod) { return (*cluster_)[pod].group; });
      const GroupPhase phase = rules_.phase_after_cycle(group, static_cast<int>(binding));
      if (phase != (*cluster_)[group].phase) cluster_->set_phase(group, phase);
    }
  }

 private:
  [[nodiscard]] QueueId queue_of(GroupId group) const { return cluster_->spec_of(group).queue; }

  [[nodiscard]] bool before(GroupId first, GroupId second) const {
    if (queue_of(first) != queue_of(second))
      return queues_.precedes(queue_of(first), queue_of(second));
    return rules_.key_of(first) < rules_.key_of(second);
  }

  template <typename Keep>
  [[nodiscard]] std::vector<GroupId> in_order(Keep keep) const {
    std::vector<GroupId> groups;
    std::ranges::copy_if(groups_, std::back_inserter(groups), keep);
    std::ranges::sort(groups, [&](GroupId a, GroupId b) { return before(a, b); });
    return groups;
  }

  [[nodiscard]] std::vector<PodId> tasks_of(GroupId group, bool best_effort) const {
    std::vector<PodId> tasks;
    if ((*cluster_)[group].phase != GroupPhase::kPending && rules_.is_valid(group)) {
      rules_.list_tasks(
          group, best_effort ? PluginTiers::Tasks::kBestEffort : PluginTiers::Tasks::kSized, tasks);
    }
    return tasks;
  }

  void enqueue() {
    const auto pending = [&](GroupId group) {
      return (*cluster_)[group].phase == GroupPhase::kPending;
    };
    for (const GroupId group : in_order(pending)) {
      if (queues_.check_admission(cluster_->spec_of(group),
                                  cycle_->now >= rules_.overdue_from(group)))
        continue;
      queues_.admit(cluster_->spec_of(group));
      cluster_->set_phase(group, GroupPhase::kInqueue);
      cycle_->admitted.push_back(group);
    }
  }

  void allocate() {
    std::map<GroupId, std::deque<PodId>> untried;
    for (const GroupId group : groups_) {
      for (const PodId pod : tasks_of(group, false)) untried[group].push_back(pod);
    }
    while (!untried.empty()) {
      const auto first = std::ranges::min_element(
          untried, [&](const auto& a, const auto& b) { return before(a.first, b.first); });
      const bool again =
          !queues_.is_overused(queue_of(first->first)) && serve(first->first, first->second);
      if (!again || first->second.empty()) untried.erase(first);
    }
  }

  // Returns whether the job is ready.
  bool serve(GroupId group, std::deque<PodId>& tasks) {
    Transaction trial(*cluster_);
    std::vector<PodId> charged;
    std::vector<std::string_view>& failed = failed_tasks_[group];
    while (!tasks.empty()) {
      const PodId pod = tasks.front();
      tasks.pop_front();
      if (queues_.check_room(queue_of(group), cluster_->class_of(pod))) continue;
      const std::string& task = details_of(cluster_->class_of(pod)).task;
      if (!task.empty() && std::ranges::count(failed, task) > 0) continue;
      if (!place(pod, trial)) {
        failed.emplace_back(task);
        if (is_worth_continuing(*cluster_, group, failed)) continue;
        break;
      }
      queues_.charge(queue_of(group), cluster_->class_of(pod), 1);
      charged.push_back(pod);
      if (rules_.is_ready(group)) break;
    }
    if (!rules_.is_ready(group) && !rules_.is_pipelined(group, cycle_->now)) {
      for (const PodId pod : charged) queues_.charge(queue_of(group), cluster_->class_of(pod), -1);
      return false;
    }
    return conclude(group, std::move(trial));
  }

  bool place(PodId pod, Transaction& trial) {
    const PodClass& cls = cluster_->class_of(pod);
    if (const auto node = best_node(cls, policy_, *cluster_)) {
      trial.place(pod, *node);
      return true;
    }
    std::vector<RatedNode> later;
    for (const NodeId node : cluster_->nodes().slots()) {
      if (!policy_.fits_later(node, cls)) continue;
      const Eligibility verdict = eligibility_on(node, cls, *cluster_);
      if (verdict.allowed()) later.push_back({node, verdict.preference, policy_.score(node, cls)});
    }
    mind_neighbours(later, cls, policy_, *cluster_);
    const auto node = best_of(later, policy_.weights(cls), *cluster_);
    if (node) trial.nominate(pod, *node);
    return node.has_value();
  }

  bool conclude(GroupId group, Transaction trial) {
    const bool ready = rules_.is_ready(group);
    if (ready) trial.commit(*cycle_);
    held_.push_back(std::move(trial));
    return ready;
  }

  void backfill() {
    for (const GroupId group :
         in_order([&](GroupId each) { return !tasks_of(each, true).empty(); })) {
      Transaction trial(*cluster_);
      for (const PodId pod : tasks_of(group, true)) {
        if (const auto node = best_node(cluster_->class_of(pod), policy_, *cluster_))
          trial.place(pod, *node);
      }
      conclude(group, std::move(trial));
    }
  }

  Cluster* cluster_;
  Cycle* cycle_;
  PluginTiers rules_;
  VolcanoPolicy policy_;
  Queues queues_;
  std::vector<GroupId> groups_;
  std::map<GroupId, std::vector<std::string_view>> failed_tasks_;
  std::list<Transaction> held_;
};

class Volcano final : public Scheduler {
 public:
  Volcano(Cluster& cluster, SchedulerId id) : cluster_(&cluster), id_(id) {}

  [[nodiscard]] Millis next_cycle(Millis /*now*/) const override { return next_; }

  void run_cycle(Cycle& cycle) override {
    Session(*cluster_, id_, cycle).run();
    next_ += kSecond;
  }

 private:
  Cluster* cluster_;
  SchedulerId id_;
  Millis next_ = 0;
};

}  // namespace

std::unique_ptr<Scheduler> make_volcano(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Volcano>(cluster, id);
}

}  // namespace muster::naive
