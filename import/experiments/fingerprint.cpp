#include "import/experiments/fingerprint.hpp"

namespace muster {

void Fingerprint::add(std::string_view text) {
  const std::uint64_t size = text.size();
  crc_.process_bytes(&size, sizeof size);
  crc_.process_bytes(text.data(), text.size());
}

void Fingerprint::add(const Value& value) {
  add(value.key);
  add(value.text);
  add(std::to_string(value.items.size() * 4 + static_cast<std::size_t>(value.kind)));
  for (const Value& item : value.items) add(item);
}

void Fingerprint::add(const Override& change) {
  for (const PathStep& step : change.path) add(step.name + "/" + std::to_string(step.index));
  add(change.value);
}

}  // namespace muster
