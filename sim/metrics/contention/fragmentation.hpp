#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "sim/metrics/contention/free_room.hpp"
#include "sim/metrics/contention/waiting_jobs.hpp"

namespace muster {

struct Outcome;

// What fragmentation cost one run.
struct FragmentationTotals {
  // Job-milliseconds of waiting. Time that is in none of these had some other cause.
  struct Waited {
    double full = 0;
    double scattered = 0;
    double quota = 0;
  };

  explicit FragmentationTotals(const CompiledScenario& compiled);

  // Appends the metrics. The rest of the time is taken from Outcome::waiting, if that is there.
  void report(Outcome& outcome, const CompiledScenario& compiled) const;

  // Indexed like Scenario::workloads, with one more for the background.
  std::vector<Waited> waited;
  // By resource: its amount times milliseconds, and its price.
  Eigen::ArrayXd stranded;
  Eigen::ArrayXd stranded_cost;
};

// Tells the waits for a full cluster from those for room that is free but scattered, and sums the
// room that is stranded meanwhile. Jobs that lack the same pods share one Demand, which is judged
// again only when a free total passes what it needs, or while that total would hold it.
class Fragmentation {
 public:
  Fragmentation(const RunState& world, const WaitingJobs& jobs);

  // Call as each instant ends.
  void update(std::span<const WaitingJobs::Change> changes);
  // Requires: update() has been called since the last job ended.
  [[nodiscard]] const FragmentationTotals& totals() const { return totals_; }

 private:
  using FilterId = FreeRoom::FilterId;
  using Filters = std::vector<FilterId>;
  enum class DemandId : std::uint32_t {};
  enum class GaugeId : std::uint32_t {};

  // How the free room stands to a demand. kInPieces is told from kFits only where it matters.
  enum Supply : std::uint8_t { kTooLittle, kInPieces, kFits, kSupplies };
  using Clocks = std::array<Millis, kSupplies>;

  // The free total of one resource on some nodes, and the amounts at which demands would notice it.
  struct Gauge {
    Filters filters;
    ResourceId resource = 0;
    std::int64_t free = 0;
    int demands = 0;
    bool is_listed = false;
    std::set<std::pair<std::int64_t, DemandId>> marks;
  };

  // Numbers of pods, each with the shapes that an admitter could give them.
  using Parts = std::map<std::vector<FreeRoom::ShapeId>, int>;

  struct Demand {
    const Parts* parts = nullptr;
    std::vector<std::pair<GaugeId, std::int64_t>> needs;
    // Whether a count of room for each part shows all that a scheduler would find.
    bool is_countable = false;
    std::array<int, kObstacles> jobs{};
    bool is_active = false;
    bool has_marks = false;
    bool is_due = false;
    bool strands = false;
    Supply supply = kTooLittle;
    Millis since = 0;
    Clocks clocks{};
  };

  // The measured jobs of one lack, and its demand's clocks when they were last charged.
  struct Waiters {
    DemandId demand = kNo<DemandId>;
    std::array<int, kObstacles> jobs{};
    Clocks charged{};
  };

  void apply(const WaitingJobs::Change& change);
  void charge(Waiters& waiters, const Demand& demand, std::size_t workload);
  [[nodiscard]] DemandId demand_of(const Lack& lack);
  [[nodiscard]] Demand describe(const Parts& parts);
  void set_active(DemandId id, bool is_active);
  void request_judgement(DemandId id);
  void read_gauges();
  // Returns whether the demand must be judged again after any change to a node.
  bool judge(Demand& demand);
  [[nodiscard]] bool has_room(const Demand& demand);
  void set_strands(Demand& demand, bool strands);
  void read_stranded_room();

  const RunState* world_;
  const WaitingJobs* jobs_;
  FreeRoom room_;
  FragmentationTotals totals_;
  IdVector<LackId, Waiters> waiters_;
  IdVector<DemandId, Demand> demands_;
  std::map<Parts, DemandId> demand_ids_;
  std::vector<DemandId> due_;
  IdVector<GaugeId, Gauge> gauges_;
  std::map<std::pair<Filters, ResourceId>, GaugeId> gauge_ids_;
  // The gauges of the active demands, and maybe some more.
  std::vector<GaugeId> listed_;

  // How many demands strand the room of each gauge.
  std::map<GaugeId, int> stranding_;
  Filters stranded_filters_;
  // By resource: what is stranded now, and its price by the hour.
  Eigen::ArrayXd stranded_;
  Eigen::ArrayXd stranded_price_;
  bool is_stranded_ = false;
  Millis updated_at_ = 0;
};

}  // namespace muster
