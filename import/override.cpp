#include "import/override.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "document/packing.hpp"
#include "document/yaml.hpp"
#include "import/objects/object.hpp"

namespace muster {
namespace {

using Steps = std::span<const PathStep>;

void set_origin(Value& value, const Origin& origin) {
  value.origin = origin;
  for (Value& item : value.items) set_origin(item, origin);
}

// The first "=" outside brackets.
std::size_t find_equals_sign(std::string_view text) {
  bool bracketed = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '[' || text[i] == ']') bracketed = text[i] == '[';
    if (text[i] == '=' && !bracketed) return i;
  }
  return std::string_view::npos;
}

std::string name_within(const Value& parent, const Value& entry) {
  if (parent.is_map()) return entry.key;
  return entry.is_map() ? entry["name"].text : "";
}

bool takes(const PathStep& step, const Value& parent, std::size_t index) {
  if (step.kind == PathStep::Kind::kIndex) return parent.is_list() && step.index == index;
  return step.kind == PathStep::Kind::kEvery ||
         step.name == name_within(parent, parent.items[index]);
}

// Follows a path through a tree. Under `*`, branches that lack the parent are passed over.
class Editor {
 public:
  explicit Editor(const Value& value) : value_(&value) {}

  void edit(Value& parent, Steps steps) {
    const PathStep& step = steps.front();
    const bool last = steps.size() == 1;
    bool found = false;
    for (std::size_t index = parent.items.size(); index-- > 0;) {
      if (!takes(step, parent, index)) continue;
      found = true;
      if (last) {
        replace(parent.items, index);
      } else {
        edit(parent.items[index], steps.subspan(1));
      }
    }
    if (found) return;
    if (last && step.kind == PathStep::Kind::kName && parent.is_map()) {
      // A null is added too, so that a misspelt key is still refused. Among labels it is not, as
      // there it would mean "".
      if (value_->kind != Value::Kind::kNull || !is_free_form(parent)) {
        parent.items.emplace_back(*value_).rename(step.name);
      }
      edited_ = true;
      return;
    }
    std::vector<std::string> names;
    names.reserve(parent.items.size());
    for (const Value& entry : parent.items) names.push_back(name_within(parent, entry));
    miss(parent.key.empty() ? "the document" : parent.key, step, std::move(names));
  }

  void replace(std::vector<Value>& entries, std::size_t index) {
    edited_ = true;
    if (value_->kind == Value::Kind::kNull) {
      entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
      return;
    }
    const std::string key = entries[index].key;
    entries[index] = *value_;
    entries[index].rename(key);
  }

  void miss(const std::string& parent, const PathStep& step, std::vector<std::string> names) {
    std::erase(names, "");
    const bool named = step.kind == PathStep::Kind::kName;
    fault_ =
        fmt::format("{} has no {}", parent, named ? in_quotes(name_part(step.name)) : "such entry");
    remedy_ = named && nearest(step.name, names)
                  ? suggestion(step.name, names)
                  : "check the path, or set its parent whole, as in timing={podStartup: 5s}";
  }

  void require_success() const {
    if (!edited_) throw InputError(value_->origin, fault_, remedy_);
  }

 private:
  const Value* value_;
  bool edited_ = false;
  std::string fault_;
  std::string remedy_;
};

bool names(const PathStep& step, const std::string& name) {
  return step.kind == PathStep::Kind::kEvery || step.name == name;
}

}  // namespace

Origin origin_of_flag(const std::string& flag, std::string_view path) {
  return Origin::of(flag + " " + name_part(path));
}

std::pair<std::string, std::string> split_assignment(std::string_view text,
                                                     const std::string& flag) {
  const std::size_t equals = find_equals_sign(text);
  const std::string path(text.substr(0, equals));
  if (equals == std::string_view::npos || trimmed(text.substr(equals + 1)).empty()) {
    throw InputError(
        origin_of_flag(flag, path), "there is no value",
        flag == "--set" ? "write PATH=VALUE, or PATH=null to delete" : "write it after an = sign");
  }
  return {path, std::string(text.substr(equals + 1))};
}

Override Override::parse(std::string_view text) {
  const auto [path, value] = split_assignment(text, "--set");
  return of({path, value, origin_of_flag("--set", path)});
}

Override Override::of(const Setting& setting) {
  Override result{.path = parse_path(setting.path, setting.origin)};
  std::vector<Value> documents = parse_yaml(setting.given(), setting.origin);
  if (!documents.empty()) result.value = std::move(documents.front());
  set_origin(result.value, setting.origin);
  return result;
}

bool Override::concerns_objects() const { return path.front().name == "objects"; }

void Override::apply_to_scenario(Value& scenario) const {
  Editor editor(value);
  editor.edit(scenario, path);
  editor.require_success();
}

void Override::apply_to_objects(std::vector<Value>& objects) const {
  constexpr std::size_t kPrefix = 3;
  if (path.size() < kPrefix) {
    throw InputError(value.origin, "the path names no object", "write objects.KIND.NAME");
  }
  Editor editor(value);
  std::vector<std::string> kinds;
  std::vector<std::string> others;
  bool found = false;
  for (std::size_t index = objects.size(); index-- > 0;) {
    const ObjectName object = name_of_object(objects[index]);
    kinds.push_back(object.kind);
    if (!names(path[1], object.kind)) continue;
    others.push_back(object.name);
    if (!names(path[2], object.name) && !names(path[2], object.qualified())) continue;
    found = true;
    if (path.size() == kPrefix) {
      editor.replace(objects, index);
    } else {
      const bool was_packed = is_packed(objects[index]);
      if (was_packed) objects[index] = unpacked(objects[index]);
      editor.edit(objects[index], Steps(path).subspan(kPrefix));
      if (was_packed && objects[index]["kind"].text == "Pod") pack(objects[index]);
    }
  }
  if (others.empty()) {
    editor.miss("objects", path[1], std::move(kinds));
  } else if (!found) {
    editor.miss("objects." + path[1].name, path[2], std::move(others));
  }
  editor.require_success();
}

}  // namespace muster
