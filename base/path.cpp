#include "base/path.hpp"

#include <optional>

#include "base/disclosure.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// Takes what follows a "[", with its "]".
std::optional<PathStep> take_bracketed(std::string_view& text) {
  const bool quoted = text.starts_with('"') || text.starts_with('\'');
  const std::size_t end = quoted ? text.find(std::string{text.front(), ']'}, 1) : text.find(']');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = quoted ? text.substr(1, end - 1) : text.substr(0, end);
  text.remove_prefix(end + (quoted ? 2 : 1));
  if (inside.empty()) return std::nullopt;
  if (!quoted && inside == "*") return PathStep{.kind = PathStep::Kind::kEvery};
  if (const auto index = parse_integer(inside); !quoted && index) {
    if (*index < 0) return std::nullopt;
    return PathStep{.kind = PathStep::Kind::kIndex, .index = static_cast<std::size_t>(*index)};
  }
  // A shell strips the quotes from conf["a.b"], and what is left is still unambiguous.
  return PathStep{.name = std::string(inside)};
}

std::optional<PathStep> take_step(std::string_view& text, bool first) {
  if (text.starts_with('[')) return take_bracketed(text = text.substr(1));
  if (!first && !text.starts_with('.')) return std::nullopt;
  if (!first) text.remove_prefix(1);
  const std::string_view name = text.substr(0, text.find_first_of(".["));
  text.remove_prefix(name.size());
  if (name.empty()) return std::nullopt;
  if (name == "*") return PathStep{.kind = PathStep::Kind::kEvery};
  return PathStep{.name = std::string(name)};
}

}  // namespace

Path parse_path(std::string_view text, const Origin& origin) {
  Path path;
  std::string_view rest = trimmed(text);
  do {
    const auto step = take_step(rest, path.empty());
    if (!step) {
      throw InputError(origin, in_quotes(name_part(text)) + " is not a path",
                       R"(write it like nodePools.spot.count, overlays[0] or conf["a.b"])");
    }
    path.push_back(*step);
  } while (!rest.empty());
  return path;
}

std::string format_path(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (name.find_first_of(".[*") != std::string::npos) {
      text += "[\"" + name + "\"]";
    } else {
      text += (text.empty() ? "" : ".") + name;
    }
  }
  return text;
}

}  // namespace muster
