#include "import/traces/standalone_trace.hpp"

#include "base/text.hpp"
#include "document/files.hpp"
#include "document/yaml_node_value.hpp"
#include "import/traces/recognition.hpp"
#include "import/traces/trace_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "models/cloud/provider.hpp"

namespace muster {
namespace {

// The most that nearly any machine has.
constexpr int kGpusOfANode = 8;

void split_by_gpus(Value& settings, Notes& notes) {
  const Value& columns = settings["columns"];
  if (columns.find(kGpuName) == nullptr || columns.find("replicas") != nullptr ||
      settings.find("splitInto") != nullptr)
    return;
  Value& split = settings.items.emplace_back(value_of(
      YamlNode::map(std::string(kGpuName), YamlNode::number(kGpusOfANode)), settings.origin));
  split.key = "splitInto";
  notes.assume("A pod has at most 8 GPUs (--set splitInto).");
}

void note_columns(const Value& columns, const Origin& file, Notes& notes) {
  if (columns.find("submit") == nullptr ||
      (columns.find("runtime") == nullptr && columns.find("end") == nullptr)) {
    throw InputError(
        file, "its header does not show which columns hold a job's submission and its run time",
        "name them with --set columns.submit=HEADER --set columns.runtime=HEADER");
  }
  std::vector<std::string> meanings;
  for (const Value& each : columns.map()) {
    const std::string unit =
        each.is_map() && each.find("unit") != nullptr ? " in " + each["unit"].text : "";
    meanings.push_back(each.key + " is " +
                       in_quotes(each.is_map() ? each["column"].text : each.text) + unit);
  }
  notes.assume("Of the columns, " + joined(meanings, ", ") + " (--set columns).");
}

}  // namespace

StandaloneTrace read_standalone_trace(const TraceFiles& files, const std::string& format,
                                      std::span<const Override> overrides) {
  const Origin& file = files.first().origin;
  if (const LogFormat* logs = find_log_format(format)) {
    throw InputError(file, "fit makes no model of " + std::string(logs->title),
                     "replay them as a trace");
  }
  StandaloneTrace standalone;
  Value settings = value_of(trace_settings_for(files.first(), format), file);
  for (const Override& each : overrides) each.apply_to_scenario(settings);
  if (format == "csv") {
    note_columns(settings["columns"], file, standalone.notes);
    split_by_gpus(settings, standalone.notes);
  }
  const Trace trace = read_trace(settings, files, standalone.notes);
  const std::string stem = stem_of(file.text());
  standalone.workloads = trace.workloads(
      {.name = stem.starts_with('<') ? "jobs" : stem.substr(0, stem.find('.')), .origin = file});
  standalone.date = trace.date();
  return standalone;
}

}  // namespace muster
