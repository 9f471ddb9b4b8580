#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/recording/series.hpp"
#include "report/recording/thinned.hpp"
#include "sim/engine/events.hpp"

namespace muster::page {

// Where pods ran, and when. Each node has a lane of its pool, which a later node takes over. It
// keeps every placement while they are few, and in any case how full each band of lanes was.
class Timeline {
 public:
  static constexpr std::size_t kMostPlacements = 40'000;
  static constexpr std::size_t kMostMarks = 2'000;
  static constexpr std::size_t kMostBands = 128;

  struct Place {
    // Into CompiledScenario::pool_names.
    std::size_t pool = 0;
    std::size_t lane = 0;
  };

  // A node's time in its lane.
  struct Stay {
    std::string name;
    Place place;
    Millis from = 0;
    Millis to = kNever;
  };

  struct Placement {
    std::string pod;
    const Workload* workload = nullptr;
    // The same for all pods of a job.
    std::uint64_t job = 0;
    std::size_t stay = 0;
    Millis from = 0;
    Millis to = 0;
    // The largest that it asks of any of the node's resources.
    double share = 0;
    PodEnding ending = PodEnding::kSucceeded;
  };

  struct Detail {
    std::vector<Stay> stays;
    std::vector<Placement> placements;
  };

  struct Mark {
    Place place;
    Millis time = 0;
  };

  struct Band {
    Series nodes;
    // The sum over the nodes of the share taken of their fullest resource, in percent.
    Series fullness;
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
  // Nothing if there was too much of it.
  [[nodiscard]] const std::optional<Detail>& detail() const { return detail_; }
  [[nodiscard]] std::int64_t placements() const { return placements_; }
  [[nodiscard]] const Thinned<Mark>& interruptions() const { return interruptions_; }
  [[nodiscard]] const Thinned<Mark>& preemptions() const { return preemptions_; }

 private:
  struct Node {
    Place place;
    std::size_t stay = 0;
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
  // By seat.
  std::vector<Node> nodes_;
  std::optional<Detail> detail_ = Detail();
  std::int64_t placements_ = 0;
  Thinned<Mark> interruptions_{kMostMarks};
  Thinned<Mark> preemptions_{kMostMarks};
};

}  // namespace muster::page
