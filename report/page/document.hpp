#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "report/text/text_table.hpp"

// A report before it has a format. All text is plain: each format escapes it.
namespace muster::page {

enum class Tone : std::uint8_t { kPlain, kGood, kBad };

struct KeyFigure {
  std::string label;
  std::string value;
  // Half the width of its interval, if it has one.
  std::string margin;
  std::string remark;
};

struct Paragraph {
  std::string text;
};

// Small print: how to read what is above it, and what was left out.
struct Footnote {
  std::string text;
};

struct BulletList {
  std::string title;
  std::vector<std::string> items;
};

struct ShellLine {
  std::string text;
};

struct Chart {
  std::string title;
  // A JSON list of the views that a reader can choose among. See assets/views.d.ts.
  std::string views;
  // Narrow charts stand two abreast.
  bool narrow = false;
};

// A table's first row is its header.
using Block = std::variant<Paragraph, Footnote, BulletList, ShellLine, TextTable, Chart>;

struct Section {
  std::string heading;
  // A section without blocks is left out.
  std::vector<Block> blocks;
  // Whether the Markdown summary, as posted on a pull request, includes the section.
  bool in_summary = false;
};

struct Document {
  // The scenario's name, and what was done with it.
  std::string title;
  std::string subtitle;
  std::string answer;
  Tone tone = Tone::kPlain;
  std::vector<KeyFigure> figures;
  // What the figures and their margins rest on.
  std::string basis;
  std::vector<Section> sections;
  Section closing;
};

// A self-contained HTML page.
[[nodiscard]] std::string html(const Document& document);
// GitHub-flavoured Markdown, without the charts.
[[nodiscard]] std::string markdown(const Document& document);

}  // namespace muster::page
