#include "document/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// For a few keys this is quicker than sorting them.
bool surely_distinct(const std::vector<Value>& entries) {
  constexpr std::size_t kFew = 24;
  if (entries.size() > kFew) return false;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    if (std::ranges::find(entries.begin(), entry, entry->key, &Value::key) != entry) return false;
  }
  return true;
}

void refuse_repeated_keys(const Value& map) {
  if (surely_distinct(map.items)) return;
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
                   (*repeat)->key == "apiVersion" ? "put a line of --- between two objects"
                                                  : "keep one of them");
}

// The map's own keys win, and then those of earlier sources.
void resolve_merge_key(Value& map) {
  const auto at = std::ranges::find(map.items, std::string_view("<<"), &Value::key);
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

std::int64_t values_in(const Value& value) {
  std::int64_t count = 1;
  for (const Value& item : value.items) count += values_in(item);
  return count;
}

[[noreturn]] void refuse_as_key(const Origin& origin) {
  throw InputError(origin, "a key is missing, or is not plain text",
                   "look for a stray comma or colon, or an unrendered {{ template }}");
}

}  // namespace

bool TreeBuilder::expects_key() const {
  return levels_[depth_].is_map && !levels_[depth_].awaits_value;
}

// A map's entry is made with its key, and has the key's line.
Value& TreeBuilder::next_entry(int line) {
  Level& level = levels_[depth_];
  if (std::exchange(level.awaits_value, false)) return level.entries.back();
  if (++held_ > kMostValues) {
    throw InputError(file_.at_line(line),
                     fmt::format("the file holds more than {} values", kMostValues),
                     "split it, or export less");
  }
  Value& entry = level.entries.emplace_back();
  entry.origin = file_.at_line(line);
  return entry;
}

void TreeBuilder::finish_entry() {
  Level& level = levels_[depth_];
  Value& entry = level.entries.back();
  if (depth_ == 0 && entry.kind == Value::Kind::kNull) {
    level.entries.pop_back();
    --held_;
  } else if (level.is_map && entry.is_list()) {
    entry.rename(std::string(entry.key));
  } else if (filter_ && depth_ == 2 && !level.is_map && levels_[1].entries.back().key == "items") {
    held_ -= values_in(entry);
    filter_(entry);
    held_ += values_in(entry);
  }
}

void TreeBuilder::add(Value value) {
  if (value.is_scalar()) return add_scalar(value.text, value.origin.line, value.quoted);
  if (expects_key()) refuse_as_key(value.origin);
  held_ += values_in(value) - 1;
  Value& entry = next_entry(value.origin.line);
  entry.kind = value.kind;
  entry.text = std::move(value.text);
  entry.items = std::move(value.items);
  finish_entry();
}

void TreeBuilder::add_scalar(std::string_view text, int line, bool quoted) {
  const bool is_key = expects_key();
  Value& entry = next_entry(line);
  if (is_key) {
    entry.key = text;
    levels_[depth_].awaits_value = true;
    return;
  }
  entry.kind = Value::Kind::kScalar;
  entry.text = text;
  entry.quoted = quoted;
  finish_entry();
}

void TreeBuilder::add_null(int line) { add({.origin = file_.at_line(line)}); }

void TreeBuilder::open(Value::Kind kind, int line) {
  if (expects_key()) refuse_as_key(file_.at_line(line));
  if (depth_ == limits::kNesting) {
    throw InputError(file_.at_line(line),
                     fmt::format("nesting goes deeper than {}", limits::kNesting),
                     "look for brackets that are not closed");
  }
  next_entry(line).kind = kind;
  if (++depth_ == levels_.size()) levels_.emplace_back();
  levels_[depth_].is_map = kind == Value::Kind::kMap;
}

void TreeBuilder::close(const std::function<void(const Value&)>& finished) {
  constexpr std::size_t kWorthKeeping = 1000;
  std::vector<Value>& entries = levels_[depth_--].entries;
  Value& value = levels_[depth_].entries.back();
  if (entries.size() > kWorthKeeping) {
    value.items = std::move(entries);
  } else {
    value.items.assign(std::move_iterator(entries.begin()), std::move_iterator(entries.end()));
  }
  entries.clear();
  if (value.is_map()) {
    refuse_repeated_keys(value);
    resolve_merge_key(value);
  }
  if (finished) finished(value);
  finish_entry();
}

}  // namespace muster
