#include "frameworks/argo/catalog.hpp"

#include <fmt/format.h>

#include "document/scalars.hpp"
#include "frameworks/argo/merge.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster::argo {
namespace {

// For objects that may be malformed, which must not keep the others from being read.
const Value& lenient_entry(const Value& value, std::string_view key) {
  static const Value absent;
  return value.is_map() ? value[key] : absent;
}

std::string_view kind_named_by(const Value& reference) {
  return lower_case(reference["clusterScope"].text) == "true" ? kClusterTemplate : kTemplate;
}

}  // namespace

Value controller_settings_in(const Value& object) {
  // Argo's Helm chart puts the release's name first.
  if (object["kind"].text != "ConfigMap" ||
      !object["metadata"]["name"].text.ends_with("workflow-controller-configmap"))
    return {};
  const auto parsed = [](const Value& text) {
    return text.is_scalar() ? parse_embedded_map(text).value_or(Value()) : text;
  };
  const Value* whole = object["data"].find("config");
  Value settings = (whole != nullptr ? parsed(*whole) : object["data"])
                       .only({"executor", "mainContainer", "workflowDefaults"});
  for (Value& entry : settings.items) {
    const std::string key = entry.key;
    entry = parsed(entry);
    entry.key = key;
  }
  return settings;
}

std::string absence_of(const Value& reference) {
  return fmt::format("the {} {} is not among the inputs", kind_named_by(reference),
                     in_quotes(reference["name"].text));
}

Catalog::Catalog(std::span<const Value> objects) {
  std::vector<const Value*> users;
  for (const Value& object : objects) {
    if (Value settings = controller_settings_in(object); settings.is_map())
      controller_ = std::move(settings);
    const ObjectName name = name_of_object(object);
    if (find_workflow_kind(name) == nullptr) continue;
    if (name.kind == kTemplate || name.kind == kClusterTemplate)
      libraries_.emplace(std::pair(name.kind, name.name), &object);
    if (name.kind != kWorkflow || !is_from_cluster(object)) users.push_back(&object);
  }
  for (const Value* object : users) add_uses((*object)["spec"], *object);
}

const Value* Catalog::find(const Value& reference, const Value& from) const {
  if (reference.find("name") == nullptr) return nullptr;
  const std::string kind(kind_named_by(reference));
  const std::string& name_space = from["metadata"]["namespace"].text;
  const Value* exact = nullptr;
  // A manifest with no namespace can be applied to any.
  const Value* possible = nullptr;
  for (auto [at, end] = libraries_.equal_range({kind, reference["name"].text}); at != end; ++at) {
    const std::string& own = (*at->second)["metadata"]["namespace"].text;
    if (kind == kClusterTemplate || own == name_space) exact = at->second;
    if (own.empty() || (name_space.empty() && (possible == nullptr || own == "default")))
      possible = at->second;
  }
  return exact != nullptr ? exact : possible;
}

bool Catalog::is_used(const Value& library, const std::string& name) const {
  const auto found = used_.find(&library);
  return found != used_.end() && found->second.contains(name);
}

void Catalog::add_uses(const Value& part, const Value& object) {
  for (const Value& item : part.items) {
    const bool is_whole = item.key == "workflowTemplateRef";
    if (!item.is_map() || (!is_whole && item.key != "templateRef")) {
      add_uses(item, object);
      continue;
    }
    const Value* library = find(item, object);
    if (library == nullptr || library == &object) continue;
    const Value& name = is_whole ? lenient_entry(part, "entrypoint") : item["template"];
    used_[library].insert(name.is_scalar() ? name.text
                                           : lenient_entry((*library)["spec"], "entrypoint").text);
  }
}

}  // namespace muster::argo
