#include "report/fit_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/overloaded.hpp"
#include "models/text.hpp"
#include "report/json.hpp"
#include "report/text_table.hpp"

namespace muster {
namespace {

// As a scenario spells it.
Json distribution_json(const Distribution& distribution) {
  const auto of = [](const char* kind, Json parameters) {
    return Json{{kind, std::move(parameters)}};
  };
  const auto time = format_duration;
  return std::visit(
      Overloaded{[&](const Fixed& each) { return Json(time(each.value)); },
                 [&](const Exponential& each) { return of("exponential", time(each.mean)); },
                 [&](const Lognormal& each) {
                   return of("lognormal", {{"median", time(each.median)},
                                           {"p95", time(each.p95)},
                                           {"min", time(each.min)}});
                 },
                 [&](const Uniform& each) {
                   return of("uniform", {{"min", time(each.min)}, {"max", time(each.max)}});
                 },
                 [&](const Weibull& each) {
                   return of("weibull", {{"scale", time(each.scale)}, {"shape", each.shape}});
                 },
                 [&](const Empirical& each) {
                   Json values;
                   for (const Millis value : each.values) values.push_back(time(value));
                   return of("empirical", values);
                 }},
      distribution);
}

Json spot_json(const Market& market) {
  Json spot;
  if (market.lifetime) spot["lifetime"] = distribution_json(*market.lifetime);
  if (market.max_lifetime != kNever) spot["maxLifetime"] = format_duration(market.max_lifetime);
  if (const auto& outages = market.outages) {
    spot["outages"] = {{"after", distribution_json(outages->after)},
                       {"lasting", distribution_json(outages->lasting)}};
  }
  if (const auto& batches = market.batches) {
    spot["batches"] = {{"every", distribution_json(batches->every)},
                       {"share", show_percent(batches->share)},
                       {"lasting", distribution_json(batches->lasting)}};
  }
  return spot;
}

// None of its words needs quotation marks.
std::string flow_yaml(const Json& json) {
  if (!json.is_structured()) return json.is_string() ? json.get<std::string>() : json.dump();
  std::vector<std::string> parts;
  for (const auto& entry : json.items())
    parts.push_back((json.is_object() ? entry.key() + ": " : "") + flow_yaml(entry.value()));
  return json.is_object() ? "{" + joined(parts, ", ") + "}" : "[" + joined(parts, ", ") + "]";
}

std::string spot_yaml(const Market& market) {
  std::string text = "spot:\n";
  const Json spot = spot_json(market);
  for (const auto& entry : spot.items()) {
    if (!entry.value().is_object() || entry.value().size() == 1) {
      text += fmt::format("  {}: {}\n", entry.key(), flow_yaml(entry.value()));
      continue;
    }
    text += fmt::format("  {}:\n", entry.key());
    for (const auto& part : entry.value().items())
      text += fmt::format("    {}: {}\n", part.key(), flow_yaml(part.value()));
  }
  if (market.correlation > 0)
    text += fmt::format("# For several zones, put these under markets with correlation: {}\n",
                        market.correlation);
  return text;
}

std::string statistics_table(const std::vector<SpotFit::Statistic>& statistics) {
  using enum SpotFit::Statistic::Unit;
  const bool halves = statistics.front().predicted.has_value();
  TextTable table(2);
  const auto add = [&](std::vector<std::string> row) {
    row.resize(halves ? 6 : 4);
    table.add(std::move(row));
  };
  add({"#", "", "RECORDED", "MODEL", "MODEL OF 1ST HALF", "2ND HALF"});
  for (const SpotFit::Statistic& each : statistics) {
    const auto show = each.unit == kShare     ? show_percent
                      : each.unit == kSeconds ? show_seconds
                                              : show_number;
    add({"#", each.label, show(each.recorded), show(each.fitted), show(each.predicted),
         show(each.second_half)});
  }
  return table.text();
}

}  // namespace

std::string fit_text(const SpotFit& fit) {
  return fmt::format("# Fitted to {}.\n{}{}", fit.subject, spot_yaml(fit.market),
                     fit.statistics.empty() ? "" : "\n" + statistics_table(fit.statistics));
}

std::string fit_json(const SpotFit& fit) {
  Json result = result_of_kind("SpotFit");
  result["subject"] = fit.subject;
  result["spot"] = spot_json(fit.market);
  result["correlation"] = to_json(fit.market.correlation);
  result["statistics"] = Json::object();
  for (const SpotFit::Statistic& each : fit.statistics) {
    result["statistics"][each.name] = {{"recorded", to_json(each.recorded)},
                                       {"model", to_json(each.fitted)},
                                       {"modelOfFirstHalf", to_json(each.predicted)},
                                       {"secondHalf", to_json(each.second_half)}};
  }
  result["warnings"] = fit.notes.warnings();
  return dump(result) + "\n";
}

}  // namespace muster
