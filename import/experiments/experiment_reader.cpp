#include "import/experiments/experiment_reader.hpp"

#include <algorithm>

#include "document/scalars.hpp"
#include "import/experiments/values.hpp"
#include "models/scenario/job_slice.hpp"

namespace muster {
namespace {

constexpr double kMostGrowth = 1000;

Variant as_variant(const Value& value) {
  value.allow_only({"name", "set", "include"});
  return {as_name(value.require("name")),
          value.origin,
          {.include = as_files(value["include"]), .set = as_settings(value["set"])}};
}

// "0.95" or "95%".
double as_confidence(const Value& value) {
  const std::string text(trimmed(as_text(value)));
  const bool percent = text.ends_with('%');
  const auto number = parse_number(trimmed(text.substr(0, text.size() - (percent ? 1 : 0))));
  const double level = number.value_or(0) / (percent ? 100 : 1);
  if (level < 0.8 || level > 0.99991) {
    value.refuse("which is no confidence from 80% to 99.99%", "write it like 95%");
  }
  return level;
}

Path take_slice(Value& objective) {
  Path path;
  const auto add = [&](std::string_view name) { path.push_back({.name = std::string(name)}); };
  if (const Value* queue = objective.find("queue")) {
    add(JobSlice::kByQueue);
    add(as_name(*queue));
  }
  for (const auto& [key, value] : as_labels(objective["labels"])) {
    add(JobSlice::kByLabel);
    add(key);
    add(value);
  }
  if (const Value* size = objective.find("gangSize")) {
    add(JobSlice::kBySize);
    add(as_name(*size));
  }
  if (const Value* gpus = objective.find("gpus")) {
    add(JobSlice::kByGpus);
    add(as_name(*gpus));
  }
  std::erase_if(objective.items, [](const Value& entry) {
    return entry.key == "queue" || entry.key == "labels" || entry.key == "gangSize" ||
           entry.key == "gpus";
  });
  return path;
}

}  // namespace

std::vector<Setting> as_settings(const Value& value) {
  std::vector<Setting> settings;
  for (const Value& entry : value.map()) {
    settings.push_back(as_setting(entry.key, entry));
  }
  return settings;
}

std::vector<NamedFile> as_files(const Value& value) {
  const auto as_file = [](const Value& each) { return NamedFile{as_name(each), each.origin}; };
  return value.is_scalar() ? std::vector{as_file(value)} : as_list_of(value, as_file);
}

std::vector<Variant> read_variants(const Value& document) {
  return as_list_of(document["variants"], as_variant);
}

PlanRequest read_plan(const Value& document) {
  const Value& plan = document["plan"];
  plan.allow_only({"vary", "confidence", "maxTrials", "width"});
  PlanRequest request{.origin = plan.is_map() ? plan.origin : document.origin,
                      .growth = read_growth(document)};
  for (const Value& entry : plan["vary"].map()) {
    request.vary.push_back(as_variable(entry.key, entry));
  }
  read_if_given(plan, "confidence", request.confidence, as_confidence);
  read_if_given(plan, "maxTrials", request.max_trials, integer_in(1, limits::kRuns));
  read_if_given(plan, "width", request.width, integer_in(1, 256));
  return request;
}

double read_growth(const Value& document) {
  const Value* growth = document.find("growth");
  if (growth == nullptr) return 1;
  const double factor = parse_number(trimmed(as_text(*growth))).value_or(0);
  if (factor < 1 / kMostGrowth || factor > kMostGrowth) {
    growth->refuse("which is no factor from 0.001 to 1000", "write 1.3 for 30% more jobs");
  }
  return factor;
}

std::vector<Path> take_objective_slices(Value& document) {
  std::vector<Path> slices;
  if (document["objectives"].list().empty()) return slices;
  for (Value& objective : std::ranges::find(document.items, "objectives", &Value::key)->items) {
    slices.push_back(take_slice(objective));
  }
  return slices;
}

}  // namespace muster
