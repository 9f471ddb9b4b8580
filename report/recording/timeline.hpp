#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/recording/downsampled.hpp"
#include "report/recording/step_series.hpp"
#include "sim/engine/events.hpp"

namespace muster::page {

// Where pods ran, and when. Each node occupies a lane (a chart row) of its pool, which a later node
// reuses, and adjacent lanes form a band. The timeline keeps every placement while there are few,
// and always keeps how full each band was.
class Timeline {
 public:
  static constexpr std::size_t kMostPlacements = 40'000;
  static constexpr std::size_t kMostMarks = 2'000;
  static constexpr std::size_t kMostBands = 128;

  struct Place {
    // An index into CompiledScenario::pool_names.
    std::size_t pool = 0;
    std::size_t lane = 0;
  };

  // The time during which one node occupied its lane.
  struct NodeInterval {
    std::string name;
    Place place;
    Millis from = 0;
    Millis to = kNever;
  };

  // The time during which one pod was bound to a node.
  struct PodInterval {
    std::string pod;
    const Workload* workload = nullptr;
    // The same for all pods of a job.
    std::uint64_t job = 0;
    std::size_t node_interval = 0;
    Millis from = 0;
    Millis to = 0;
    // The largest share that the pod requests of any of the node's resources.
    double share = 0;
    PodEnding ending = PodEnding::kSucceeded;
  };

  struct Detail {
    std::vector<NodeInterval> node_intervals;
    std::vector<PodInterval> placements;
  };

  // An interruption, a failure or a preemption, to be drawn as a marker.
  struct Mark {
    Place place;
    Millis time = 0;
  };

  struct Band {
    StepSeries nodes;
    // The sum over the nodes of the share taken of their fullest resource, in percent.
    StepSeries fullness;
  };

  struct Pool {
    std::size_t lanes = 0;
    std::set<std::size_t> free_lanes;
    std::size_t lanes_in_band = 1;
    std::vector<Band> bands;

    // Joins the bands in pairs.
    void coarsen(Millis now);
  };

  explicit Timeline(const CompiledScenario& compiled);

  void observe(Millis now, const Event& event);

  [[nodiscard]] const std::vector<Pool>& pools() const { return pools_; }
  // Unset if there were more than kMostPlacements intervals.
  [[nodiscard]] const std::optional<Detail>& detail() const { return detail_; }
  [[nodiscard]] std::int64_t placements() const { return placements_; }
  [[nodiscard]] const Downsampled<Mark>& interruptions() const { return interruptions_; }
  [[nodiscard]] const Downsampled<Mark>& failures() const { return failures_; }
  [[nodiscard]] const Downsampled<Mark>& preemptions() const { return preemptions_; }

 private:
  struct Node {
    Place place;
    std::size_t node_interval = 0;
    Amounts taken;
    double fullness = 0;
    Millis preempted_at = kNever;
  };

  void add_node(const Machine& machine, Millis now);
  void remove_node(const event::NodeLost& lost, Millis now);
  void take_room(const Machine& machine, const Pod& pod, int sign, Millis now);
  void add_placement(const event::PodReleased& released, Millis now);
  void mark_preemption(const Machine& machine, Millis now);
  void limit_detail();
  Band& band_at(Place place);

  const CompiledScenario* compiled_;
  std::vector<Pool> pools_;
  // Indexed by node slot.
  std::vector<Node> nodes_;
  std::optional<Detail> detail_ = Detail();
  std::int64_t placements_ = 0;
  Downsampled<Mark> interruptions_{kMostMarks};
  Downsampled<Mark> failures_{kMostMarks};
  Downsampled<Mark> preemptions_{kMostMarks};
};

}  // namespace muster::page
