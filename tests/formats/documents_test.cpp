#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include "formats/decoding.hpp"
#include "formats/files.hpp"
#include "formats/folding.hpp"
#include "formats/inputs.hpp"
#include "formats/json.hpp"
#include "formats/scalars.hpp"
#include "formats/yaml.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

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

TEST(Yaml, ReadsWhatWindowsSaves) {
  EXPECT_EQ(yaml("\xEF\xBB\xBF"
                 "a: 1\r\nb: 2\r\n")
                .at(0)["a"]
                .text,
            "1");
  EXPECT_EQ(yaml(std::string("\xFF\xFE"
                             "a\0:\0 \0"
                             "7\0\r\0\n\0",
                             14))
                .at(0)["a"]
                .text,
            "7");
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
           {"a: {zone:b}", "f:1: \"zone:b\" has no space after its colon"},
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

std::string node_named(const std::string& name) {
  return R"({"metadata": {"name": ")" + name + R"("}, "status": {"capacity": {"cpu": "4"}}})";
}

TEST(Inputs, ComeFromFoldersListsAndIncludesAndCountOnce) {
  TempFolder folder;
  folder.write("in/s.yaml",
               "apiVersion: muster/v1\nkind: Scenario\ninclude: [nodes.json, ../more.yml]\n");
  folder.write("in/nodes.json", R"({"items": [)" + node_named("a") + "," + node_named("b") +
                                    R"(], "kind": "NodeList"})");
  folder.write("in/notes.txt", "not YAML: [");
  folder.write("more.yml", "kind: List\nitems: [{kind: Service}, {kind: Service}, {kind: node}]");

  const Scenario scenario = Inputs::read({folder.path("in")}).scenario();

  EXPECT_EQ(scenario.name, "s");
  ASSERT_EQ(scenario.pools.size(), 2);
  EXPECT_EQ(describe(scenario.pools[1].allocatable), "cpu 4, pods 110");
  EXPECT_EQ(scenario.skipped.at("Service"), 2);
  EXPECT_THAT(scenario.notes.warnings(), testing::ElementsAre(HasSubstr("did you mean Node?")));
}

TEST(Inputs, WarnOfAFileWithNoBytes) {
  TempFolder folder;
  const Inputs inputs =
      Inputs::read({folder.write("pods.json", ""), folder.write("a.yaml", "# off")});
  EXPECT_THAT(inputs.scenario().notes.warnings(),
              testing::ElementsAre(HasSubstr("pods.json: this file is empty")));
}

TEST(Folding, KeepsNamesInSightAndTheRestWithItsLines) {
  Value pod =
      yaml("kind: Pod\nx: &x {n: '1.10'}\nmetadata: {name: p, uid: u}\nspec:\n  a: [*x, ~, " +
           std::string(300, 'z') + "]")
          .at(0);
  fold(pod);
  EXPECT_EQ(pod["kind"].text + pod["metadata"]["name"].text, "Podp");
  EXPECT_EQ(pod.find("spec"), nullptr);

  const Value whole = unfolded(pod);
  EXPECT_EQ(whole["kind"].text + whole["metadata"]["uid"].text, "Podu");
  const Value& list = whole["spec"]["a"];
  EXPECT_EQ(list.origin.text(), "f:5");
  ASSERT_EQ(list.items.size(), 3);
  EXPECT_EQ(list.items[0]["n"].origin.line, 2);
  EXPECT_TRUE(list.items[0]["n"].quoted);
  EXPECT_EQ(list.items[1].kind, Value::Kind::kNull);
  EXPECT_EQ(list.items[2].text, std::string(300, 'z'));
}

TEST(Files, AreUnpackedIfGzippedAndRefusedIfCutShort) {
  TempFolder folder;
  gzFile file = gzopen(folder.path("a.gz").c_str(), "wb");
  gzputs(file, "some text that is packed");
  gzclose(file);
  EXPECT_EQ(read_file(folder.path("a.gz"), {}), "some text that is packed");

  const std::string twice = folder.write("twice.gz", folder.read("a.gz") + folder.read("a.gz"));
  EXPECT_EQ(read_file(twice, {}), "some text that is packedsome text that is packed");

  const std::string cut = folder.write("cut.gz", folder.read("a.gz").substr(0, 20));
  EXPECT_THAT(error_of([&] { return read_file(cut, {}); }), HasSubstr("damaged"));
  EXPECT_THAT(error_of([&] { return read_file(folder.path("no"), Origin::of("s", 4)); }),
              testing::AllOf(StartsWith("s:4: "), HasSubstr("No such file")));
}

// As a stream is written: its size is not stated.
std::string zstd_frame(const std::string& text) {
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, 0);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress2(context, frame.data(), frame.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return frame;
}

TEST(Files, AreUnpackedFromEveryFrameOfZstd) {
  TempFolder folder;
  const std::string long_line(1 << 19, 'x');
  const std::string packed = zstd_frame("first\n") + zstd_frame("") + zstd_frame(long_line);
  const auto read = [&](const std::string& bytes) {
    return read_file(folder.write("a", bytes), {});
  };
  EXPECT_EQ(read(packed), "first\n" + long_line);
  EXPECT_THAT(error_of([&] { return read(packed.substr(0, packed.size() - 2)); }),
              HasSubstr("cut short"));
  EXPECT_THAT(error_of([&] { return read(packed + "and other bytes"); }), HasSubstr("damaged"));
  EXPECT_THAT(error_of([&] { return unpacked(packed, 1000, {}); }), HasSubstr("more than"));
}

TEST(Files, AreDecodedAsTheirByteOrderMarkSays) {
  using namespace std::string_literals;
  TempFolder folder;
  const auto read = [&](const std::string& bytes) {
    return read_file(folder.write("a", bytes), {});
  };
  for (const std::string& bytes : {"\xEF\xBB\xBFz\xC3\xA9"s, "\xFF\xFEz\0\xE9\0"s,
                                   "\xFE\xFF\0z\0\xE9"s, "\xFF\xFE\0\0z\0\0\0\xE9\0\0\0"s}) {
    EXPECT_EQ(read(bytes), "z\xC3\xA9");
  }
  // PowerShell's `>>` appends UTF-16 to whatever is there, and other shells UTF-8.
  EXPECT_THAT(error_of([&] { return read("\xFF\xFEz\0\n\0odd"s); }),
              HasSubstr("a:2: this is not UTF-16LE"));
}

}  // namespace
}  // namespace muster::test
