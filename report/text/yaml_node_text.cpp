#include "report/text/yaml_node_text.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/word_wrap.hpp"
#include "report/text/yaml_node_json.hpp"

namespace muster {
namespace {

constexpr std::size_t kYamlWidth = 100;

bool is_bare_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !text.empty() && (is_plain(text.front()) || parse_integer(text)) &&
         lower_case(text) != "null" && std::ranges::all_of(text, [&](char c) {
           return is_plain(c) || std::string_view("-_./%").find(c) != std::string_view::npos;
         });
}

// YAML 1.1, which Kubernetes' tools read, has more booleans than two.
bool looks_typed(const std::string& text) {
  static const std::set<std::string> booleans = {"y",  "n",   "yes",  "no",
                                                 "on", "off", "true", "false"};
  return booleans.contains(lower_case(text)) || parse_number(text).has_value();
}

std::string yaml_scalar(const std::string& text, bool stays_text) {
  if (is_bare_word(text) && !(stays_text && looks_typed(text))) return text;
  // YAML's double-quoted strings accept both the JSON and the terminal escapes.
  return for_terminal(for_json(text));
}

bool has_comment(const YamlNode& node) { return !node.remark.empty() || !node.guess.empty(); }

// Such a list, in flow style, may be broken at any space.
bool is_list_of_words(const YamlNode& node) {
  return node.kind == YamlNode::Kind::kList &&
         std::ranges::all_of(node.items,
                             [](const YamlNode& item) { return is_bare_word(item.scalar); });
}

std::string flow_of(const YamlNode& node) {
  if (node.is_scalar()) return yaml_scalar(node.scalar, node.kind == YamlNode::Kind::kText);
  const bool map = node.kind == YamlNode::Kind::kMap;
  std::vector<std::string> parts;
  parts.reserve(node.items.size());
  for (const YamlNode& item : node.items)
    parts.push_back((map ? yaml_scalar(item.key, true) + ": " : "") + flow_of(item));
  return (map ? "{" : "[") + joined(parts, ", ") + (map ? "}" : "]");
}

// Runs of white space become one space, and a text without words gives no line.
std::string yaml_lines(const std::string& margin, std::string_view text) {
  const std::vector<std::string_view> all = words(text);
  if (all.empty()) return "";
  return wrap_words(joined({all.begin(), all.end()}, " "), kYamlWidth, margin,
                    LongWord::kGetsOwnLine);
}

std::string comments_of(const YamlNode& node, const std::string& margin) {
  std::string text;
  for (const std::string_view paragraph : split(node.remark, '\n'))
    text += yaml_lines(margin + "# ", for_terminal(paragraph));
  if (!node.guess.empty()) text += yaml_lines(margin + "# ", "GUESS: " + for_terminal(node.guess));
  return text;
}

bool needs_a_block(const YamlNode& node) {
  return std::ranges::any_of(node.items, [](const YamlNode& item) {
    return has_comment(item) || !item.anchor.empty() || needs_a_block(item);
  });
}

// `anchors` holds the anchors that have already been written.
std::string block_of(const YamlNode& node, const std::string& margin,
                     std::set<std::string>& anchors) {
  const bool map = node.kind == YamlNode::Kind::kMap;
  const std::string inner = margin + "  ";
  std::string text;
  for (const YamlNode& item : node.items) {
    if (margin.empty() && !text.empty() && !item.remark.empty()) text += "\n";
    std::string head = margin + (map ? yaml_scalar(item.key, true) + ":" : "-");
    const std::string flow = flow_of(item);
    // A document of one entry would otherwise be one line.
    const bool flows = !needs_a_block(item) && (!margin.empty() || node.items.size() > 1);
    const bool is_alias = !item.anchor.empty() && !anchors.insert(item.anchor).second;
    if (!item.anchor.empty()) head += (is_alias ? " *" : " &") + item.anchor;
    text += comments_of(item, margin);
    if (is_alias) {
      text += head + "\n";
    } else if (item.items.empty() || (flows && head.size() + flow.size() < kYamlWidth)) {
      text += head + " " + flow + "\n";
    } else if (flows && is_list_of_words(item)) {
      text += head + "\n" + yaml_lines(inner, flow);
    } else if (map || has_comment(item.items.front())) {
      text += head + "\n" + block_of(item, inner, anchors);
    } else {
      text += head + " " + block_of(item, inner, anchors).substr(inner.size());
    }
  }
  return text;
}

void list_guesses(const YamlNode& node, const std::string& path,
                  std::vector<std::string>& guesses) {
  if (!node.guess.empty()) guesses.push_back((path.empty() ? "" : path + ": ") + node.guess);
  for (const YamlNode& item : node.items) {
    const std::string& step = node.kind == YamlNode::Kind::kMap ? item.key : item["name"].scalar;
    list_guesses(item, path + (path.empty() || step.empty() ? "" : ".") + step, guesses);
  }
}

// "nodePools.gpu.spot: why", for each guess.
std::vector<std::string> guesses_in(std::span<const YamlNode> documents) {
  std::vector<std::string> guesses;
  for (const YamlNode& document : documents) {
    const std::string& name = document["metadata"]["name"].scalar;
    list_guesses(document, name.empty() ? "" : "objects." + document["kind"].scalar + "." + name,
                 guesses);
  }
  return guesses;
}

}  // namespace

Json to_json_value(const YamlNode& node) {
  if (node.is_scalar()) {
    const Json typed = Json::parse(node.scalar, nullptr, /*allow_exceptions=*/false);
    const bool is_typed = typed.is_number() || typed.is_boolean();
    return is_typed && node.kind == YamlNode::Kind::kWord ? typed : Json(node.scalar);
  }
  Json json = node.kind == YamlNode::Kind::kMap ? Json::object() : Json::array();
  for (const YamlNode& item : node.items) {
    if (json.is_object()) {
      json[item.key] = to_json_value(item);
    } else {
      json.push_back(to_json_value(item));
    }
  }
  return json;
}

std::string yaml_text(const YamlNode& node) {
  std::set<std::string> anchors;
  return comments_of(node, "") + block_of(node, "", anchors);
}

std::string documents_yaml(std::span<const YamlNode> documents) {
  std::vector<std::string> texts;
  for (const YamlNode& document : documents) texts.push_back(yaml_text(document));
  return joined(texts, "---\n");
}

std::string documents_json(std::span<const YamlNode> documents) {
  Json result = result_of_kind("List");
  result["guesses"] = guesses_in(documents);
  for (const YamlNode& document : documents) result["items"].push_back(to_json_value(document));
  return dump(result) + "\n";
}

}  // namespace muster
