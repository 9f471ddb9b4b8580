#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "sim/engine/world.hpp"

namespace muster {

// What a waiting job's latest refusal says, beside whatever the nodes have free.
enum class WaitObstacle : std::uint8_t {
  // The nodes have no room for it.
  kRoom,
  // No rack or block has.
  kTopology,
  // Its turn has not come, or other pods are in its way.
  kTurn,
  // Its queue is at a limit.
  kQueueLimit,
  kResourceQuota,
  // Its scheduler has yet to look at it.
  kCycle,
  // It could not start in an empty cluster either.
  kUnfit,
};

inline constexpr std::size_t kObstacles = static_cast<std::size_t>(WaitObstacle::kUnfit) + 1;

// `cause` is the refusal, or what an autoscaler made of it.
[[nodiscard]] WaitObstacle obstacle_of(Reason refusal, Reason cause);

// The pods that must still get nodes before a job can progress.
struct Lack {
  struct Pods {
    // An index into JobPlan::roles.
    std::uint32_t role = 0;
    int count = 0;
    // An index into AdmissionSpec::Role::classes, or kAnyChoice.
    std::uint32_t choice = 0;

    auto operator<=>(const Pods&) const = default;
  };
  using List = boost::container::small_vector<Pods, 2>;
  static constexpr std::uint32_t kAnyChoice = std::numeric_limits<std::uint32_t>::max();

  const JobPlan* plan = nullptr;
  List pods;
};

enum class LackId : std::uint32_t {};

// What the admitter chose for the role. kAnyChoice if it has not chosen, or there is none.
[[nodiscard]] std::uint32_t choice_of(const Job& job, std::uint32_t role, const Cluster& cluster);

// Counts the jobs that wait for a scheduler or a quota, by what they lack and by their obstacle.
// Jobs are looked at once an instant has ended, so one that starts at once costs next to nothing.
class WaitingJobs {
 public:
  struct Change {
    LackId lack;
    WaitObstacle obstacle;
    // Negative for jobs that leave.
    int jobs;
    int measured_jobs;
  };

  explicit WaitingJobs(const RunState& world) : world_(&world) {}

  // Call when a job that waits, or did, may have changed.
  void touch(const Job& job) {
    if (!std::exchange(entries_.grown_to(job.id).is_touched, true)) touched_.push_back(job.id);
  }
  // For all the jobs of one of WaitingTimeTracker's cells, present and future.
  void set_obstacle(std::uint32_t cell, WaitObstacle obstacle);

  // What has changed since the last call. It is valid until the next.
  [[nodiscard]] std::span<const Change> take_changes();
  [[nodiscard]] const Lack& operator[](LackId id) const { return lacks_[id]; }

  [[nodiscard]] static bool covers(WaitStep step) {
    return step == WaitStep::kQuota || step == WaitStep::kAdmission ||
           step == WaitStep::kPlacement || step == WaitStep::kLaterPods;
  }

 private:
  // A job's lack stays the same for as long as these do: its arrival, its attempts, and its pods
  // and placeholders with and without a node.
  using Stamp = std::tuple<std::uint64_t, int, int, int, int>;

  struct Entry {
    // 0 if the job is not counted.
    std::uint32_t cell = 0;
    LackId lack{};
    Stamp stamp;
    bool is_measured = false;
    bool is_touched = false;
  };

  struct Cell {
    WaitObstacle counted = WaitObstacle::kCycle;
    WaitObstacle latest = WaitObstacle::kCycle;
    boost::container::small_vector<Change, 1> counts;
  };

  void recount(const Job& job);
  void count(const Entry& entry, int sign);
  [[nodiscard]] LackId lack_of(const Job& job);

  const RunState* world_;
  IdVector<JobId, Entry> entries_;
  std::vector<JobId> touched_;
  std::vector<Cell> cells_;
  std::vector<std::uint32_t> changed_cells_;
  IdVector<LackId, Lack> lacks_;
  std::map<std::pair<std::size_t, Lack::List>, LackId> lack_ids_;
  std::vector<Change> changes_;
};

}  // namespace muster
