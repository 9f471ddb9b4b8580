// From bytes to trees: compression, encodings, YAML and JSON.
#include <algorithm>

#include "document/decoding.hpp"
#include "document/json.hpp"
#include "document/packing.hpp"
#include "document/yaml.hpp"
#include "fuzz/target.hpp"

namespace muster::fuzz {
namespace {

// Packing may reorder the entries at the top.
bool same(const Value& a, const Value& b) {
  return a.kind == b.kind && a.key == b.key && a.text == b.text && a.origin.line == b.origin.line &&
         std::ranges::is_permutation(a.items, b.items, same);
}

void check_packing(const std::vector<Value>& documents) {
  for (const Value& document : documents) {
    if (!document.is_map()) continue;
    Value packed = document;
    pack(packed);
    require(same(unpacked(packed), document));
  }
}

}  // namespace

void read(const std::string& text, const Origin& file) {
  const std::string decoded = to_utf8(decompressed(text, 1 << 16, file), file);
  may_refuse([&] { check_packing(parse_json(decoded, file)); });
  check_packing(parse_yaml(decoded, file));
}

}  // namespace muster::fuzz
