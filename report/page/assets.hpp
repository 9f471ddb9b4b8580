#pragma once

#include <string_view>

// The files of assets/, and Chart.js. cmake/Embed.cmake defines them.
namespace muster::page {

extern const std::string_view kStyles;
extern const std::string_view kChartLibrary;
extern const std::string_view kScripts;

}  // namespace muster::page
