#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "report/page/document.hpp"
#include "report/text/escaping.hpp"

namespace muster::page {
namespace {

// GitHub takes 65,536 characters in a comment.
constexpr std::size_t kMostLinesInSummary = 20;

std::string left_out(std::size_t lines) {
  if (lines <= kMostLinesInSummary) return "";
  return fmt::format("And {} more.\n\n", lines - kMostLinesInSummary);
}

std::string markdown_of(const Paragraph& paragraph) {
  return for_markdown(paragraph.text) + "\n\n";
}
std::string markdown_of(const Footnote& note) { return for_markdown(note.text) + "\n\n"; }
std::string markdown_of(const Chart& /*chart*/) { return ""; }

// Only a line of nothing but backticks could close the fence.
std::string markdown_of(const ShellLine& line) {
  return "```sh\n" + for_terminal(line.text) + "\n```\n\n";
}

std::string markdown_of(const BulletList& list) {
  std::string text = "**" + for_markdown(list.title) + "**\n\n";
  for (const std::string& item : list.items | std::views::take(kMostLinesInSummary))
    text += "- " + for_markdown(item) + "\n";
  return text + "\n" + left_out(list.items.size());
}

std::string markdown_of(const TextTable& table) {
  std::string text;
  for (const auto& row : table.rows() | std::views::take(kMostLinesInSummary + 1)) {
    for (const std::string& cell : row) text += "| " + for_markdown(cell) + " ";
    text += "|\n";
    if (&row != &table.rows().front()) continue;
    for (std::size_t column = 0; column < row.size(); ++column)
      text += table.is_number(column) ? "|--:" : "|---";
    text += "|\n";
  }
  return text + "\n" + left_out(table.rows().size() - 1);
}

std::string markdown_of(const Section& section) {
  std::string text;
  for (const Block& block : section.blocks)
    text += std::visit([](const auto& each) { return markdown_of(each); }, block);
  return text;
}

TextTable table_of(const std::vector<KeyFigure>& figures) {
  TextTable table(1, 2);
  table.add({"Figure", "Value", ""});
  for (const auto& [label, value, margin, remark] : figures)
    table.add({label, value + (margin.empty() ? "" : " ± " + margin), remark});
  return table;
}

}  // namespace

std::string markdown(const Document& document) {
  std::string text =
      fmt::format("## {}: {}\n\n**{}**\n\n", for_markdown(document.title),
                  for_markdown(lower_case(document.subtitle)), for_markdown(document.answer));
  text += markdown_of(table_of(document.figures)) + markdown_of(Footnote{document.basis});
  for (const Section& section : document.sections) {
    if (section.in_summary && !section.blocks.empty())
      text += "### " + for_markdown(section.heading) + "\n\n" + markdown_of(section);
  }
  return text + fmt::format("<details>\n<summary>{}</summary>\n\n{}</details>\n",
                            for_html(document.closing.heading), markdown_of(document.closing));
}

}  // namespace muster::page
