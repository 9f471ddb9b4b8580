#include <fmt/format.h>

#include "report/fit/fit_report.hpp"
#include "report/fit/fit_statistics.hpp"
#include "report/text/yaml_node_json.hpp"
#include "report/text/yaml_node_text.hpp"

namespace muster {
namespace {

YamlNode failures_yaml(const FailureModel& model) {
  YamlNode failures;
  failures.add("mtbf", format_duration(model.mtbf));
  if (model.repair) failures.add("repair", YamlNode::of(*model.repair));
  return failures;
}

}  // namespace

std::string fit_text(const FittedFailureModel& fit) {
  YamlNode block = YamlNode::map("failures", failures_yaml(fit.model));
  block.remark = fmt::format("Fitted to {}. The mtbf's 95% interval is {} to {}.", fit.subject,
                             format_duration(fit.least_mtbf), format_duration(fit.most_mtbf));
  return yaml_text(block) + "\n" + statistics_text(fit.statistics);
}

std::string fit_json(const FittedFailureModel& fit) {
  Json result = result_of_kind("FailureFit");
  result["subject"] = fit.subject;
  result["failures"] = to_json_value(failures_yaml(fit.model));
  result["mtbf"] = {{"value", to_json(to_seconds(fit.model.mtbf))},
                    {"low", to_json(to_seconds(fit.least_mtbf))},
                    {"high", to_json(to_seconds(fit.most_mtbf))}};
  result["statistics"] = statistics_json(fit.statistics);
  result["warnings"] = fit.notes.warnings();
  return dump(result) + "\n";
}

}  // namespace muster
