#include "report/text/escaping.hpp"

#include <gtest/gtest.h>

#include "report/text/text_table.hpp"
#include "report/text/word_wrap.hpp"

namespace muster {
namespace {

TEST(Escaping, KeepsNamesAsText) {
  EXPECT_EQ(for_terminal("a\x1b[2J\n\xC2\x9Bé"), "a\\x1b[2J\\x0a\\x9bé");
  EXPECT_EQ(for_terminal(std::string("\xE2\x80") + "\xAE“a”"), "\\u202e“a”");
  EXPECT_EQ(for_csv("plain-1"), "plain-1");
  EXPECT_EQ(for_csv("=cmd|x"), "'=cmd|x");
  EXPECT_EQ(for_csv("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(for_json("a\"\n\xFF"), "\"a\\\"\\n\xEF\xBF\xBD\"");
}

TEST(Escaping, KeepsNamesAsTextInAPageAndAShell) {
  EXPECT_EQ(for_html("</p a=\"&\">\x1b"), "&lt;/p a=&quot;&amp;&quot;&gt;\\x1b");
  EXPECT_EQ(for_script(R"("</script><!--")"), R"("\u003c/script>\u003c!--")");
  EXPECT_EQ(for_markdown("a|b\n[x](y) <i> `*`"), R"(a\|b\\x0a\[x\](y) &lt;i&gt; \`\*\`)");
  EXPECT_EQ(for_markdown("- @team #1"), R"(\- @&#8203;team \#1)");
  EXPECT_EQ(for_shell("a.b=1,2"), "a.b=1,2");
  EXPECT_EQ(for_shell("it's $HOME"), R"('it'\''s $HOME')");
  EXPECT_EQ(for_shell(""), "''");
}

TEST(TextTable, AlignsByCharactersAndSetsNumbersRight) {
  TextTable table(1);
  table.add({"café", show_number(1234567)});
  table.add({"a", show_money(1000)});
  table.add({"b", show_percent(0.001)});
  EXPECT_EQ(table.text(), "café  1,234,567\na      1,000.00\nb           <1%\n");
}

TEST(WrapWords, BreaksAtTheLastSpaceThatFits) {
  using enum LongWord;
  EXPECT_EQ(wrap_words("aa bb cc", 7, "# ", kGetsOwnLine), "# aa bb\n# cc\n");
  EXPECT_EQ(wrap_words("a bbbbbb c d e", 3, "", kGetsOwnLine), "a\nbbbbbb\nc d\ne\n");
  EXPECT_EQ(wrap_words("a bbbbbb c d e", 3, "", kEndsWrapping), "a\nbbbbbb c d e\n");
}

}  // namespace
}  // namespace muster
