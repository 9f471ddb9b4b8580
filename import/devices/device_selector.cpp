#include "import/devices/device_selector.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <stdexcept>
#include <vector>

#include "base/text.hpp"
#include "import/devices/cel_value.hpp"

namespace muster::cel {
namespace {

// The values of the variables, from `device` inwards.
using Scope = std::vector<Value>;
using Expression = std::function<Value(Scope&)>;

struct Unsupported : std::runtime_error {
  Unsupported() : std::runtime_error("unsupported CEL") {}
};

// These bound the stack and the time that a selector can take.
constexpr int kMostTerms = 400;
constexpr int kMostLoops = 2;
constexpr int kMostRepetitions = 4;
constexpr std::size_t kLongestMatch = 256;

// From the loosest to the tightest. An operator comes before those that begin it.
constexpr auto kOperators =
    std::to_array<std::string_view>({"||", "&&", "== != <= >= < > in", "+ -", "* / %"});

Expression constant(Value value) {
  return [value = std::move(value)](Scope&) { return value; };
}

bool is_exactly(const Value& value, bool truth) {
  return value.as<bool>() != nullptr && *value.as<bool>() == truth;
}

// `||` if `decisive` is true, and else `&&`. Either side can decide, even if the other fails.
Value either(const Value& left, const Value& right, bool decisive) {
  if (is_exactly(left, decisive) || is_exactly(right, decisive)) return {decisive};
  return is_exactly(left, !decisive) && is_exactly(right, !decisive) ? left : Value();
}

List values_of(const std::vector<Expression>& expressions, Scope& scope) {
  List values;
  values.reserve(expressions.size());
  for (const Expression& each : expressions) values.push_back(each(scope));
  return values;
}

Expression call_of(std::string_view name, std::vector<Expression> arguments) {
  if (name == "||" || name == "&&") {
    return [arguments = std::move(arguments), decisive = name == "||"](Scope& scope) {
      return either(arguments[0](scope), arguments[1](scope), decisive);
    };
  }
  if (!is_function(name, arguments.size())) throw Unsupported();
  return [name = std::string(name), arguments = std::move(arguments)](Scope& scope) {
    return cel::apply(name, values_of(arguments, scope));
  };
}

Value value_with(Value variable, const Expression& body, Scope& scope) {
  scope.push_back(std::move(variable));
  Value result = body(scope);
  scope.pop_back();
  return result;
}

// CEL's patterns are RE2's. This takes those that mean the same to std::regex, and on which its
// backtracking stays quick.
std::regex pattern_of(std::string text) {
  auto flags = std::regex::ECMAScript;
  if (text.starts_with("(?i)")) {
    text.erase(0, 4);
    flags |= std::regex::icase;
  }
  static const std::regex foreign(R"(\(\?[^:]|\)[*+{]|\\[^dDwWsSb\W])");
  const auto repeats = std::ranges::count_if(text, [](char each) {
    return std::string_view("*+?{").find(each) != std::string_view::npos;
  });
  if (text.size() > kLongestMatch || repeats > kMostRepetitions || std::regex_search(text, foreign))
    throw Unsupported();
  try {
    return std::regex(text, flags);
  } catch (const std::regex_error&) {
    throw Unsupported();
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Expression whole() {
    Expression all = conditional();
    skip_space();
    if (!rest_.empty()) throw Unsupported();
    return all;
  }

 private:
  static bool is_in_word(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  }

  void skip_space() {
    while ((rest_ = trimmed(rest_)).starts_with("//"))
      rest_.remove_prefix(std::min(rest_.size(), rest_.find('\n')));
  }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token) || (is_in_word(token.back()) && rest_.size() > token.size() &&
                                      is_in_word(rest_[token.size()])))
      return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw Unsupported();
  }

  void count_term() {
    if (++terms_ > kMostTerms) throw Unsupported();
  }

  std::string word() {
    skip_space();
    std::string found(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
    if (found.empty()) throw Unsupported();
    rest_.remove_prefix(found.size());
    return found;
  }

  // Nothing unless a string comes next.
  std::optional<std::string> quoted() {
    char quote = 0;
    bool is_raw = false;
    for (const std::string_view opening : {"r'", "r\"", "'", "\""}) {
      if (!take(opening)) continue;
      quote = opening.back();
      is_raw = opening.size() > 1;
      break;
    }
    if (quote == 0) return std::nullopt;
    std::string text;
    while (!rest_.starts_with(quote)) {
      const bool is_escape = !is_raw && rest_.starts_with('\\');
      rest_.remove_prefix(is_escape ? 1 : 0);
      if (rest_.empty() || (is_escape && rest_.find_first_of("\\'\"") != 0)) throw Unsupported();
      text += rest_.front();
      rest_.remove_prefix(1);
    }
    rest_.remove_prefix(1);
    return text;
  }

  std::vector<Expression> list_until(std::string_view end) {
    std::vector<Expression> items;
    while (!take(end)) {
      if (!items.empty()) expect(",");
      items.push_back(conditional());
    }
    return items;
  }

  Expression conditional() {
    count_term();
    Expression condition = binary(0);
    if (!take("?")) return condition;
    Expression then = binary(0);
    expect(":");
    return [condition = std::move(condition), then = std::move(then),
            otherwise = conditional()](Scope& scope) {
      const Value truth = condition(scope);
      if (truth.as<bool>() == nullptr) return Value();
      return is_exactly(truth, true) ? then(scope) : otherwise(scope);
    };
  }

  Expression binary(std::size_t level) {
    if (level == kOperators.size()) return unary();
    Expression left = binary(level + 1);
    const std::vector<std::string_view> operators = words(kOperators.at(level));
    while (true) {
      const auto found = std::ranges::find_if(operators, [&](auto each) { return take(each); });
      if (found == operators.end()) return left;
      left = call_of(*found, {std::move(left), binary(level + 1)});
    }
  }

  Expression unary() {
    count_term();
    if (take("!")) return call_of("!", {unary()});
    if (take("-")) return call_of("-", {constant({std::int64_t{0}}), unary()});
    return selections(primary());
  }

  // The entries and methods that follow a value. Inside has(), the last entry may be absent.
  Expression selections(Expression owner, bool is_tested = false) {
    bool is_optional = false;
    while (true) {
      Expression key;
      if (take("[")) {
        is_optional |= take("?");
        key = conditional();
        expect("]");
      } else if (take(".")) {
        count_term();
        is_optional |= take("?");
        const std::string name = word();
        if (take("(")) {
          owner = method(name, std::move(owner));
          is_optional = false;
          continue;
        }
        key = constant({name});
        skip_space();
        is_optional |= is_tested && rest_.starts_with(')');
      } else {
        return owner;
      }
      owner = [owner = std::move(owner), key = std::move(key), is_optional](Scope& scope) {
        const Value entry = entry_of(owner(scope), key(scope));
        return entry.as<Absent>() != nullptr && !is_optional ? Value() : entry;
      };
    }
  }

  Expression method(const std::string& name, Expression owner) {
    if (name == "exists" || name == "all") return quantifier(std::move(owner), name == "exists");
    if (name != "matches") {
      std::vector<Expression> arguments = list_until(")");
      arguments.insert(arguments.begin(), std::move(owner));
      return call_of(name, std::move(arguments));
    }
    const std::optional<std::string> pattern = quoted();
    if (!pattern || !take(")")) throw Unsupported();
    return [owner = std::move(owner), pattern = pattern_of(*pattern)](Scope& scope) {
      const Value subject = owner(scope);
      const auto* text = subject.as<std::string>();
      if (text == nullptr || text->size() > kLongestMatch) return Value();
      return Value{std::regex_search(*text, pattern)};
    };
  }

  // The last argument of a macro, in which `variable` has a value.
  Expression body_with(std::string variable) {
    expect(",");
    variables_.push_back(std::move(variable));
    Expression body = conditional();
    variables_.pop_back();
    expect(")");
    return body;
  }

  Expression quantifier(Expression owner, bool decisive) {
    if (++loops_ > kMostLoops) throw Unsupported();
    Expression body = body_with(word());
    --loops_;
    return [owner = std::move(owner), body = std::move(body), decisive](Scope& scope) {
      const Value items = owner(scope);
      if (items.as<List>() == nullptr) return Value();
      Value result{!decisive};
      for (const Value& item : *items.as<List>())
        result = either(result, value_with(item, body, scope), decisive);
      return result;
    };
  }

  // What follows `cel`.
  Expression binding() {
    for (const char* token : {".", "bind", "("}) expect(token);
    std::string variable = word();
    expect(",");
    Expression value = conditional();
    return [value = std::move(value), body = body_with(std::move(variable))](Scope& scope) {
      return value_with(value(scope), body, scope);
    };
  }

  Expression primary() {
    if (auto text = quoted()) return constant({std::move(*text)});
    if (take("[")) {
      return [items = list_until("]")](Scope& scope) { return Value{values_of(items, scope)}; };
    }
    if (take("(")) {
      Expression inner = conditional();
      expect(")");
      return inner;
    }
    const std::string name = word();
    const auto number = parse_integer(name);
    if (number && !rest_.starts_with('.')) return constant({*number});
    if (name == "true" || name == "false") return constant({name == "true"});
    if (name == "cel") return binding();
    if (name == "has") {
      expect("(");
      Expression entry = selections(primary(), /*is_tested=*/true);
      expect(")");
      return call_of("hasValue", {std::move(entry)});
    }
    if (take("(")) return call_of(name, list_until(")"));
    const auto found = std::find(variables_.rbegin(), variables_.rend(), name);
    if (found == variables_.rend()) throw Unsupported();
    return [index = variables_.rend() - found - 1](Scope& scope) { return scope[index]; };
  }

  std::string_view rest_;
  std::vector<std::string> variables_ = {"device"};
  int terms_ = 0;
  int loops_ = 0;
};

}  // namespace
}  // namespace muster::cel

namespace muster {

std::optional<DeviceSelector> parse_device_selector(std::string_view expression) {
  try {
    return [whole = cel::Parser(expression).whole()](const DeviceGroup& device) {
      cel::Scope scope = {{cel::DevicePart{&device}}};
      const cel::Value result = whole(scope);
      return result.as<bool>() != nullptr ? std::optional(*result.as<bool>()) : std::nullopt;
    };
  } catch (const cel::Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace muster
