#include "frameworks/argo/created_object.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "frameworks/argo/catalog.hpp"
#include "frameworks/argo/merge.hpp"
#include "frameworks/argo/pod_builder.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/object.hpp"
#include "import/redaction/redaction.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster::argo {
namespace {

bool lists_containers(const Value& value) {
  return value.key == "containers" || std::ranges::any_of(value.items, lists_containers);
}

bool holds_unknown_beside_names(const Value& value) {
  if (is_among(value.key, "name generateName ownerReferences")) return false;
  return is_unknown(value.text) || std::ranges::any_of(value.items, holds_unknown_beside_names);
}

// Redaction leaves only the values that muster reads.
bool has_unknown_read_field(const Value& object) {
  return holds_unknown_beside_names(redacted(object, parse_path("objects.kind.name", {}), ""));
}

}  // namespace

std::optional<CreatedObject> object_created_by(const Value& resource, const Variables& variables) {
  if (is_among(variables.text_of(resource["action"]), "get delete patch")) return std::nullopt;
  const Value* text = resource.find("manifest");
  std::optional<Value> object;
  if (text != nullptr) object = parse_embedded_map(variables.substituted(*text));
  if (text == nullptr || !object || object->find("kind") == nullptr ||
      is_unknown((*object)["kind"].text))
    return CreatedObject{.why_unread = "the object that it creates is not known"};
  const ObjectName name = name_of_object(*object);
  if (name.kind != "Pod" && name.kind != kWorkflow && !is_job_object(name)) {
    if (!describes_jobs(name) && !lists_containers(*object)) return std::nullopt;
    return CreatedObject{.why_unread = "a " + name.kind + " that a step creates is not modelled"};
  }
  drop_computed_metadata(*object, text->text, *object);
  if (name.kind != kWorkflow && has_unknown_read_field(*object)) {
    return CreatedObject{.why_unread =
                             "the " + name.kind + " that it creates has settings of unknown value"};
  }
  return CreatedObject{.object = std::move(*object)};
}

}  // namespace muster::argo
