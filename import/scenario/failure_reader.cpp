#include "import/scenario/failure_reader.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "document/scalars.hpp"
#include "import/scenario/timing_reader.hpp"

namespace muster {
namespace {

DomainFailures as_domain_failures(const Value& value) {
  value.allow_only({"label", "mtbf", "repair"});
  return {value.origin, as_name(value.require("label")),
          as_positive_duration(value.require("mtbf")), as_distribution(value.require("repair"))};
}

std::shared_ptr<const FailureModel> read_failure_model(const Value& value,
                                                       std::vector<std::string> other_keys) {
  append_to(other_keys, {"mtbf", "repair", "detection", "domains"});
  value.allow_only(other_keys);
  FailureModel model{.origin = value.origin,
                     .domains = as_list_of(value["domains"], as_domain_failures)};
  if (model.domains.empty() || value.find("mtbf") != nullptr || value.find("repair") != nullptr)
    model.mtbf = as_positive_duration(value.require("mtbf"));
  read_if_given(value, "repair", model.repair, as_distribution);
  read_if_given(value, "detection", model.detection, as_duration);
  std::set<std::string> labels;
  for (const DomainFailures& each : model.domains) {
    if (labels.insert(each.label).second) continue;
    throw InputError(each.origin, "two domains have the label " + in_quotes(each.label),
                     "keep one of them");
  }
  return std::make_shared<const FailureModel>(std::move(model));
}

void give_to_matching_pools(const Value& entry, Scenario& scenario) {
  const auto model = read_failure_model(entry, {"match"});
  const Value& match = entry["match"];
  match.allow_only({"pool", "labels"});
  std::string name = "*";
  read_if_given(match, "pool", name, as_name);
  const Labels labels = as_labels(match["labels"]);
  for (NodePool& pool : scenario.pools) {
    if (!pool.failures && glob_matches(name, pool.name) && has_labels(pool.kind.labels, labels))
      pool.failures = model;
  }
  if (std::ranges::count(scenario.pools, model, &NodePool::failures) == 0) {
    scenario.notes.warn(entry.origin,
                        "these failures apply to no node: none matches, or each has others");
  }
}

void check_failures(const FailureModel& model, const std::vector<const NodePool*>& pools,
                    Notes& notes) {
  for (const DomainFailures& domain : model.domains) {
    const auto has_label = [&](const NodePool* pool) { return !pool->label(domain.label).empty(); };
    if (std::ranges::any_of(pools, has_label)) continue;
    throw InputError(domain.origin, "none of these nodes has the label " + in_quotes(domain.label),
                     "name a label of their topology or their labels");
  }
  const auto repairs = [](const NodePool* pool) { return pool->repairs_nodes_at(1); };
  if (model.mtbf != kNever && !model.repair && std::ranges::any_of(pools, repairs)) {
    throw InputError(model.origin, "these failures do not say how long a repair takes",
                     "add repair, such as repair: 1d");
  }
  if (model.detection == 0) notes.assume("A fault is detected at once (failures.detection).");
  if (std::ranges::any_of(pools, [](const NodePool* pool) { return pool->max.has_value(); })) {
    notes.assume(
        "An autoscaled node that fails is replaced and not repaired, unless its pool is within its "
        "min or its committed nodes.");
  }
}

}  // namespace

std::shared_ptr<const FailureModel> as_pool_failures(const Value& value) {
  return read_failure_model(value, {});
}

void read_failures(const Value& entries, Scenario& scenario) {
  if (entries.kind != Value::Kind::kNull) {
    for (const Value* entry : one_or_more(entries)) give_to_matching_pools(*entry, scenario);
  }
  std::map<const FailureModel*, std::vector<const NodePool*>> pools_of;
  for (const NodePool& pool : scenario.pools) pools_of[pool.failures.get()].push_back(&pool);
  for (const NodePool& pool : scenario.pools) {
    if (const auto pools = pools_of.extract(pool.failures.get()); pools && pool.failures)
      check_failures(*pool.failures, pools.mapped(), scenario.notes);
  }
}

}  // namespace muster
