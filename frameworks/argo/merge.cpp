#include "frameworks/argo/merge.hpp"

#include <algorithm>

#include "document/yaml.hpp"
#include "frameworks/argo/parameters.hpp"

namespace muster::argo {
namespace {

bool has_unknown_key(const Value& value) {
  return is_unknown(value.key) || std::ranges::any_of(value.items, has_unknown_key);
}

}  // namespace

std::optional<Value> parse_embedded_map(const Value& text) {
  std::vector<Value> documents;
  try {
    documents = parse_embedded_yaml(text);
  } catch (const InputError&) {
    // The parser's message could repeat a parameter's value.
    documents = {text};
  }
  std::erase_if(documents, [](const Value& each) { return each.kind == Value::Kind::kNull; });
  if (documents.empty()) return empty_map(text.origin);
  if (documents.size() > 1 || has_unknown_key(documents.front())) return std::nullopt;
  if (documents.front().is_map()) return std::move(documents.front());
  if (is_unknown(text.text)) return std::nullopt;
  throw InputError(text.origin, text.key + " is no map in YAML or JSON",
                   "check its brackets, quotes and indentation");
}

}  // namespace muster::argo
