#include <algorithm>

#include "document/csv/csv_table.hpp"
#include "document/scalars.hpp"
#include "document/yaml_node_value.hpp"
#include "import/traces/alibaba.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {
namespace {

constexpr int kWholeGpu = 1000;
constexpr int kMostGpus = 1000;
// As in the Node objects that are published with the lists.
constexpr int kAlibabaPodLimit = 1001;

const std::vector<std::string> kAlibabaPodColumns = {"cpu_milli", "memory_mib", "num_gpu",
                                                     "gpu_milli"};
const std::vector<std::string> kAlibabaNodeColumns = {"sn", "cpu_milli", "memory_mib", "gpu",
                                                      "model"};
const std::vector<std::string> kAlibabaTimeColumns = {"creation_time", "scheduled_time",
                                                      "deletion_time"};

bool has_all_columns(std::string_view text, const std::vector<std::string>& names) {
  const NamedColumns table(text, {}, names);
  return std::ranges::all_of(names, [&](const std::string& name) { return table.has(name); });
}

ResourceList alibaba_size(const NamedColumns& table, const CsvRow& row, int gpu_thousandths) {
  ResourceList size;
  for (const auto& [resource, column, unit] :
       {std::tuple(kCpuName, "cpu_milli", "m"), std::tuple(kMemoryName, "memory_mib", "Mi")}) {
    // A few pods state no memory.
    if (const CsvCell cell = table.cell(row, column); resource == kCpuName || !cell.blank())
      size.emplace(resource, cell.quantity(unit));
  }
  size.emplace(kGpuThousandths, Quantity::whole(gpu_thousandths));
  std::erase_if(size, [](const auto& entry) { return entry.second.is_zero(); });
  return size;
}

TraceShape alibaba_shape(const NamedColumns& table, const CsvRow& row) {
  // Only a pod with one GPU can ask for a part of it.
  const int gpus = table.cell(row, "num_gpu").whole_number(kMostGpus);
  const int each = gpus == 1 ? table.cell(row, "gpu_milli").whole_number(kWholeGpu) : kWholeGpu;
  TraceShape shape{{{1, alibaba_size(table, row, gpus * each)}}};
  if (const CsvCell models = table.cell(row, "gpu_spec"); !models.blank()) {
    const std::vector<std::string_view> named = split(models.text, '|');
    const std::set<std::string_view> distinct(named.begin(), named.end());
    shape.gpu_models.assign(distinct.begin(), distinct.end());
  }
  return shape;
}

// Nothing for a pod that never ran.
std::optional<Submission> alibaba_times(const NamedColumns& table, const CsvRow& row) {
  std::vector<Millis> times;
  for (const std::string& column : kAlibabaTimeColumns) {
    if (table.cell(row, column).blank()) return std::nullopt;
    times.push_back(table.cell(row, column).instant(kSecond));
  }
  if (times.front() < 0 || !std::ranges::is_sorted(times)) return std::nullopt;
  return Submission{
      .time = times[0], .runtime = times[2] - times[1], .recorded_wait = times[1] - times[0]};
}

void read_alibaba_pods(const TraceFile& file, TraceReading& reading) {
  const std::string group = as_text(reading.settings["groupBy"]);
  std::vector<std::string> columns = kAlibabaPodColumns;
  append_to(columns, kAlibabaTimeColumns);
  append_to(columns, {"gpu_spec"});
  if (!group.empty()) columns.push_back(group);
  const NamedColumns table(file.text, file.origin, columns);
  const bool timed = table.has("creation_time");
  for (const std::string& column : columns) {
    const bool optional = column == "gpu_spec" || (!timed && column.ends_with("_time"));
    if (!optional) static_cast<void>(table.require({column}));
  }
  if (!timed)
    reading.notes.warn(file.origin, "this list has no times, so all of its pods come at once");
  table.each_row([&](const CsvRow& row) {
    auto job = timed ? alibaba_times(table, row) : Submission();
    if (!job) {
      ++reading.record_warnings[kNoRuntime];
      return;
    }
    job->job_template = reading.trace.template_of(alibaba_shape(table, row), row.origin);
    reading.trace.add(*job, {std::string(table.cell(row, group).text)}, row.origin);
  });
}

}  // namespace

bool is_alibaba_pod_list(std::string_view text) {
  return has_all_columns(text, kAlibabaPodColumns);
}

bool is_alibaba_node_list(std::string_view text) {
  return has_all_columns(text, kAlibabaNodeColumns);
}

std::vector<Value> read_alibaba_nodes(std::string_view text, const Origin& file) {
  const NamedColumns table(text, file, kAlibabaNodeColumns);
  std::vector<Value> nodes;
  table.each_row([&](const CsvRow& row) {
    YamlNode node = YamlNode::object("v1", "Node", std::string(table.cell(row, "sn").text));
    if (const CsvCell model = table.cell(row, "model"); !model.blank())
      node.at("metadata").at("labels").add(std::string(kGpuModelLabel), std::string(model.text));
    ResourceList size =
        alibaba_size(table, row, kWholeGpu * table.cell(row, "gpu").whole_number(kMostGpus));
    size.emplace(kPodsName, Quantity::whole(kAlibabaPodLimit));
    node.at("status").add("allocatable", YamlNode::of(size));
    nodes.push_back(value_of(node, row.origin));
  });
  return nodes;
}

void read_alibaba_trace(TraceReading& reading) {
  reading.files.each([&](const TraceFile& file) { read_alibaba_pods(file, reading); });
}

}  // namespace muster
