#include <algorithm>

#include "document/scalars.hpp"
#include "import/cloud/node_class_reader.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"

namespace muster {
namespace {

using Policy = KarpenterPool::Policy;

constexpr auto kPolicies = std::to_array<std::pair<std::string_view, Policy>>({
    {"WhenEmpty", Policy::kWhenEmpty},
    {"WhenEmptyOrUnderutilized", Policy::kWhenEmptyOrUnderutilized},
    {"Balanced", Policy::kBalanced},
    // The same policy's name in v1beta1.
    {"WhenUnderutilized", Policy::kWhenEmptyOrUnderutilized},
});

Millis as_duration_or_never(const Value& value) {
  return as_text(value) == "Never" ? kNever : as_duration(value);
}

JobScope jobs_selecting(const std::string& label) {
  return jobs_with_pod([label](const PodTemplate& pod) {
    return pod.constraints.node_selector.contains(label) ||
           std::ranges::any_of(pod.constraints.affinity.required, [&](const auto& term) {
             return std::ranges::count(term.expressions, label, &Requirement::key) > 0;
           });
  });
}

// Those that neither its taints nor its own labels keep out.
JobScope jobs_that_may_use(const KarpenterPool& pool) {
  Labels labels = pool.labels;
  labels["karpenter.sh/nodepool"] = pool.name;
  return jobs_with_pod([labels, taints = pool.taints](const PodTemplate& pod) {
    const auto differs = [&](const auto& wanted) {
      const auto own = labels.find(wanted.first);
      return own != labels.end() && own->second != wanted.second;
    };
    return !any_repels(taints, pod.constraints.tolerations) &&
           std::ranges::none_of(pod.constraints.node_selector, differs);
  });
}

Requirement read_node_requirement(Value value, const ObjectReading& reading) {
  // A pod that narrows the same label can leave fewer values than that.
  if (value["minValues"].text == "1") {
    warn_not_modelled(value["minValues"], reading.notes());
  } else {
    reading.add_unmodelled(value["minValues"], "a NodePool", jobs_selecting(as_text(value["key"])));
  }
  std::erase_if(value.items, [](const Value& entry) { return entry.key == "minValues"; });
  // Karpenter's Gte and Lte compare whole numbers, so each becomes a Gt or Lt of the adjacent
  // number.
  const auto op = std::ranges::find(value.items, "operator", &Value::key);
  const bool inclusive = op != value.items.end() && (op->text == "Gte" || op->text == "Lte");
  if (inclusive) op->text.pop_back();
  Requirement requirement = as_requirement(value);
  if (inclusive) {
    const int step = requirement.op == Requirement::Operator::kGt ? -1 : 1;
    requirement.values = {
        std::to_string(std::int64_t{as_integer(value["values"].items[0])} + step)};
  }
  return requirement;
}

KarpenterPool::Budget as_budget(const Value& value) {
  value.allow_only({"nodes", "reasons", "schedule", "duration"});
  KarpenterPool::Budget budget;
  if (value.find("nodes") != nullptr) {
    Value nodes = value["nodes"];
    budget.percent = as_text(nodes).ends_with('%');
    if (budget.percent) nodes.text.pop_back();
    budget.nodes = as_integer(nodes, 0, budget.percent ? 100 : kAnyNumber);
  }
  if (!value["reasons"].list().empty()) budget.limits_empty = budget.limits_underutilised = false;
  for (const Value& reason : value["reasons"].list()) {
    budget.limits_empty |= as_text(reason) == "Empty";
    budget.limits_underutilised |= reason.text == "Underutilized";
    if (reason.text != "Empty" && reason.text != "Underutilized" && reason.text != "Drifted")
      reason.refuse("which is not known", "use Empty, Underutilized or Drifted");
  }
  if (value.find("schedule") != nullptr || value.find("duration") != nullptr) {
    const Value& schedule = value.require("schedule");
    budget.schedule = Cron(as_text(schedule), schedule.origin);
    budget.duration = as_positive_duration(value.require("duration"));
  }
  return budget;
}

void read_disruption(const Value& value, KarpenterPool& pool, Notes& notes) {
  value.warn_of_typos({"consolidationPolicy", "consolidateAfter", "budgets", "expireAfter"}, notes);
  if (const Value* policy = value.find("consolidationPolicy"))
    pool.policy = as_choice(*policy, kPolicies);
  read_if_given(value, "consolidateAfter", pool.consolidate_after, as_duration_or_never);
  if (value.find("budgets") != nullptr) pool.budgets = as_list_of(value["budgets"], as_budget);
  if (value.find("consolidationPolicy") == nullptr && pool.consolidate_after != kNever)
    notes.assume("Karpenter evicts running pods to save money (consolidationPolicy).");
}

void read_limits(const Value& value, KarpenterPool& pool) {
  pool.limits = pool.stated_limits = as_resources(value);
  read_if_given(value, "nodes", pool.max_nodes, integer_in(0));
  pool.limits.erase("nodes");
}

}  // namespace

// An overlay of prices bears only on the choice among nodes.
JobScope scope_of_node_overlay(const Value& object) {
  return jobs_with_pod([added = as_resources(object["spec"]["capacity"])](const PodTemplate& pod) {
    return std::ranges::any_of(requests_of(pod),
                               [&](const auto& request) { return added.contains(request.first); });
  });
}

void read_karpenter_pool(const Value& object, ObjectReading& reading) {
  Notes& notes = reading.notes();
  const Value& spec = object.require("spec");
  const Value& node = spec["template"]["spec"];
  spec.warn_of_typos({"template", "disruption", "limits", "weight"}, notes);
  node.warn_of_typos({"requirements", "taints", "expireAfter", "terminationGracePeriod"}, notes);
  KarpenterPool pool{.name = required_name(object),
                     .origin = object.origin,
                     .labels = as_labels(spec["template"]["metadata"]["labels"]),
                     .taints = as_taints(node["taints"])};
  for (const Value& each : node["requirements"].list())
    pool.requirements.push_back(read_node_requirement(each, reading));
  read_if_given(spec, "weight", pool.weight, integer_in(0, 100));
  read_limits(spec["limits"], pool);
  if (const auto reasons = read_unreadiness(object))
    pool.unreadiness = "it is not ready" + *reasons;
  read_disruption(spec["disruption"], pool, notes);
  // v1beta1 has this field under `disruption`.
  for (const Value* parent : {&spec["disruption"], &node}) {
    read_if_given(*parent, "expireAfter", pool.expire_after, as_duration_or_never);
    if (pool.expire_after < kSecond)
      (*parent)["expireAfter"].refuse("which is under a second", "raise it, or use Never");
  }
  read_if_given(node, "terminationGracePeriod", pool.termination_grace, as_duration);
  reading.add_unmodelled(spec["replicas"], "a NodePool", jobs_that_may_use(pool));
  pool.node_class = read_node_class_reference(node, notes);
  warn_not_modelled(spec["template"]["metadata"]["annotations"][kDoNotDisrupt], notes);
  reading.scenario->autoscaling.karpenter.pools.push_back(std::move(pool));
}

}  // namespace muster
