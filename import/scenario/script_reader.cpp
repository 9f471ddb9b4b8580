#include "import/scenario/script_reader.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"

namespace muster {
namespace {

using ScriptedAction = ScriptedEvent::Action;

constexpr auto kScriptedActions = std::to_array<std::pair<std::string_view, ScriptedAction>>({
    {"drain", ScriptedAction::kDrain},
    {"uncordon", ScriptedAction::kUncordon},
    {"taint", ScriptedAction::kTaint},
    {"untaint", ScriptedAction::kUntaint},
    {"lose", ScriptedAction::kLose},
    {"resize", ScriptedAction::kResize},
});

NodeMatch as_node_match(const Value& value, std::vector<std::string> other_keys) {
  other_keys.insert(other_keys.end(), {"pool", "node", "labels"});
  value.allow_only(other_keys);
  NodeMatch match{.labels = as_labels(value["labels"])};
  read_if_given(value, "pool", match.pool, as_name);
  read_if_given(value, "node", match.name, as_name);
  return match;
}

}  // namespace

ScriptedEvent as_scripted_event(const Value& value) {
  std::vector<std::string> keys = keys_of(kScriptedActions);
  keys.insert(keys.end(), {"name", "at"});
  value.allow_only(keys);
  const Value& what = value.one_of(keys_of(kScriptedActions));
  ScriptedEvent event{.origin = value.origin,
                      .time = as_duration(value.require("at")),
                      .action = std::ranges::find(kScriptedActions, what.key,
                                                  &decltype(kScriptedActions)::value_type::first)
                                    ->second};
  switch (event.action) {
    case ScriptedAction::kDrain:
    case ScriptedAction::kUncordon:
      event.nodes = as_node_match(what, {});
      break;
    case ScriptedAction::kTaint:
      event.nodes = as_node_match(what, {"key", "value", "effect"});
      event.taint = taint_in(what);
      break;
    case ScriptedAction::kUntaint:
      event.nodes = as_node_match(what, {"key"});
      event.taint.key = as_name(what.require("key"));
      break;
    case ScriptedAction::kLose:
      event.nodes = as_node_match(what, {"for"});
      read_if_given(what, "for", event.outage, as_duration);
      break;
    case ScriptedAction::kResize:
      what.allow_only({"pool", "count"});
      event.nodes.pool = as_name(what.require("pool"));
      event.count = as_integer(what.require("count"), 0, limits::kNodes);
      break;
  }
  return event;
}

}  // namespace muster
