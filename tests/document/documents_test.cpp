#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/packing.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "tests/support/errors.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::vector<Value> yaml(const std::string& text) { return parse_yaml(text, Origin::of("f")); }

TEST(Yaml, ResolvesAnchorsAndMergeKeysAndSkipsEmptyDocuments) {
  const auto documents =
      yaml("---\n# nothing\n---\na: &a {x: 1, y: 2}\nb: {<<: [*a, {x: 9, z: 4}], y: 3}\n");
  ASSERT_EQ(documents.size(), 1);
  const Value& merged = documents[0]["b"];
  EXPECT_EQ(merged["x"].text + merged["y"].text + merged["z"].text, "134");
  EXPECT_EQ(merged.origin.text(), "f:5");
}

TEST(Yaml, RefusesWhatItsLibraryWouldMisreadOrHangOn) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    bomb += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [";
    for (int copy = 0; copy < 9; ++copy) bomb += "*a" + std::to_string(level - 1) + ", ";
    bomb += "]\n";
  }
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"a: 1\nb: 2\na: 3\n", "f:3: the key \"a\" is already on line 1"},
           {"a: 1\nb: \"open\nc: 3\n", "f:2: a quotation mark"},
           {",\n", "f:1: this is not YAML"},
           {"a: &a [*a]\n", "f:1: this alias is inside its own anchor"},
           {"a: {{ .Values.x }}\n", "f:1: a key is missing"},
           {"a: [1,\nb: 2\n", "f:2: this is not YAML"},
           {std::string(500, '[') + std::string(500, ']'), "f:1: nesting"},
           {bomb, "f:7: aliases expand"}}) {
    EXPECT_THAT(error_of([&, &input = text] { return yaml(input); }), StartsWith(message));
  }
}

TEST(Yaml, ReadsEveryLineEndAndTheMarksOfJoinedFiles) {
  for (const std::string text : {"a: 1\r---\rb: 2\r", "a: 1\r\r\n---\r\r\nb: 2",
                                 "a: 1\n\uFEFF---\nb: 2\n", "a: 1\n---\n\uFEFFb: 2\n"}) {
    const auto documents = yaml(text);
    ASSERT_EQ(documents.size(), 2);
    EXPECT_EQ(documents[0]["a"].text + documents[1]["b"].text, "12");
    EXPECT_EQ(documents[1]["b"].origin.line, 3);
  }
}

TEST(Yaml, NamesTheSlipsOfTypingAndPasting) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"a:\n\u00A0\u00A0b: 1\n", "f:2: there is a no-break"},
           {"a: 1\nb:\u00A02\nc: 3\n", "f:2: there is a no-break"},
           {"a: 1\nb:2\nc: 3\n", "f:2: there is no space after the colon"},
           {"a: {zone:b}", "f:1: \"zone:...\" has no space after its colon"},
           {"a: {cpu: 7,5}", "f:1: the comma before \"5\" cuts a number in two"},
           {"```yaml\na: 1\n```\n", "f:1: this is a Markdown fence"},
           {"a: 1\n<<<<<<< HEAD\nb: 2\n", "f:2: this is the mark of a merge conflict"},
           {"a:\n  b: 1\n\tc: 2\n", "f:3: this line is indented with a tab"},
           {std::string("a: 1\nb: \0n", 10), "f:2: this is binary data"}}) {
    EXPECT_THAT(error_of([&, &input = text] { return yaml(input); }), StartsWith(message));
  }
  EXPECT_EQ(yaml("a: {'b:c', d}\n\"e\u00A0\": 1").at(0)["a"].items.size(), 2);
  EXPECT_THAT(error_of([] { return as_labels(yaml("zone: \u201Ca\u201D").at(0)); }),
              HasSubstr("curly"));
}

TEST(Json, KeepsLinesAndTheSpellingOfNumbers) {
  const auto documents = parse_json("{\"a\":\n [1.50\n, true]}\n{\"b\": 2}\n", Origin::of("f"));
  ASSERT_EQ(documents.size(), 2);
  EXPECT_EQ(documents[0]["a"].items.at(0).text, "1.50");
  EXPECT_EQ(documents[0]["a"].items.at(0).origin.line, 2);
  EXPECT_EQ(documents[1]["b"].origin.line, 4);
  EXPECT_THAT(error_of([] { return parse_json("{\"a\": 1,\n}", Origin::of("f")); }),
              StartsWith("f:2: this is not JSON"));
}

TEST(Packing, KeepsNamesInSightAndTheRestWithItsLines) {
  Value pod =
      yaml("kind: Pod\nx: &x {n: '1.10'}\nmetadata: {name: p, uid: u}\nspec:\n  a: [*x, ~, " +
           std::string(300, 'z') + "]")
          .at(0);
  pack(pod);
  EXPECT_EQ(pod["kind"].text + pod["metadata"]["name"].text, "Podp");
  EXPECT_EQ(pod.find("spec"), nullptr);

  const Value whole = unpacked(pod);
  EXPECT_EQ(whole["kind"].text + whole["metadata"]["uid"].text, "Podu");
  const Value& list = whole["spec"]["a"];
  EXPECT_EQ(list.origin.text(), "f:5");
  ASSERT_EQ(list.items.size(), 3);
  EXPECT_EQ(list.items[0]["n"].origin.line, 2);
  EXPECT_TRUE(list.items[0]["n"].quoted);
  EXPECT_EQ(list.items[1].kind, Value::Kind::kNull);
  EXPECT_EQ(list.items[2].text, std::string(300, 'z'));
}

}  // namespace
}  // namespace muster::test
