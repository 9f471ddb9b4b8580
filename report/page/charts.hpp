#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/summary.hpp"
#include "report/page/document.hpp"
#include "report/page/money.hpp"
#include "report/text/json.hpp"

// The views of a chart, as assets/views.d.ts describes them.
namespace muster::page {

// The page has this many colours that colour-blind readers can tell apart, and then grey.
inline constexpr std::size_t kColours = 6;

// To four significant digits, which is more than a chart can show.
[[nodiscard]] Json rounded(std::optional<double> number);
[[nodiscard]] Json rounded(const std::vector<double>& numbers, double scale);

// The page chooses minutes, hours or days for the unit "seconds", and adds it to the title.
[[nodiscard]] Json axis(const std::string& title, const std::string& unit);
[[nodiscard]] Json axis_for(const Estimate& metric, const std::string& title, const Money& money);

// A metric's mean in the unit of its axis, with its interval and its label.
[[nodiscard]] Json measure(const Estimate& metric, const SampleStatistics& sample,
                           const std::string& text);
[[nodiscard]] Json measure(const Estimate& metric);

// Each row has a label, and a measure for each of the sets.
[[nodiscard]] Json bars_view(Json axis, const std::vector<std::string>& sets);
void add_bars(Json& view, const std::string& label, const std::vector<Json>& measures);

[[nodiscard]] Json points_view(Json x, Json y);
// `style` is a PointStyle of assets/views.d.ts.
void add_points(Json& view, const std::string& label, const std::string& style, Json points);
[[nodiscard]] Json point(double x, Json measure);

[[nodiscard]] Chart chart(std::string title, const std::vector<Json>& views);
[[nodiscard]] Chart narrow_chart(std::string title, const std::vector<Json>& views);

}  // namespace muster::page
