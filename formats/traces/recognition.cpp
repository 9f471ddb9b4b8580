#include "formats/traces/recognition.hpp"

#include <algorithm>
#include <array>

#include "formats/traces/alibaba.hpp"
#include "formats/traces/csv_table.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

constexpr std::size_t kSwfFields = 18;
constexpr std::size_t kLookAhead = 1 << 16;

// Headers are simplified, with spaces between, and the likeliest first.
struct UsualColumn {
  std::string_view key;
  std::string_view headers;
  // Endings that a header may have, each with its unit after a colon.
  std::string_view units;
};

constexpr std::string_view kTimeEndings =
    "s: sec: secs: seconds: utc: ms:ms millis:ms m:m min:m mins:m minutes:m h:h hr:h hrs:h hours:h "
    "days:d";

constexpr auto kUsualColumns = std::to_array<UsualColumn>({
    {"submit",
     "submit submittime submitted submittedat submittedtime submission submissiontime arrival "
     "arrivaltime "
     "created createdat creationtime creationtimestamp queuedat timestamp time",
     kTimeEndings},
    {"start", "start starttime started startedat scheduledtime scheduledat", kTimeEndings},
    {"wait", "wait waittime waited queuetime queuewait", kTimeEndings},
    {"runtime", "runtime duration elapsedraw elapsed walltime", kTimeEndings},
    {"end",
     "end endtime ended endedat finish finished finishtime finishedat completiontime completedat "
     "deletiontime",
     kTimeEndings},
    {"queue", "queue queuename partition", ""},
    {"priority", "priority priorityclass priorityclassname", ""},
    {"replicas", "replicas workers numworkers pods numpods nnodes nodes numnodes", ""},
    {"cpu", "cpu cpus cores vcpu vcpus numcpus numcpu cpurequest ncpus alloccpus",
     "milli:m m:m cores: perpod:"},
    {"memory", "memory mem ram memoryrequest", "bytes: mi:Mi mib:Mi mb:M gi:Gi gib:Gi gb:G"},
    {"nvidia.com/gpu", "nvidiacomgpu gpu gpus numgpus numgpu gpunum ngpus gpucount gpurequest",
     "perpod:"},
});

// The unit, which is empty for the usual one. Nothing if the header is not `name`.
std::optional<std::string_view> unit_in(std::string_view header, std::string_view name,
                                        std::string_view units) {
  if (!header.starts_with(name)) return std::nullopt;
  if (header == name) return "";
  for (const std::string_view each : words(units)) {
    const std::size_t colon = each.find(':');
    if (header.substr(name.size()) == each.substr(0, colon)) return each.substr(colon + 1);
  }
  return std::nullopt;
}

std::optional<Draft> usual_column_in(const std::vector<std::string>& header,
                                     const UsualColumn& usual) {
  for (const std::string_view name : words(usual.headers)) {
    for (const std::string& cell : header) {
      const auto unit = unit_in(simplified_header(cell), name, usual.units);
      if (!unit) continue;
      if (unit->empty()) return Draft::text(cell);
      Draft column = Draft::map("column", Draft::text(cell));
      column.add("unit", std::string(*unit));
      return column;
    }
  }
  return std::nullopt;
}

Draft columns_in(std::string_view text) {
  const std::vector<std::string> header =
      likely_header(text.substr(0, kLookAhead), [](const std::string& cell) {
        return !cell.empty() && std::isalpha(static_cast<unsigned char>(cell.front())) != 0 &&
               std::ranges::any_of(kUsualColumns, [&](auto& usual) {
                 return usual_column_in({cell}, usual).has_value();
               });
      });
  Draft columns;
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
    std::erase_if(columns.items, [](const Draft& each) { return each.key == "cpu"; });
    columns.add("cpu", Draft::map("column", Draft::text(cpus))).add("total", "true");
  }
  return columns;
}

bool is_swf(std::string_view text) {
  for (const std::string_view line : split(text.substr(0, kLookAhead), '\n')) {
    const std::vector<std::string_view> fields = words(line.substr(0, line.find(';')));
    if (!fields.empty())
      return fields.size() >= kSwfFields && parse_number(fields[0]) && parse_number(fields[1]);
  }
  return false;
}

}  // namespace

std::string trace_format_of(const TraceFile& file) {
  const std::string_view start = std::string_view(file.text).substr(0, kLookAhead);
  const auto shows = [&](std::string_view text) {
    return start.find(text) != std::string_view::npos;
  };
  if (shows("\"resultType\"") || shows("\"errorType\"")) return "prometheus";
  if (shows("\"SparkListenerLogStart\"")) return "spark-events";
  if (shows("\"apiVersion\"") || shows("apiVersion:") || shows("\"kind\"")) return "objects";
  if (shows("\"metric\"")) return "prometheus";
  if (trimmed(start).starts_with('{')) return "";
  if (is_swf(start)) return "swf";
  if (is_alibaba_pod_list(start)) return "alibaba-gpu-2023";
  // A list of interruptions has a time too, and may say how long each lasted.
  const Draft columns = columns_in(start);
  const bool has_length = !columns["runtime"].key.empty() || !columns["end"].key.empty();
  const bool only_timed =
      columns.items.size() < 3 && lower_case(columns["submit"].scalar).starts_with("time");
  return has_length && !columns["submit"].key.empty() && !only_timed ? "csv" : "";
}

Draft trace_settings_for(const TraceFile& file, const std::string& format) {
  Draft settings = Draft::map("format", Draft::word(format));
  if (format == "csv")
    settings.add("columns", columns_in(file.text)).guess = "From the names in its header.";
  return settings;
}

}  // namespace muster
