#include "frameworks/argo/loops.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <limits>

#include "base/limits.hpp"
#include "document/json.hpp"

namespace muster::argo {

std::optional<Loop> Loop::of(const Value& step, const Variables& variables) {
  Loop loop(variables);
  if (!step["withItems"].list().empty()) {
    loop.read_list(variables.substituted(step["withItems"]));
  } else if (const Value* parameter = step.find("withParam")) {
    const std::string text = variables.text_of(*parameter);
    try {
      std::vector<Value> documents = parse_json(text, parameter->origin);
      if (documents.size() == 1 && documents.front().is_list())
        loop.read_list(std::move(documents.front()));
    } catch (const InputError&) {
      // The parser's message could repeat a parameter's value.
      if (!is_unknown(text))
        throw InputError(parameter->origin, "withParam is no JSON", "give it a list in JSON");
    }
  } else if (const Value* sequence = step.find("withSequence")) {
    loop.read_sequence(*sequence);
  } else {
    return std::nullopt;
  }
  return loop;
}

void Loop::read_list(Value list) {
  if (list.items.size() > limits::kPodsPerJob)
    list.refuse("with too many items", fmt::format("use at most {}", limits::kPodsPerJob));
  is_known_ = true;
  size_ = static_cast<int>(list.items.size());
  items_ = std::move(list);
}

void Loop::read_sequence(const Value& sequence) {
  if (holds_unknown(variables_->substituted(sequence.only({"start", "end", "count"})))) return;
  constexpr int kLeast = std::numeric_limits<int>::min();
  start_ = variables_->integer(sequence["start"], kLeast).value_or(0);
  std::int64_t size = 0;
  if (const auto end = variables_->integer(sequence["end"], kLeast)) {
    size = std::abs(*end - start_) + 1;
    stride_ = *end < start_ ? -1 : 1;
  } else {
    size = variables_->integer(sequence.require("count"), 0).value_or(0);
  }
  if (size > limits::kPodsPerJob)
    sequence.refuse("with too many items", fmt::format("use at most {}", limits::kPodsPerJob));
  is_known_ = true;
  size_ = static_cast<int>(size);
  format_ = sequence.find("format") != nullptr ? variables_->text_of(sequence["format"]) : "%d";
}

Variables Loop::variables_at(int index) const {
  Variables variables{.outer = variables_};
  if (!is_known_) return variables;
  if (!items_.is_list()) {
    const std::string item = boost::replace_first_copy(
        format_, "%d", std::to_string(start_ + std::int64_t{stride_} * index));
    // Go's other verbs are not followed.
    if (item.find('%') == std::string::npos) variables.own["item"] = item;
    return variables;
  }
  const Value& item = items_.items[static_cast<std::size_t>(index)];
  variables.own["item"] = variables_->text_of(item);
  if (!item.is_map()) return variables;
  for (const Value& entry : item.items)
    variables.own["item." + entry.key] = variables_->text_of(entry);
  return variables;
}

}  // namespace muster::argo
