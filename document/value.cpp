#include "document/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/disclosure.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

std::string subject(const Value& value) { return value.key.empty() ? "the document" : value.key; }

std::string shown(const Value& value) {
  switch (value.kind) {
    case Value::Kind::kScalar:
      return in_quotes(value_part(value.text));
    case Value::Kind::kList:
      return "a list";
    case Value::Kind::kMap:
      return "a map";
    case Value::Kind::kNull:
      break;
  }
  return "empty";
}

// Text in place of a list or a map often holds all the entries, credentials included, so the
// message does not repeat it.
[[noreturn]] void refuse_shape(const Value& value, std::string_view shape,
                               std::string_view remedy) {
  throw InputError(value.origin,
                   fmt::format("{} is {}, but should be {}", subject(value),
                               value.is_scalar() ? "a single value" : shown(value), shape),
                   remedy);
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

PackedFields::PackedFields(std::string_view bytes) {
  if (bytes.empty()) return;
  const std::size_t size = bytes.size();
  block_ = std::make_unique<char[]>(sizeof size + size);
  std::memcpy(block_.get(), &size, sizeof size);
  bytes.copy(block_.get() + sizeof size, size);
}

std::string_view PackedFields::bytes() const {
  if (!block_) return {};
  std::size_t size = 0;
  std::memcpy(&size, block_.get(), sizeof size);
  return {block_.get() + sizeof size, size};
}

std::span<const Value> Value::list() const {
  if (is_scalar() || is_map()) refuse_shape(*this, "a list", "put its entries in [ ]");
  return items;
}

std::span<const Value> Value::map() const {
  if (is_scalar() || is_list()) refuse_shape(*this, "a map", "write it as {key: value}");
  return items;
}

const Value* Value::find(std::string_view name) const {
  const auto entries = map();
  const auto found = std::ranges::find(entries, name, &Value::key);
  return found == entries.end() || found->kind == Kind::kNull ? nullptr : &*found;
}

const Value& Value::require(std::string_view name) const {
  if (const Value* found = find(name)) return *found;
  throw InputError(origin,
                   fmt::format("the key {} is missing from {}", in_quotes(name), subject(*this)),
                   "add it");
}

const Value& Value::operator[](std::string_view name) const {
  static const Value absent;
  const Value* found = find(name);
  return found != nullptr ? *found : absent;
}

Value Value::only(const std::vector<std::string>& names) const {
  Value part{.kind = Kind::kMap, .origin = origin, .key = key};
  for (const Value& entry : map()) {
    if (contains(names, entry.key)) part.items.push_back(entry);
  }
  return part;
}

void Value::allow_only(const std::vector<std::string>& known) const {
  for (const Value& entry : map()) {
    if (contains(known, entry.key)) continue;
    const std::string place = key.empty() ? "" : " in " + key;
    throw InputError(entry.origin,
                     fmt::format("unknown key {}{}", in_quotes(name_part(entry.key)), place),
                     suggestion(entry.key, known));
  }
}

void Value::warn_of_typos(const std::vector<std::string>& read, Notes& notes) const {
  for (const Value& entry : map()) {
    if (const auto meant = typo_for(entry.key, read)) {
      notes.warn(entry.origin, fmt::format("{} is not read; did you mean {}?", in_quotes(entry.key),
                                           in_quotes(*meant)));
    }
  }
}

const Value& Value::one_of(const std::vector<std::string>& choices) const {
  const Value* chosen = nullptr;
  for (const Value& entry : map()) {
    if (entry.kind == Kind::kNull || !contains(choices, entry.key)) continue;
    if (chosen != nullptr) {
      throw InputError(entry.origin,
                       fmt::format("{} and {} are both given", chosen->key, entry.key),
                       "keep one of them");
    }
    chosen = &entry;
  }
  if (chosen != nullptr) return *chosen;
  throw InputError(origin, subject(*this) + " is incomplete",
                   "add one of " + joined(choices, ", "));
}

void Value::refuse(std::string_view fault, std::string_view remedy) const {
  throw InputError(origin, fmt::format("{} is {}, {}", subject(*this), shown(*this), fault),
                   remedy);
}

void Value::rename(const std::string& name) {
  key = name;
  if (!is_list()) return;
  for (Value& item : items) item.rename(name);
}

std::vector<const Value*> one_or_more(const Value& value) {
  if (value.is_scalar() || value.is_map()) return {&value};
  std::vector<const Value*> all;
  all.reserve(value.items.size());
  for (const Value& item : value.items) all.push_back(&item);
  return all;
}

std::vector<const Value*> entries_of(const Value& value) {
  std::vector<const Value*> entries;
  for (const Value* part : one_or_more(value)) {
    for (const Value& entry : part->map()) entries.push_back(&entry);
  }
  return entries;
}

}  // namespace muster
