#include "document/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "document/yaml_typos.hpp"

namespace muster {
namespace {

struct Extent {
  // Values, with long texts counted as several.
  std::int64_t size = 1;
  int depth = 1;
};

Extent extent_of(const Value& value) {
  Extent extent{.size = 1 + std::ssize(value.text) / 128 + std::ssize(value.key) / 128};
  for (const Value& item : value.items) {
    const Extent inner = extent_of(item);
    extent.size += inner.size;
    extent.depth = std::max(extent.depth, inner.depth + 1);
  }
  return extent;
}

class YamlHandler final : public YAML::EventHandler {
 public:
  explicit YamlHandler(TreeBuilder& builder) : builder_(&builder) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp finds an endless run of empty documents at a stray comma.
    if (mark.pos == std::exchange(last_start_, mark.pos)) {
      throw InputError(at(mark), "this is not YAML", "look for a stray comma");
    }
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!open_.empty() && open_.back().in_braces) check_plain_key(plain_key_, true, at(mark));
    add({.origin = at(mark)}, anchor);
  }

  // yaml-cpp gives a scalar in quotes the tag "!".
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (builder_->expects_key()) {
      plain_key_ = quoted ? "" : text;
      check_plain_key(plain_key_, false, at(mark));
    }
    add({.kind = Value::Kind::kScalar, .quoted = quoted, .origin = at(mark), .text = text}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(at(mark), "this alias is inside its own anchor", "remove the cycle");
    }
    pay_for_copy(found->second, at(mark));
    builder_->add(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Value::Kind::kList, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Value::Kind::kMap, mark, anchor);
    open_.back().in_braces = style == YAML::EmitterStyle::Flow;
    plain_key_.clear();
  }
  void OnMapEnd() override { close(); }

  [[nodiscard]] int last_line() const { return last_line_; }

 private:
  struct Collection {
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool in_braces = false;
  };

  Origin at(const YAML::Mark& mark) { return builder_->file().at_line(last_line_ = mark.line + 1); }

  void open(Value::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    builder_->open(kind, at(mark).line);
    open_.push_back({.anchor = anchor});
  }

  void close() {
    builder_->close([&](const Value& value) { remember(value, open_.back().anchor); });
    open_.pop_back();
  }

  void add(Value value, YAML::anchor_t anchor) {
    remember(value, anchor);
    builder_->add(std::move(value));
  }

  void remember(const Value& value, YAML::anchor_t anchor) {
    if (anchor == YAML::NullAnchor) return;
    pay_for_copy(value, value.origin);
    anchors_[anchor] = value;
  }

  void pay_for_copy(const Value& value, const Origin& origin) {
    const Extent extent = extent_of(value);
    copied_ += extent.size;
    if (copied_ <= limits::kAliasExpansion && extent.depth <= limits::kNesting) return;
    throw InputError(origin,
                     fmt::format("aliases expand past {} values or {} levels",
                                 limits::kAliasExpansion, limits::kNesting),
                     "use fewer aliases of aliases");
  }

  TreeBuilder* builder_;
  std::map<YAML::anchor_t, Value> anchors_;
  std::vector<Collection> open_;
  // The latest key, unless it was in quotes.
  std::string plain_key_;
  std::int64_t copied_ = 0;
  int last_start_ = -1;
  int last_line_ = 1;
};

}  // namespace

std::vector<Value> parse_yaml(std::string bytes, const Origin& file, const ItemFilter& filter) {
  bytes = tidied_yaml(std::move(bytes), file);
  const auto lines =
      static_cast<int>(std::ranges::count(bytes, '\n')) + (bytes.ends_with('\n') ? 0 : 1);
  // An unclosed quote would swallow the rest in silence, but cannot swallow a document marker.
  bytes += bytes.ends_with('\n') ? "---\n" : "\n---\n";
  std::istringstream stream(std::move(bytes));
  TreeBuilder builder(file, filter);
  YamlHandler handler(builder);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(handler)) {
    }
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
      throw InputError(file.at_line(handler.last_line()),
                       "a quotation mark from here on is never closed", "close it");
    }
    const Origin place = file.at_line(std::clamp(error.mark.line + 1, 1, lines));
    refuse_known_typo(stream.view(), place);
    // After a colon yaml-cpp quotes the input, such as a password that begins with *.
    throw InputError(place, "this is not YAML: " + error.msg.substr(0, error.msg.find(": ")),
                     "check the brackets, quotes and indentation");
  }
  return builder.take();
}

// A block of text begins on the line after its key. Leading blank lines make its line numbers match
// those of the outer file.
std::vector<Value> parse_embedded_yaml(const Value& text) {
  return parse_yaml(std::string(text.origin.line, '\n') + as_text(text), text.origin);
}

}  // namespace muster
