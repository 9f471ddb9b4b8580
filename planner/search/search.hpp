#pragma once

#include <deque>
#include <map>
#include <vector>

#include "planner/search/dominance.hpp"

namespace muster::planning {

// Looks for the cheapest point that passes.
//
// Every point is run on the same seeds, and at first just once: it is believed to pass or fail as
// that run did. Only when no untried point is worth a trial do the beliefs that the answer rests on
// get more runs. If one of them falls, the search goes on from there.
class Search {
 public:
  // A point, and the runs that it should have in all.
  using Orders = std::map<Point, int>;

  Search(TrialRunner& runner, Space& space, const PlanRequest& request, std::uint64_t seed);

  // Null if none is found. It lives as long as the search.
  [[nodiscard]] const Evidence* cheapest();
  // For a winner that has failed in so many runs on other seeds.
  void reject(const Point& point, std::size_t objective, int runs);
  // The room, in deviations of one run, for which a close call is worth more runs. It grows as
  // close calls use up the budget. `more_runs` have been spent on one outside the search.
  [[nodiscard]] double room_wanted(int more_runs = 0) const;
  void run(const Orders& orders);

  [[nodiscard]] const std::deque<Evidence>& seen() const { return seen_; }
  [[nodiscard]] const Evidence* find(const Point& point) const;
  [[nodiscard]] const Point& largest() const;
  // The points with a node fewer in one pool.
  [[nodiscard]] std::vector<Point> just_below(const Point& point);
  // Whether maxTrials ended it.
  [[nodiscard]] bool cut_short() const { return cut_short_; }
  // Whether more nodes were seen to do worse.
  [[nodiscard]] bool saw_anomaly() const { return saw_anomaly_; }

 private:
  void open_window();
  [[nodiscard]] bool move_window();
  [[nodiscard]] Orders next_orders();
  [[nodiscard]] Orders first_orders();
  [[nodiscard]] Orders explore();
  [[nodiscard]] Orders settle_close_calls();
  [[nodiscard]] Orders check_assumptions();
  [[nodiscard]] std::vector<Point> spot_checks() const;
  [[nodiscard]] bool ruled_out(const Point& point, Feasibility feasibility) const;
  [[nodiscard]] std::vector<Point> other_mixes(const Evidence& best);
  [[nodiscard]] bool merely_roomier(const Point& point) const;
  [[nodiscard]] bool may_cost_less(const Evidence& rival) const;
  [[nodiscard]] bool cost_is_untested(const Evidence& rival) const;
  void take_stock();

  TrialRunner* runner_;
  Space* space_;
  const PlanRequest* request_;
  std::uint64_t seed_;
  Window window_;
  std::vector<std::pair<Point, Sizing>> candidates_;
  Dominance dominance_;
  std::deque<Evidence> seen_;
  std::map<Point, Evidence*> by_point_;
  std::map<Point, std::size_t> rejected_;
  const Evidence* best_ = nullptr;
  const Evidence* window_centre_ = nullptr;
  // The largest Evidence::cost_spread among the points that seem to pass.
  double noisiest_cost_ = 0;
  int trials_ = 0;
  int confirming_runs_ = 0;
  bool bounds_hold_ = true;
  bool cut_short_ = false;
  bool saw_anomaly_ = false;
};

}  // namespace muster::planning
