#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/wording.hpp"
#include "report/text/escaping.hpp"

namespace muster::page {
namespace {

// With Chart.js and the other charts, the page then stays under 5 MB.
constexpr std::size_t kMostTimelineBytes = 3'500'000;
constexpr std::size_t kMostTimelinePools = 100;
constexpr std::size_t kMostBandsInAll = 300;

// The pools that are drawn, one below the other, with a row for each lane or for each band.
class Layout {
 public:
  Layout(const RunRecord& record, bool banded) : pools_(record.timeline().pools()) {
    std::size_t drawn = 0;
    for (Timeline::Pool& pool : pools_) {
      if (pool.lanes == 0 || ++drawn <= kMostTimelinePools) continue;
      pool = {};
      ++left_out_;
    }
    while (banded && bands() > kMostBandsInAll)
      std::ranges::max_element(pools_, {}, bands_of)->coarsen(record.end());
    for (Timeline::Pool& pool : pools_) {
      if (!banded) pool.lanes_in_band = 1;
      first_rows_.push_back(rows_);
      rows_ += banded ? pool.bands.size() : pool.lanes;
    }
    first_rows_.push_back(rows_);
  }

  [[nodiscard]] const std::vector<Timeline::Pool>& pools() const { return pools_; }
  [[nodiscard]] std::size_t left_out() const { return left_out_; }
  [[nodiscard]] std::size_t rows_of(std::size_t pool) const {
    return first_rows_[pool + 1] - first_rows_[pool];
  }
  [[nodiscard]] std::size_t row_of(Timeline::Place place) const {
    return first_rows_[place.pool] + place.lane / pools_[place.pool].lanes_in_band;
  }

 private:
  static std::size_t bands_of(const Timeline::Pool& pool) { return pool.bands.size(); }

  [[nodiscard]] std::size_t bands() const {
    std::size_t sum = 0;
    for (const Timeline::Pool& pool : pools_) sum += bands_of(pool);
    return sum;
  }

  std::vector<Timeline::Pool> pools_;
  std::vector<std::size_t> first_rows_;
  std::size_t rows_ = 0;
  std::size_t left_out_ = 0;
};

Json instant(Millis time) { return to_json(to_seconds(time)); }

Json marks_json(const Downsampled<Timeline::Mark>& marks, const Layout& layout) {
  Json list = Json::array();
  for (const auto& [place, time] : marks.items()) {
    if (layout.rows_of(place.pool) > 0) list.push_back({layout.row_of(place), instant(time)});
  }
  return list;
}

Json timeline_frame(const Summary& summary, const RunRecord& record, const Layout& layout) {
  Json pools = Json::array();
  for (std::size_t pool = 0; pool < layout.pools().size(); ++pool) {
    if (layout.rows_of(pool) == 0) continue;
    pools.push_back({{"name", summary.compiled().pool_names()[pool]},
                     {"rows", layout.rows_of(pool)},
                     {"nodesInRow", layout.pools()[pool].lanes_in_band}});
  }
  return {{"type", "timeline"},
          {"end", instant(record.end())},
          {"pools", std::move(pools)},
          {"interruptions", marks_json(record.timeline().interruptions(), layout)},
          {"failures", marks_json(record.timeline().failures(), layout)},
          {"preemptions", marks_json(record.timeline().preemptions(), layout)}};
}

// The workloads that take most room come first, and so get the colours.
std::vector<std::string> workloads_by_room(const Timeline::Detail& detail) {
  std::map<std::string, double> room;
  for (const Timeline::PodInterval& each : detail.placements)
    room[each.workload->name] += each.share * to_seconds(each.to - each.from);
  std::vector<std::string> names;
  names.reserve(room.size());
  for (const auto& [name, taken] : room) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](const auto& name) { return room[name]; });
  return names;
}

std::optional<Chart> placements_chart(const Summary& summary, const RunRecord& record) {
  const std::optional<Timeline::Detail>& detail = record.timeline().detail();
  const Layout layout(record, false);
  if (!detail || layout.left_out() > 0) return std::nullopt;
  const std::vector<std::string> workloads = workloads_by_room(*detail);
  std::map<std::string_view, std::size_t> ranks;
  for (const std::string& name : workloads) ranks.emplace(name, ranks.size());
  Json nodes = Json::array();
  for (const Timeline::NodeInterval& node_interval : detail->node_intervals) {
    nodes.push_back({layout.row_of(node_interval.place), instant(node_interval.from),
                     instant(std::min(node_interval.to, record.end())), node_interval.name});
  }
  Json pods = Json::array();
  for (const Timeline::PodInterval& each : detail->placements) {
    pods.push_back({each.node_interval, instant(each.from), instant(each.to),
                    std::lround(each.share * 1000), ranks[each.workload->name], each.job, each.pod,
                    each.ending == PodEnding::kSucceeded ? "" : name_of(each.ending)});
  }
  Json view = timeline_frame(summary, record, layout);
  view["detail"] = {
      {"workloads", workloads}, {"nodes", std::move(nodes)}, {"pods", std::move(pods)}};
  Chart result = chart("Each row is a node, or the nodes that replace it", {view});
  if (for_script(result.views).size() > kMostTimelineBytes) return std::nullopt;
  return result;
}

// The mean fullness at each step in percent, or null while the band has no node.
Json fullness_json(const Timeline::Band& band, Millis end) {
  const std::vector<double> nodes = band.nodes.means(end);
  const std::vector<double> fullness = band.fullness.means(end);
  Json cells = Json::array();
  for (std::size_t step = 0; step < nodes.size(); ++step)
    cells.push_back(nodes[step] > 0 ? Json(std::lround(fullness[step] / nodes[step])) : Json());
  return cells;
}

void add_fullness(Section& section, const Summary& summary, const RunRecord& record) {
  const Layout layout(record, true);
  const Millis step = StepSeries::step_for(record.end());
  Json rows = Json::array();
  for (const Timeline::Pool& pool : layout.pools()) {
    for (const Timeline::Band& band : pool.bands) rows.push_back(fullness_json(band, record.end()));
  }
  Json view = timeline_frame(summary, record, layout);
  view["fullness"] = {{"step", instant(step)}, {"rows", std::move(rows)}};
  section.blocks = {
      chart("How full the nodes were, by their fullest resource", {view}),
      Footnote{fmt::format("Aggregated: {} placements are too many to draw one by one. Each cell "
                           "is the mean over {} and the nodes of its row. pods.csv has them all.",
                           show_number(static_cast<double>(record.timeline().placements())),
                           format_duration(step))}};
  if (layout.left_out() > 0)
    section.blocks.emplace_back(Footnote{fmt::format("{} pools are left out.", layout.left_out())});
}

}  // namespace

Section timeline_section(const Summary& summary, const RunRecord& record) {
  Section section{.heading = "Placements by node"};
  const Timeline& timeline = record.timeline();
  if (timeline.placements() == 0) return section;
  if (auto exact = placements_chart(summary, record)) {
    section.blocks = {std::move(*exact), Footnote{"A pod's height is its share of the node."}};
  } else {
    add_fullness(section, summary, record);
  }
  std::string& note = std::get<Footnote>(section.blocks[1]).text;
  note.insert(0, of_first_run(summary));
  for (const auto& [marks, what] : {std::pair(&timeline.interruptions(), "interruption"),
                                    {&timeline.failures(), "failure"},
                                    {&timeline.preemptions(), "preemption"}}) {
    if (marks->stride() > 1) note += fmt::format(" One {} in {} is marked.", what, marks->stride());
  }
  return section;
}

}  // namespace muster::page
