#include "formats/traces/trace_reader.hpp"

#include <fmt/format.h>

#include <array>

#include "formats/files.hpp"
#include "formats/scalars.hpp"
#include "formats/traces/csv_table.hpp"
#include "formats/traces/trace_format.hpp"

namespace muster {
namespace {

constexpr auto kFormats = std::to_array<std::pair<std::string_view, decltype(&read_csv_trace)>>({
    {"csv", read_csv_trace},
    {"swf", read_swf_trace},
});

ResourceList read_split(const Value& settings) {
  const Value& value = settings["splitInto"];
  ResourceList split_into = as_resources(value);
  const Value* columns = settings.find("columns");
  for (const auto& [resource, amount] : split_into) {
    if (amount.is_zero()) value[resource].refuse("but a pod must hold something", "raise it");
    if (columns != nullptr ? columns->find(resource) == nullptr : resource != kCpuName) {
      value[resource].refuse("but the trace has no such resource", "split by one that it has");
    }
  }
  return split_into;
}

}  // namespace

Trace read_trace(const Value& settings, Notes& notes) {
  settings.allow_only({"file", "format", "columns", "splitInto", "groupBy"});
  const auto read = as_choice(settings.require("format"), kFormats);
  const Value& file = settings.require("file");
  const std::string path = resolve_path(as_name(file), file.origin);
  Trace trace{.file = Origin::of(path),
              .split_into = read_split(settings),
              .grouped = settings.find("groupBy") != nullptr};

  const std::string text = read_text_file(path, file.origin);
  Oddities oddities;
  read(text, settings, trace, oddities);
  for (const auto& [oddity, rows] : oddities) {
    notes.warn(trace.file, fmt::format("{}: {}", oddity, counted(rows, "row")));
  }
  if (trace.jobs.empty()) {
    throw InputError(trace.file, "the trace has no job with a run time",
                     "check its format and columns");
  }
  return trace;
}

}  // namespace muster
