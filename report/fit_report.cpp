#include "report/fit_report.hpp"

#include <fmt/format.h>

#include "report/draft_json.hpp"
#include "report/draft_report.hpp"
#include "report/fit_statistics.hpp"
#include "report/text_table.hpp"

namespace muster {
namespace {

Draft spot_draft(const Market& market) {
  Draft spot;
  if (market.lifetime) spot.add("lifetime", Draft::of(*market.lifetime));
  if (market.max_lifetime != kNever) spot.add("maxLifetime", format_duration(market.max_lifetime));
  if (const auto& outages = market.outages) {
    spot.at("outages").add("after", Draft::of(outages->after));
    spot.at("outages").add("lasting", Draft::of(outages->lasting));
  }
  if (const auto& batches = market.batches) {
    spot.at("batches").add("every", Draft::of(batches->every));
    spot.at("batches").add("share", show_percent(batches->share));
    spot.at("batches").add("lasting", Draft::of(batches->lasting));
  }
  return spot;
}

}  // namespace

std::string statistics_text(const std::vector<FitStatistic>& statistics) {
  using enum FitStatistic::Unit;
  const bool halves = statistics.front().predicted.has_value();
  TextTable table(2);
  const auto add = [&](std::vector<std::string> row) {
    row.resize(halves ? 6 : 4);
    table.add(std::move(row));
  };
  add({"#", "", "RECORDED", "MODEL", "MODEL OF 1ST HALF", "2ND HALF"});
  for (const FitStatistic& each : statistics) {
    const auto show = each.unit == kShare     ? show_percent
                      : each.unit == kSeconds ? show_seconds
                                              : show_number;
    add({"#", each.label, show(each.recorded), show(each.fitted), show(each.predicted),
         show(each.second_half)});
  }
  return table.text();
}

Json statistics_json(const std::vector<FitStatistic>& statistics) {
  Json json = Json::object();
  for (const FitStatistic& each : statistics) {
    json[each.name] = {{"recorded", to_json(each.recorded)},
                       {"model", to_json(each.fitted)},
                       {"modelOfFirstHalf", to_json(each.predicted)},
                       {"secondHalf", to_json(each.second_half)}};
  }
  return json;
}

std::string fit_text(const SpotFit& fit) {
  Draft block = Draft::map("spot", spot_draft(fit.market));
  block.remark = "Fitted to " + fit.subject + ".";
  std::string text = draft_yaml(block);
  if (fit.market.correlation > 0) {
    text += fmt::format("# For several zones, put these under markets with correlation: {}\n",
                        fit.market.correlation);
  }
  return fit.statistics.empty() ? text : text + "\n" + statistics_text(fit.statistics);
}

std::string fit_json(const SpotFit& fit) {
  Json result = result_of_kind("SpotFit");
  result["subject"] = fit.subject;
  result["spot"] = draft_json(spot_draft(fit.market));
  result["correlation"] = to_json(fit.market.correlation);
  result["statistics"] = statistics_json(fit.statistics);
  result["warnings"] = fit.notes.warnings();
  return dump(result) + "\n";
}

}  // namespace muster
