#include "import/traces/recognition.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "document/csv/csv_table.hpp"
#include "document/csv/header_units.hpp"
#include "import/traces/alibaba.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

constexpr std::size_t kLookAhead = 1 << 16;

// Headers are simplified, with spaces between, and the likeliest first.
struct UsualColumn {
  std::string_view key;
  std::string_view headers;
  ColumnMeasure measure = ColumnMeasure::kCount;
};

constexpr auto kUsualColumns = std::to_array<UsualColumn>({
    {"submit",
     "submit submittime submitted submittedat submittedtime submission submissiontime arrival "
     "arrivaltime created createdat creationtime creationtimestamp queuedat timestamp time",
     ColumnMeasure::kTime},
    {"start", "start starttime started startedat scheduledtime scheduledat", ColumnMeasure::kTime},
    {"wait", "wait waittime waited queuetime queuewait", ColumnMeasure::kTime},
    {"runtime", "runtime duration elapsedraw elapsed walltime", ColumnMeasure::kTime},
    {"end",
     "end endtime ended endedat finish finished finishtime finishedat completiontime completedat "
     "deletiontime",
     ColumnMeasure::kTime},
    {"queue", "queue queuename partition"},
    {"priority", "priority priorityclass priorityclassname"},
    {"replicas", "replicas workers numworkers pods numpods nnodes nodes numnodes"},
    {"cpu", "cpu cpus cores vcpu vcpus numcpus numcpu cpurequest ncpus alloccpus",
     ColumnMeasure::kCores},
    {"memory", "memory mem ram memoryrequest", ColumnMeasure::kBytes},
    {"nvidia.com/gpu", "nvidiacomgpu gpu gpus numgpus numgpu gpunum ngpus gpucount gpurequest"},
});

// The unit, which is empty for the usual one. Nothing if the header is not `name`.
std::optional<std::string_view> unit_in(std::string_view header, std::string_view name,
                                        ColumnMeasure measure) {
  if (!header.starts_with(name)) return std::nullopt;
  const std::string_view ending = header.substr(name.size());
  if (ending.empty() || ending == "utc" || ending == "cores" || ending == "perpod") return "";
  return unit_called(ending, measure);
}

std::optional<YamlNode> usual_column_in(const std::vector<std::string>& header,
                                        const UsualColumn& usual) {
  for (const std::string_view name : words(usual.headers)) {
    for (const std::string& cell : header) {
      const auto unit = unit_in(simplified_header(cell), name, usual.measure);
      if (!unit) continue;
      if (unit->empty()) return YamlNode::text(cell);
      YamlNode column = YamlNode::map("column", YamlNode::text(cell));
      column.add("unit", std::string(*unit));
      return column;
    }
  }
  return std::nullopt;
}

YamlNode columns_in(std::string_view text) {
  const std::vector<std::string> header =
      likely_header(text.substr(0, kLookAhead), [](const std::string& cell) {
        return !cell.empty() && std::isalpha(static_cast<unsigned char>(cell.front())) != 0 &&
               std::ranges::any_of(kUsualColumns, [&](auto& usual) {
                 return usual_column_in({cell}, usual).has_value();
               });
      });
  YamlNode columns;
  const auto has = [&](std::string_view key) { return !columns[key].key.empty(); };
  for (const UsualColumn& usual : kUsualColumns) {
    const bool needless =
        (usual.key == "wait" && has("start")) || (usual.key == "end" && has("runtime"));
    if (auto column = usual_column_in(header, usual); column && !needless)
      columns.add(std::string(usual.key), std::move(*column));
  }
  // Slurm counts the CPUs of all of a job's nodes.
  if (const std::string cpus = columns["cpu"].scalar;
      has("replicas") && (cpus == "NCPUS" || cpus == "AllocCPUS")) {
    std::erase_if(columns.items, [](const YamlNode& each) { return each.key == "cpu"; });
    columns.add("cpu", YamlNode::map("column", YamlNode::text(cpus))).add("total", "true");
  }
  return columns;
}

}  // namespace

std::string trace_format_of(const TraceFile& file) {
  const std::string_view start = std::string_view(file.text).substr(0, kLookAhead);
  const auto shows = [&](std::string_view text) {
    return start.find(text) != std::string_view::npos;
  };
  if (shows("\"resultType\"") || shows("\"errorType\"")) return "prometheus";
  for (const LogFormat& format : log_formats()) {
    if (shows(format.marker)) return std::string(format.name);
  }
  if (shows("\"apiVersion\"") || shows("apiVersion:") || shows("\"kind\"")) return "objects";
  if (shows("\"metric\"")) return "prometheus";
  if (trimmed(start).starts_with('{')) return "";
  if (is_swf(start)) return "swf";
  if (is_alibaba_pod_list(start)) return "alibaba-gpu-2023";
  // A list of interruptions has a time too, and may say how long each lasted.
  const YamlNode columns = columns_in(start);
  const bool has_length = !columns["runtime"].key.empty() || !columns["end"].key.empty();
  const YamlNode& submit = columns["submit"];
  const bool only_timed = columns.items.size() < 3 &&
                          lower_case(submit.scalar + submit["column"].scalar).starts_with("time");
  return has_length && !submit.key.empty() && !only_timed ? "csv" : "";
}

YamlNode trace_settings_for(const TraceFile& file, const std::string& format) {
  YamlNode settings = YamlNode::map("format", YamlNode::word(format));
  if (format == "csv")
    settings.add("columns", columns_in(file.text)).guess = "From the names in its header.";
  return settings;
}

}  // namespace muster
