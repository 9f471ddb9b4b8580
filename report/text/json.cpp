#include "report/text/json.hpp"

#include <cmath>

namespace muster {

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json to_json(std::optional<double> number) {
  if (!number) return nullptr;
  if (*number == std::floor(*number) && std::abs(*number) < 1e15) {
    return static_cast<std::int64_t>(*number);
  }
  return *number;
}

Json to_json(const ResourceList& resources) {
  Json json = Json::object();
  for (const auto& [resource, amount] : resources) json[resource] = amount.text();
  return json;
}

Json result_of_kind(const std::string& kind) {
  return {{"apiVersion", kApiVersion}, {"kind", kind}, {"musterVersion", MUSTER_VERSION}};
}

void add_notes(Json& result, const std::vector<std::string>& warnings, const Scenario& scenario) {
  result["warnings"] = warnings;
  result["assumptions"] = scenario.notes.assumptions();
  result["skipped"] = scenario.skipped;
}

}  // namespace muster
