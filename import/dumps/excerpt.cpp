#include "import/dumps/excerpt.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/field_rules.hpp"
#include "import/redaction/redaction.hpp"
#include "import/redaction/scheduling_keys.hpp"

namespace muster {
namespace {

bool is_listed(const std::string& key, std::string_view ExcerptRules::* list) {
  return std::ranges::any_of(
      field_rules(), [&](const FieldRules* rules) { return is_among(key, rules->copying.*list); });
}

// The rules that have `key` as their map of settings, or null.
const ExcerptRules* rules_of_settings(const std::string& key) {
  for (const FieldRules* rules : field_rules()) {
    if (!key.empty() && rules->copying.settings_field == key) return &rules->copying;
  }
  return nullptr;
}

// The API server gives these to every pod.
bool is_default_toleration(const YamlNode& toleration) {
  return toleration["tolerationSeconds"].scalar == "300" &&
         toleration["key"].scalar.starts_with("node.kubernetes.io/");
}

class SchedulingFieldCopier {
 public:
  explicit SchedulingFieldCopier(const Value& object) {
    add_selected_labels(copy_of(object), selected_);
  }

  YamlNode of(const Value& value) {
    if (value.is_scalar()) return {};
    YamlNode part = value.is_list() ? YamlNode::list() : YamlNode();
    const bool searches_every_item =
        value.is_list() || is_listed(value.key, &ExcerptRules::role_maps);
    const bool was_on_host = on_host_;
    on_host_ |= value.is_map() && value["hostNetwork"].text == "true";
    for (const Value& item : value.items) {
      // A `metadata` directly in a spec is no ObjectMeta, and may hold anything.
      if (value.key == "spec" && item.key == "metadata") continue;
      auto kept = searches_every_item ? of(item) : field(item);
      if (!kept || is_needless(item.key, *kept, value.is_list())) continue;
      part.add(item.key, std::move(*kept));
    }
    on_host_ = was_on_host;
    return part;
  }

 private:
  std::optional<YamlNode> field(const Value& value) {
    if (value.kind == Value::Kind::kNull && value.key != "emptyDir") return std::nullopt;
    if (is_listed(value.key, &ExcerptRules::searched)) return of(value);
    if (is_listed(value.key, &ExcerptRules::whole)) {
      YamlNode copy = copy_of(value);
      if (value.key == "tolerations") std::erase_if(copy.items, is_default_toleration);
      return copy;
    }
    if (!value.text.empty() && is_listed(value.key, &ExcerptRules::redacted))
      return YamlNode::text(std::string(kRedacted));
    const ExcerptRules* settings = rules_of_settings(value.key);
    if (settings == nullptr && value.key != "labels" && value.key != "annotations")
      return std::nullopt;
    YamlNode entries;
    for (const Value& entry : value.map()) {
      const bool selected = value.key == "labels" && selected_.contains(entry.key);
      if (settings != nullptr ? !settings->copies_setting(entry.key)
                              : !selected && !is_reusable_scheduling_key(entry.key))
        continue;
      const bool lists_groups = lists_task_groups(entry.key);
      entries.add(entry.key,
                  YamlNode::text(lists_groups ? redacted_task_groups(entry.text) : entry.text));
    }
    return entries;
  }

  [[nodiscard]] bool is_needless(const std::string& key, const YamlNode& kept, bool in_list) const {
    if (!in_list)
      return !kept.is_scalar() && kept.items.empty() &&
             is_listed(key, &ExcerptRules::omitted_if_empty);
    if (key == "volumes") return kept.items.size() < 2;
    return key == "ports" && !on_host_ && kept["hostPort"].scalar.empty();
  }

  std::set<std::string> selected_;
  // Every port of a pod on the host's network is a host port.
  bool on_host_ = false;
};

}  // namespace

bool is_among(const std::string& name, std::string_view patterns) {
  for (std::size_t from = 0; from < patterns.size();) {
    const std::string_view pattern = patterns.substr(from, patterns.find(' ', from) - from);
    const bool is_glob = pattern.find_first_of("*?") != std::string_view::npos;
    if (is_glob ? glob_matches(std::string(pattern), name) : pattern == name) return true;
    from += pattern.size() + 1;
  }
  return false;
}

YamlNode copy_of(const Value& value, bool as_text) {
  if (value.is_scalar()) return as_text ? YamlNode::text(value.text) : YamlNode::word(value.text);
  YamlNode copy = value.is_list() ? YamlNode::list() : YamlNode();
  for (const Value& item : value.items) {
    if (item.kind == Value::Kind::kNull) continue;
    const bool is_text = is_free_form(value) || item.key == "value" || item.key == "values";
    copy.add(item.key, copy_of(item, is_text));
  }
  return copy;
}

YamlNode excerpt_of_object(const Value& object) {
  YamlNode excerpt = YamlNode::object(object["apiVersion"].text, object["kind"].text, "");
  excerpt.items.pop_back();
  for (YamlNode& part : SchedulingFieldCopier(object).of(object.only({"metadata", "spec"})).items)
    excerpt.items.push_back(std::move(part));
  return excerpt;
}

YamlNode excerpt_of_pod(const Value& pod) {
  YamlNode excerpt = SchedulingFieldCopier(pod).of(pod.only({"metadata", "spec"}));
  std::erase_if(excerpt.at("metadata").items,
                [](const YamlNode& each) { return each.is_scalar(); });
  std::erase_if(excerpt.at("spec").items, [](const YamlNode& each) {
    return each.key == "restartPolicy" ||
           (each.key == "terminationGracePeriodSeconds" && each.scalar == "30");
  });
  std::erase_if(excerpt.items, [](const YamlNode& each) { return each.items.empty(); });
  return excerpt;
}

void add_selected_labels(const YamlNode& node, std::set<std::string>& keys) {
  const bool selects = is_among(node.key, "nodeSelector matchLabels nodeLabels");
  for (const YamlNode& item : node.items) {
    if (selects) keys.insert(item.key);
    if (item.key == "topologyKey" || (item.key == "key" && node.key == "matchExpressions"))
      keys.insert(item.scalar);
    for (const FieldRules* rules : field_rules()) {
      const std::string_view prefix = rules->copying.node_selector_prefix;
      const std::size_t at = prefix.empty() ? std::string::npos : item.key.find(prefix);
      if (at != std::string::npos) keys.insert(item.key.substr(at + prefix.size()));
    }
    add_selected_labels(item, keys);
  }
}

std::string shape_of(const YamlNode& description) {
  std::string shape = description.scalar;
  for (const YamlNode& item : description.items) {
    const bool is_a_name = item.key == "name" || item.key == "labelSelector" ||
                           item.key == "volumes" || item.key == "namespace" ||
                           is_group_key(item.key) || item.key == "podGroupName" ||
                           (description.key == "labels" && !is_reusable_scheduling_key(item.key));
    if (!is_a_name) shape += item.key + "{" + shape_of(item) + "}";
  }
  return shape;
}

}  // namespace muster
