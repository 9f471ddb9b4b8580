#include "report/text/yaml_node_text.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "report/text/escaping.hpp"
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
  // YAML reads the escapes of both.
  return for_terminal(for_json(text));
}

bool has_comment(const YamlNode& draft) { return !draft.remark.empty() || !draft.guess.empty(); }

// Its line may be broken at any space.
bool is_list_of_words(const YamlNode& draft) {
  return draft.kind == YamlNode::Kind::kList &&
         std::ranges::all_of(draft.items,
                             [](const YamlNode& item) { return is_bare_word(item.scalar); });
}

std::string flow_of(const YamlNode& draft) {
  if (draft.is_scalar()) return yaml_scalar(draft.scalar, draft.kind == YamlNode::Kind::kText);
  const bool map = draft.kind == YamlNode::Kind::kMap;
  std::vector<std::string> parts;
  parts.reserve(draft.items.size());
  for (const YamlNode& item : draft.items)
    parts.push_back((map ? yaml_scalar(item.key, true) + ": " : "") + flow_of(item));
  return (map ? "{" : "[") + joined(parts, ", ") + (map ? "}" : "]");
}

// Lines that each begin with `margin`.
std::string wrapped_at(const std::string& margin, std::string_view text) {
  std::string lines;
  std::string line = margin;
  for (const std::string_view word : words(text)) {
    if (line.size() > margin.size() && line.size() + 1 + word.size() > kYamlWidth)
      lines += std::exchange(line, margin) + "\n";
    line += (line.size() > margin.size() ? " " : "") + std::string(word);
  }
  return line.size() > margin.size() ? lines + line + "\n" : lines;
}

std::string comments_of(const YamlNode& draft, const std::string& margin) {
  std::string text;
  for (const std::string_view paragraph : split(draft.remark, '\n'))
    text += wrapped_at(margin + "# ", for_terminal(paragraph));
  if (!draft.guess.empty())
    text += wrapped_at(margin + "# ", "GUESS: " + for_terminal(draft.guess));
  return text;
}

bool needs_a_block(const YamlNode& draft) {
  return std::ranges::any_of(draft.items, [](const YamlNode& item) {
    return has_comment(item) || !item.anchor.empty() || needs_a_block(item);
  });
}

// `anchors` are those that have been written.
std::string block_of(const YamlNode& draft, const std::string& margin,
                     std::set<std::string>& anchors) {
  const bool map = draft.kind == YamlNode::Kind::kMap;
  const std::string inner = margin + "  ";
  std::string text;
  for (const YamlNode& item : draft.items) {
    if (margin.empty() && !text.empty() && !item.remark.empty()) text += "\n";
    std::string head = margin + (map ? yaml_scalar(item.key, true) + ":" : "-");
    const std::string flow = flow_of(item);
    // A document of one entry would otherwise be one line.
    const bool flows = !needs_a_block(item) && (!margin.empty() || draft.items.size() > 1);
    const bool is_alias = !item.anchor.empty() && !anchors.insert(item.anchor).second;
    if (!item.anchor.empty()) head += (is_alias ? " *" : " &") + item.anchor;
    text += comments_of(item, margin);
    if (is_alias) {
      text += head + "\n";
    } else if (item.items.empty() || (flows && head.size() + flow.size() < kYamlWidth)) {
      text += head + " " + flow + "\n";
    } else if (flows && is_list_of_words(item)) {
      text += head + "\n" + wrapped_at(inner, flow);
    } else if (map || has_comment(item.items.front())) {
      text += head + "\n" + block_of(item, inner, anchors);
    } else {
      text += head + " " + block_of(item, inner, anchors).substr(inner.size());
    }
  }
  return text;
}

void list_guesses(const YamlNode& draft, const std::string& path,
                  std::vector<std::string>& guesses) {
  if (!draft.guess.empty()) guesses.push_back((path.empty() ? "" : path + ": ") + draft.guess);
  for (const YamlNode& item : draft.items) {
    const std::string& step = draft.kind == YamlNode::Kind::kMap ? item.key : item["name"].scalar;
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

Json to_json_value(const YamlNode& draft) {
  if (draft.is_scalar()) {
    const Json typed = Json::parse(draft.scalar, nullptr, /*allow_exceptions=*/false);
    const bool is_typed = typed.is_number() || typed.is_boolean();
    return is_typed && draft.kind == YamlNode::Kind::kWord ? typed : Json(draft.scalar);
  }
  Json json = draft.kind == YamlNode::Kind::kMap ? Json::object() : Json::array();
  for (const YamlNode& item : draft.items) {
    if (json.is_object()) {
      json[item.key] = to_json_value(item);
    } else {
      json.push_back(to_json_value(item));
    }
  }
  return json;
}

std::string yaml_text(const YamlNode& draft) {
  std::set<std::string> anchors;
  return comments_of(draft, "") + block_of(draft, "", anchors);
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
