#include "formats/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/limits.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

void refuse_repeated_keys(const Value& map) {
  std::vector<const Value*> entries;
  entries.reserve(map.items.size());
  for (const Value& entry : map.items) entries.push_back(&entry);
  std::ranges::sort(entries, {},
                    [](const Value* each) { return std::tie(each->key, each->origin.line); });
  const auto repeat = std::ranges::adjacent_find(entries, {}, &Value::key);
  if (repeat == entries.end()) return;
  throw InputError(repeat[1]->origin,
                   fmt::format("the key {} is already on line {}", in_quotes((*repeat)->key),
                               (*repeat)->origin.line),
                   "keep one of them");
}

// The map's own keys win, and then those of earlier sources.
void resolve_merge_key(Value& map) {
  const auto at = std::ranges::find(map.items, "<<", &Value::key);
  if (at == map.items.end()) return;
  const Value merged = std::move(*at);
  map.items.erase(at);
  std::set<std::string> keys;
  for (const Value& entry : map.items) keys.insert(entry.key);
  for (const Value& source : merged.is_list() ? merged.list() : std::span(&merged, 1)) {
    for (const Value& entry : source.map()) {
      if (keys.insert(entry.key).second) map.items.push_back(entry);
    }
  }
}

}  // namespace

bool TreeBuilder::expects_key() const {
  return !open_.empty() && open_.back().value.is_map() && !open_.back().key;
}

void TreeBuilder::add(Value value) {
  if (open_.empty()) {
    if (value.kind != Value::Kind::kNull) documents_.push_back(std::move(value));
    return;
  }
  Level& level = open_.back();
  if (expects_key()) {
    if (!value.is_scalar()) {
      throw InputError(value.origin, "a key is missing, or is not plain text",
                       "look for a stray comma or colon, or an unrendered {{ template }}");
    }
    level.key = std::move(value);
    return;
  }
  if (level.key) {
    value.rename(level.key->text);
    value.origin = std::move(level.key->origin);
    level.key.reset();
  } else if (const auto& key = open_.front().key;
             filter_ && open_.size() == 2 && key && key->text == "items") {
    filter_(value);
  }
  level.value.items.push_back(std::move(value));
}

void TreeBuilder::add_scalar(std::string text, int line) {
  add({.kind = Value::Kind::kScalar, .origin = file_.at_line(line), .text = std::move(text)});
}

void TreeBuilder::add_null(int line) { add({.origin = file_.at_line(line)}); }

void TreeBuilder::open(Value::Kind kind, int line) {
  if (open_.size() == limits::kNesting) {
    throw InputError(file_.at_line(line),
                     fmt::format("nesting goes deeper than {}", limits::kNesting),
                     "look for brackets that are not closed");
  }
  open_.push_back({.value = {.kind = kind, .origin = file_.at_line(line)}});
}

Value TreeBuilder::close() {
  Value value = std::move(open_.back().value);
  open_.pop_back();
  if (value.is_map()) {
    refuse_repeated_keys(value);
    resolve_merge_key(value);
  }
  return value;
}

}  // namespace muster
