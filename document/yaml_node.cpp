#include "document/yaml_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/overloaded.hpp"

namespace muster {
namespace {

YamlNode yaml_of_time(Millis time) { return YamlNode::word(format_duration(time)); }

YamlNode yaml_of_times(std::initializer_list<std::pair<const char*, Millis>> times) {
  YamlNode map;
  for (const auto& [name, time] : times) map.add(name, yaml_of_time(time));
  return map;
}

}  // namespace

YamlNode YamlNode::number(double number, int digits) {
  const int whole = number == 0 ? 1 : static_cast<int>(std::floor(std::log10(number))) + 1;
  std::string text = fmt::format("{:.{}f}", number, std::max(1, digits - whole));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return word(std::move(text));
}

YamlNode YamlNode::map(std::string key, YamlNode value) {
  YamlNode map;
  map.add(std::move(key), std::move(value));
  return map;
}

YamlNode YamlNode::object(const std::string& version, const std::string& kind,
                          const std::string& name) {
  YamlNode object;
  object.add_unless_empty("apiVersion", word(version));
  object.add("kind", kind);
  object.add("metadata", map("name", text(name)));
  return object;
}

YamlNode YamlNode::of(const Labels& labels) {
  YamlNode map;
  for (const auto& [name, value] : labels) map.add(name, text(value));
  return map;
}

YamlNode YamlNode::of(const ResourceList& resources) {
  YamlNode map;
  for (const auto& [name, amount] : resources) {
    if (!amount.is_zero()) map.add(name, amount.text());
  }
  return map;
}

YamlNode YamlNode::of(const Distribution& distribution) {
  const auto lognormal = [](const Lognormal& each) {
    return map("lognormal",
               yaml_of_times({{"median", each.median}, {"p95", each.p95}, {"min", each.min}}));
  };
  const auto uniform = [](const Uniform& each) {
    return map("uniform", yaml_of_times({{"min", each.min}, {"max", each.max}}));
  };
  const auto weibull = [](const Weibull& each) {
    YamlNode parameters = yaml_of_times({{"scale", each.scale}});
    parameters.add("shape", fmt::format("{}", each.shape));
    return map("weibull", std::move(parameters));
  };
  const auto empirical = [](const Empirical& each) {
    YamlNode values = list();
    for (const Millis value : each.values) values.items.push_back(yaml_of_time(value));
    return map("empirical", std::move(values));
  };
  return std::visit(Overloaded{[](const FixedDuration& each) { return yaml_of_time(each.value); },
                               [](const Exponential& each) {
                                 return yaml_of_times({{"exponential", each.mean}});
                               },
                               lognormal, uniform, weibull, empirical},
                    distribution);
}

YamlNode YamlNode::rate(double per_hour) {
  return word(per_hour < 1 ? number(per_hour * 24, 3).scalar + "/d"
                           : number(per_hour, 3).scalar + "/h");
}

YamlNode& YamlNode::add(std::string name, YamlNode value) {
  value.key = std::move(name);
  return items.emplace_back(std::move(value));
}

YamlNode& YamlNode::at(std::string_view name) {
  const auto found = std::ranges::find(items, name, &YamlNode::key);
  return found != items.end() ? *found : add(std::string(name), YamlNode());
}

void YamlNode::add_unless_empty(std::string name, YamlNode value) {
  if (!value.items.empty() || !value.scalar.empty()) add(std::move(name), std::move(value));
}

const YamlNode& YamlNode::operator[](std::string_view name) const {
  static const YamlNode absent;
  const auto found = std::ranges::find(items, name, &YamlNode::key);
  return found != items.end() ? *found : absent;
}

void add_sentence(std::string& comment, std::string_view sentence) {
  if (!comment.empty() && !sentence.empty()) comment += ' ';
  comment += sentence;
}

}  // namespace muster
