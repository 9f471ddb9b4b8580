#include "frameworks/argo/parameters.hpp"

#include <algorithm>
#include <boost/algorithm/string/find_iterator.hpp>
#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "base/limits.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"

namespace muster::argo {
namespace {

// An expression that only names a variable, as `=inputs.parameters['a-b']` does, is that variable.
std::string variable_named_by(std::string_view tag) {
  std::string name(trimmed(tag));
  if (!name.starts_with('=')) return name;
  name = std::string(trimmed(std::string_view(name).substr(1)));
  for (const char* opening : {"['", "[\""}) boost::replace_all(name, opening, ".");
  for (const char* closing : {"']", "\"]"}) boost::replace_all(name, closing, "");
  return name;
}

std::string_view value_of_variable(const Variables& variables, const std::string& name) {
  for (const Variables* scope = &variables; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->own.find(name); found != scope->own.end()) return found->second;
  }
  return kUnknown;
}

std::vector<std::string> parts_between(const std::string& text, const char* separator) {
  std::vector<std::string> parts;
  boost::iter_split(parts, text, boost::first_finder(separator));
  return parts;
}

// A word, a number or a quoted text, without its quotes.
std::optional<std::string> literal_in(std::string_view text) {
  text = trimmed(text);
  const bool is_quoted = text.size() >= 2 && (text.front() == '\'' || text.front() == '"') &&
                         text.find(text.front(), 1) == text.size() - 1;
  if (is_quoted) return std::string(text.substr(1, text.size() - 2));
  const bool is_word = !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  });
  return is_word ? std::optional(std::string(text)) : std::nullopt;
}

std::optional<bool> evaluate_comparison(const std::string& text) {
  if (trimmed(text) == "true" || trimmed(text) == "false") return trimmed(text) == "true";
  for (const std::string relation : {"==", "!=", "<=", ">=", "<", ">"}) {
    const std::vector<std::string> sides = parts_between(text, relation.c_str());
    if (sides.size() != 2) continue;
    const auto left = literal_in(sides[0]);
    const auto right = literal_in(sides[1]);
    if (!left || !right) return std::nullopt;
    const auto first = parse_number(trimmed(sides[0]));
    const auto second = parse_number(trimmed(sides[1]));
    const std::partial_ordering order = first && second ? *first <=> *second : *left <=> *right;
    if (std::is_eq(order)) return relation.ends_with('=') && relation != "!=";
    return relation == "!=" || relation.starts_with(std::is_lt(order) ? '<' : '>');
  }
  return std::nullopt;
}

}  // namespace

bool is_unknown(std::string_view text) { return text.find(kUnknown) != std::string_view::npos; }

bool holds_unknown(const Value& value) {
  return is_unknown(value.key) || is_unknown(value.text) ||
         std::ranges::any_of(value.items, holds_unknown);
}

std::string Variables::substitute(std::string_view text) const {
  std::string result;
  while (true) {
    const std::size_t open = text.find("{{");
    const std::size_t close = text.find("}}", open);
    if (close == std::string_view::npos) return result.append(text);
    result.append(text.substr(0, open));
    result.append(
        value_of_variable(*this, variable_named_by(text.substr(open + 2, close - open - 2))));
    // Templates that pass a parameter on twice would double it at every level.
    if (result.size() > limits::kParameterBytes) return std::string(kUnknown);
    text.remove_prefix(close + 2);
  }
}

Value Variables::substituted(Value value) const {
  value.key = substitute(value.key);
  value.text = substitute(value.text);
  for (Value& item : value.items) item = substituted(std::move(item));
  return value;
}

std::string Variables::text_of(const Value& value) const {
  if (!value.is_list() && !value.is_map()) return substitute(value.text);
  return json_text(substituted(value), JsonScalars::kAsQuoted);
}

std::optional<int> Variables::integer(const Value& value, int least) const {
  const Value known = substituted(value);
  if (known.kind == Value::Kind::kNull || is_unknown(known.text)) return std::nullopt;
  return as_integer(known, least);
}

Variables global_variables(const Value& object, const Value& spec, const std::string& name,
                           const std::string& name_space) {
  Variables globals{
      .own = {{"workflow.name", name}, {"workflow.namespace", name_space}, {"workflow.uid", name}}};
  for (const Value* metadata : {&object["metadata"], &spec["workflowMetadata"]}) {
    for (const std::string key : {"labels", "annotations"}) {
      for (const Value& entry : (*metadata)[key].map())
        globals.own["workflow." + key + "." + entry.key] = globals.text_of(entry);
    }
  }
  // The second round is for a parameter that names a later one.
  for (int round = 0; round < 2; ++round) {
    for (const Value& parameter : spec["arguments"]["parameters"].list()) {
      if (const Value* value = parameter.find("value"))
        globals.own["workflow.parameters." + as_text(parameter["name"])] = globals.text_of(*value);
    }
  }
  return globals;
}

Variables input_variables(const Value& called, const Value& arguments, const Variables& caller,
                          const Variables& globals) {
  std::map<std::string, const Value*> given;
  for (const Value& each : arguments["parameters"].list()) given[as_text(each["name"])] = &each;
  Variables inputs{.outer = &globals};
  for (const Value& parameter : called["inputs"]["parameters"].list()) {
    const std::string name = as_text(parameter["name"]);
    const auto argument = given.find(name);
    const bool is_given = argument != given.end();
    const Value& source = is_given ? *argument->second : parameter;
    const Value* value = source.find("value");
    if (value == nullptr && !is_given && source.find("valueFrom") == nullptr)
      value = source.find("default");
    inputs.own["inputs.parameters." + name] =
        value == nullptr ? std::string(kUnknown) : (is_given ? caller : globals).text_of(*value);
  }
  return inputs;
}

std::optional<bool> evaluate_condition(const std::string& condition) {
  if (is_unknown(condition)) return std::nullopt;
  if (trimmed(condition).empty()) return true;
  bool any = false;
  for (const std::string& alternative : parts_between(condition, "||")) {
    bool all = true;
    for (const std::string& comparison : parts_between(alternative, "&&")) {
      const std::optional<bool> holds = evaluate_comparison(comparison);
      if (!holds) return std::nullopt;
      all = all && *holds;
    }
    any = any || all;
  }
  return any;
}

}  // namespace muster::argo
