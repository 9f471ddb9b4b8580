#include "report/fit/fit_report.hpp"

#include <fmt/format.h>

#include "report/fit/fit_statistics.hpp"
#include "report/text/text_table.hpp"
#include "report/text/yaml_node_json.hpp"
#include "report/text/yaml_node_text.hpp"

namespace muster {
namespace {

YamlNode spot_yaml(const Market& market) {
  YamlNode spot;
  if (market.lifetime) spot.add("lifetime", YamlNode::of(*market.lifetime));
  if (market.max_lifetime != kNever) spot.add("maxLifetime", format_duration(market.max_lifetime));
  if (const auto& outages = market.outages) {
    spot.at("outages").add("after", YamlNode::of(outages->after));
    spot.at("outages").add("lasting", YamlNode::of(outages->lasting));
  }
  if (const auto& batches = market.batches) {
    spot.at("batches").add("every", YamlNode::of(batches->every));
    spot.at("batches").add("share", show_percent(batches->share));
    spot.at("batches").add("lasting", YamlNode::of(batches->lasting));
  }
  return spot;
}

std::string show_small_share(std::optional<double> share) {
  return share ? fmt::format("{:.2f}%", 100 * *share) : show_percent(share);
}

}  // namespace

std::string statistics_text(const std::vector<FitStatistic>& statistics) {
  using enum FitStatistic::Format;
  const bool halves = statistics.front().predicted.has_value();
  TextTable table(2);
  const auto add = [&](std::vector<std::string> row) {
    row.resize(halves ? 6 : 4);
    table.add(std::move(row));
  };
  add({"#", "", "RECORDED", "MODEL", "MODEL OF 1ST HALF", "2ND HALF"});
  for (const FitStatistic& each : statistics) {
    const auto show = each.format == kShare        ? show_percent
                      : each.format == kSmallShare ? show_small_share
                      : each.format == kSeconds    ? show_seconds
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

std::string fit_text(const FittedSpotModel& fit) {
  YamlNode block = YamlNode::map("spot", spot_yaml(fit.market));
  block.remark = "Fitted to " + fit.subject + ".";
  std::string text = yaml_text(block);
  if (fit.market.correlation > 0) {
    text += fmt::format("# For several zones, put these under markets with correlation: {}\n",
                        fit.market.correlation);
  }
  return fit.statistics.empty() ? text : text + "\n" + statistics_text(fit.statistics);
}

std::string fit_json(const FittedSpotModel& fit) {
  Json result = result_of_kind("SpotFit");
  result["subject"] = fit.subject;
  result["spot"] = to_json_value(spot_yaml(fit.market));
  result["correlation"] = to_json(fit.market.correlation);
  result["statistics"] = statistics_json(fit.statistics);
  result["warnings"] = fit.notes.warnings();
  return dump(result) + "\n";
}

}  // namespace muster
