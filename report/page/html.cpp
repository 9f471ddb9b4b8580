#include <fmt/format.h>

#include <array>

#include "report/page/assets.hpp"
#include "report/page/document.hpp"
#include "report/text/escaping.hpp"

namespace muster::page {
namespace {

// The Content-Security-Policy makes the browser refuse every request, whatever the page contains.
constexpr std::string_view kFrame = R"(<!doctype html>
<!-- Written by muster {version}. -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{styles}</style>
</head>
<body>
<main>
{body}</main>
<script>
{library}
</script>
<script>
{scripts}</script>
</body>
</html>
)";

std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     style.empty() ? "" : fmt::format(R"( class="{}")", style), for_html(text));
}

std::string html_of(const Paragraph& paragraph) { return element("p", paragraph.text); }
std::string html_of(const Footnote& note) { return element("p", note.text, "note"); }
std::string html_of(const ShellLine& line) { return element("pre", line.text); }

std::string html_of(const BulletList& list) {
  std::string items;
  for (const std::string& item : list.items) items += element("li", item) + "\n";
  return element("h3", list.title) + "\n<ul>\n" + items + "</ul>";
}

std::string html_of(const TextTable& table) {
  std::string text = R"(<div class="table"><table>)";
  for (const std::vector<std::string>& row : table.rows()) {
    const bool header = &row == &table.rows().front();
    text += header ? "<thead><tr>" : "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      text += element(header ? "th" : "td", row[column], table.is_number(column) ? "number" : "");
    text += header ? "</tr></thead>\n" : "</tr>\n";
  }
  return text + "</table></div>";
}

std::string html_of(const Chart& chart) {
  return fmt::format(R"(<figure{}>{}<script type="application/json">{}</script></figure>)",
                     chart.narrow ? R"( class="narrow")" : "", element("figcaption", chart.title),
                     for_script(chart.views));
}

std::string html_of(const Section& section) {
  if (section.blocks.empty()) return "";
  std::string text = "<section>\n" + element("h2", section.heading) + "\n";
  for (const Block& block : section.blocks)
    text += std::visit([](const auto& each) { return html_of(each); }, block) + "\n";
  return text + "</section>\n";
}

std::string html_of(const KeyFigure& figure) {
  return "<div>" + element("dt", figure.label) + element("dd", figure.value, "value") +
         (figure.margin.empty() ? "" : element("dd", "± " + figure.margin, "margin")) +
         (figure.remark.empty() ? "" : element("dd", figure.remark)) + "</div>\n";
}

std::string html_opening(const Document& document) {
  constexpr std::array<std::string_view, 3> kTones = {"answer", "answer good", "answer bad"};
  std::string figures;
  for (const KeyFigure& figure : document.figures) figures += html_of(figure);
  return fmt::format(
      "<header>\n{}\n{}\n{}\n<dl>\n{}</dl>\n{}\n</header>\n",
      element("p", document.subtitle, "subtitle"), element("h1", document.title),
      element("p", document.answer, kTones.at(static_cast<std::size_t>(document.tone))), figures,
      element("p", document.basis, "note"));
}

}  // namespace

std::string html(const Document& document) {
  std::string body = html_opening(document);
  for (const Section& section : document.sections) body += html_of(section);
  body += html_of(document.closing);
  return fmt::format(kFrame, fmt::arg("version", MUSTER_VERSION),
                     fmt::arg("title", for_html(document.title + ": " + document.subtitle)),
                     fmt::arg("styles", kStyles), fmt::arg("body", body),
                     fmt::arg("library", kChartLibrary), fmt::arg("scripts", kScripts));
}

}  // namespace muster::page
