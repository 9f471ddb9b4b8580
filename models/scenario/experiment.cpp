#include "models/scenario/experiment.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <utility>

#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostSweptVariants = 1000;

}  // namespace

VariantChange VariantChange::with(Setting setting) const {
  VariantChange changed = *this;
  changed.set.push_back(std::move(setting));
  return changed;
}

std::string VariantChange::key() const {
  std::string key = std::to_string(scenario);
  for (const NamedFile& file : include) key += "\n+" + file.path;
  for (const Setting& setting : set) {
    key += "\n" + setting.path + "=" + setting.value;
    if (setting.unredacted.empty()) continue;
    boost::crc_32_type crc;
    crc.process_bytes(setting.unredacted.data(), setting.unredacted.size());
    key += fmt::format(" {:08x}", crc.checksum());
  }
  return key;
}

Setting PlanVariable::at(int index) const {
  return {path, values[index], origin, index < std::ssize(unredacted) ? unredacted[index] : ""};
}

std::vector<Variant> sweep(const std::vector<PlanVariable>& variables) {
  std::vector<Variant> variants(variables.empty() ? 0 : 1);
  for (const PlanVariable& variable : variables) {
    if (variants.size() * variable.values.size() > kMostSweptVariants) {
      throw InputError(variable.origin,
                       fmt::format("the sweep would have over {} variants", kMostSweptVariants),
                       "take longer steps, or search with muster plan");
    }
    for (const Variant& stem : std::exchange(variants, {})) {
      for (int index = 0; index < variable.size(); ++index) {
        VariantChange change = stem.change.with(variable.at(index));
        variants.push_back({describe(change.set), variable.origin, std::move(change)});
      }
    }
  }
  return variants;
}

std::string plain_value(const std::string& json) {
  const bool simple_text =
      json.size() > 2 && json.front() == '"' && json.find_first_of("\\\"", 1) == json.size() - 1;
  return simple_text ? json.substr(1, json.size() - 2) : json;
}

std::string describe(const std::vector<Setting>& settings) {
  std::vector<std::string> parts;
  parts.reserve(settings.size());
  for (const Setting& each : settings) parts.push_back(each.path + "=" + plain_value(each.value));
  return joined(parts, ", ");
}

}  // namespace muster
