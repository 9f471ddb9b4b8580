#include "frameworks/flyte/platform/projects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/maps.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "frameworks/flyte/platform/charts.hpp"
#include "frameworks/flyte/platform/settings.hpp"

namespace muster {
namespace {

constexpr std::string_view kProjectObjectKinds = "LimitRange PodTemplate ResourceQuota";

// Flyte knows a placeholder only with one space on each side of its name.
std::string with_placeholders_filled(std::string text, const Labels& data) {
  for (const auto& [name, value] : data) boost::replace_all(text, "{{ " + name + " }}", value);
  return text;
}

// The values of the placeholders for the project and domain that have this namespace, if any does.
std::optional<Labels> project_data_for(const FlyteProjects& projects,
                                       const std::string& name_space) {
  for (const auto& [id, name] : projects.domains) {
    const std::string pattern = flyte_namespace_of(projects, "*", name);
    if (!glob_matches(pattern, name_space)) continue;
    Labels data = projects.common_data;
    if (const auto own = projects.domain_data.find(id); own != projects.domain_data.end())
      merge_into(data, own->second);
    data["namespace"] = name_space;
    data["domain"] = id;
    if (const auto stars = static_cast<std::size_t>(std::ranges::count(pattern, '*')); stars > 0) {
      data["project"] = name_space.substr(pattern.find('*'),
                                          (name_space.size() + stars - pattern.size()) / stars);
    }
    return data;
  }
  return std::nullopt;
}

bool makes_project_object(const std::string& file, const Value& text) {
  return file.ends_with(".yaml") &&
         std::ranges::any_of(words(kProjectObjectKinds), [&](std::string_view kind) {
           return as_text(text).find(kind) != std::string::npos;
         });
}

std::optional<Value> project_object_from(Value text, const Labels& data, Notes& notes) {
  text.text = with_placeholders_filled(std::move(text.text), data);
  for (const std::string_view line : split(text.text, '\n')) {
    const auto open = line.find("{{");
    if (open == std::string_view::npos || line.find('#') < open) continue;
    const std::string_view name = line.substr(open + 2, line.find("}}", open) - open - 2);
    notes.warn(text.origin,
               fmt::format("this template is left out for the domain {}, as {} has no value there; "
                           "give it one in cluster_resources.customData, as an entry of a list",
                           data.at("domain"), in_quotes(trimmed(name))));
    return std::nullopt;
  }
  std::vector<Value> documents = parse_embedded_yaml(text);
  if (documents.empty() || !documents.front().is_map()) return std::nullopt;
  Value& object = documents.front();
  if (std::ranges::count(words(kProjectObjectKinds), object["kind"].text) == 0) return std::nullopt;
  if (text.origin.line == 0) set_origins(object, text.origin);
  Value metadata = object.require("metadata").only({});
  metadata.items.push_back(Value::scalar(object.origin, "namespace", data.at("namespace")));
  merge_flyte_settings(*std::ranges::find(object.items, "metadata", &Value::key), metadata);
  return std::move(object);
}

}  // namespace

std::string flyte_namespace_of(const FlyteProjects& projects, const std::string& project,
                               const std::string& domain) {
  return with_placeholders_filled(projects.namespace_template,
                                  {{"project", project}, {"domain", domain}});
}

bool is_flyte_project_namespace(const FlyteProjects& projects, const std::string& name_space) {
  return project_data_for(projects, name_space).has_value();
}

std::vector<Value> flyte_project_objects(const FlyteProjects& projects,
                                         const std::string& name_space, Notes& notes) {
  const std::optional<Labels> data = project_data_for(projects, name_space);
  std::vector<Value> objects;
  for (const auto& [file, text] : projects.templates) {
    if (!makes_project_object(file, text)) continue;
    if (!data) {
      notes.assume_of_pods(fmt::format(
          "Flyte's project quotas do not apply in the namespace {}, as a project's namespace is {} "
          "(the workload's namespace).",
          in_quotes(name_space), flyte_namespace_of(projects, "PROJECT", "DOMAIN")));
    } else if (std::optional<Value> object = project_object_from(text, *data, notes)) {
      objects.push_back(std::move(*object));
    }
  }
  return objects;
}

}  // namespace muster
