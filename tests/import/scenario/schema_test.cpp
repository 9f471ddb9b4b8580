#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "import/experiments/experiment_reader.hpp"
#include "import/inputs.hpp"
#include "import/traces/trace_reader.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using Keys = std::set<std::string>;

std::string in_workload(const std::string& keys) { return "workloads: [{name: w, " + keys + "}]"; }
std::string in_runtime(const std::string& shape) { return in_workload("runtime: " + shape); }
std::string in_spot(const std::string& keys) {
  return "nodePools: [{name: p, count: 1, allocatable: {}, spot: {" + keys + "}}]";
}
std::string in_event(const std::string& keys) { return "events: [{at: 0, " + keys + "}]"; }

// For each map that the schema closes, scenarios with a @ where one of its keys goes.
const std::multimap<std::string, std::string> kPlacesOfMaps = {
    {"scenario", "@"},
    {"extension", "extends: []\n@"},
    {"timing", "timing: {@}"},
    {"admission", "admission: {@}"},
    {"calibration", "calibration: {@}"},
    {"cloud", "cloud: {@}"},
    {"commitment", "commitments: [{@}]"},
    {"clusterAutoscaler", "clusterAutoscaler: {@}"},
    {"karpenter", "karpenter: {@}"},
    {"nodePool", "nodePools: [{@}]"},
    {"spot", in_spot("@")},
    {"outages", in_spot("outages: {@}")},
    {"batches", in_spot("batches: {@}")},
    {"spotTrace", in_spot("trace: {@}")},
    {"failures", "nodePools: [{name: p, count: 1, allocatable: {}, failures: {@}}]"},
    {"failuresEntry", "failures: [{@}]"},
    {"failuresMatch", "failures: [{mtbf: 1d, match: {@}}]"},
    {"domainFailures", "failures: {domains: [{@}]}"},
    {"market", "markets: [{@}]"},
    {"marketMatch", "markets: [{match: {@}}]"},
    {"workload", "workloads: [{@}]"},
    {"workflow", in_workload("workflow: {@}")},
    {"task", in_workload("workflow: {tasks: [{@}]}")},
    {"arrivals", in_workload("arrivals: {@}")},
    {"checkpoint", in_workload("checkpoint: {@}")},
    {"service", in_workload("service: {@}")},
    {"shape", in_runtime("{@}")},
    {"lognormal", in_runtime("{lognormal: {@}}")},
    {"uniform", in_runtime("{uniform: {@}}")},
    {"weibull", in_runtime("{weibull: {@}}")},
    {"gang", in_workload("gang: {@}")},
    {"role", in_workload("gang: {roles: [{@}]}")},
    {"batch", in_workload("batch: {@}")},
    {"batchRole", in_workload("batch: {role: {@}}")},
    {"spark", in_workload("spark: {@}")},
    {"stage", in_workload("spark: {stages: [{@}]}")},
    {"trace", in_workload("trace: {@}")},
    {"trace", in_workload("trace: {format: spark-events, @}")},
    {"columnWithUnit",
     in_workload(
         "trace: {file: /dev/null, format: csv, columns: {submit: a, runtime: b, cpu: {@}}}")},
    {"trace", in_workload("trace: {sources: [], @}")},
    {"overlay", "overlays: [{@}]"},
    {"overlayMatch", "overlays: [{match: {@}}]"},
    {"event", "events: [{@}]"},
    {"nodes", in_event("drain: {@}")},
    {"taintEvent", in_event("taint: {@}")},
    {"untaintEvent", in_event("untaint: {@}")},
    {"loseEvent", in_event("lose: {@}")},
    {"resizeEvent", in_event("resize: {@}")},
    {"objective", "objectives: [{@}]"},
    {"variant", "variants: [{@}]"},
    {"plan", "plan: {@}"},
    {"poolPolicy", "policies: [{@}]"},
    {"range", "plan: {vary: {a: {@}}}"},
    {"roleMatch", "policies: [{spot: true, deny: {@}}]"},
    {"waiver", "waivers: [{@}]"},
};

// What the readers say to `key` in that place.
std::string reply_to_key(std::string place, const std::string& key) {
  place.replace(place.find('@'), 1, "'" + key + "': null");
  return error_of([&] {
    const Inputs inputs =
        Inputs::parse("apiVersion: muster/v1\nkind: Scenario\n" + place, "s.yaml");
    static_cast<void>(read_variants(inputs.settings()));
    static_cast<void>(read_plan(inputs.settings()));
    return inputs.scenario();
  });
}

// Every word that the readers of a scenario have in quotation marks.
Keys words_of_readers() {
  Keys words;
  for (const char* folder : {"import/scenario", "import/workloads", "import/cloud",
                             "import/experiments", "frameworks"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(in_source_tree(folder))) {
      const std::string text = file.is_regular_file() ? contents_of(file.path()) : "";
      for (const std::string_view part : split(text, '"')) {
        const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
        if (!part.empty() && std::ranges::all_of(part, is_letter)) words.emplace(part);
      }
    }
  }
  return words;
}

// The message for an unknown key lists the known ones, unless there are many.
Keys keys_read_in(const std::string& place, Keys candidates) {
  static const Keys all_words = words_of_readers();
  constexpr std::string_view kListed = "; use one of ";
  const std::string reply = reply_to_key(place, "qqqqqqqqqqqq");
  const std::size_t list = reply.find(kListed);
  if (list == std::string::npos) return {reply};
  if (reply.ends_with("...")) {
    candidates.insert(all_words.begin(), all_words.end());
  } else {
    for (const std::string_view key :
         split(std::string_view(reply).substr(list + kListed.size()), ','))
      candidates.emplace(trimmed(key));
  }
  std::erase_if(candidates, [&](const std::string& key) {
    return reply_to_key(place, key).find("unknown key") != std::string::npos;
  });
  return candidates;
}

nlohmann::json scenario_schema() {
  return nlohmann::json::parse(contents_of(in_source_tree("schema/scenario.schema.json")));
}

TEST(Schema, HasTheKeysThatTheReadersTake) {
  const nlohmann::json definitions = scenario_schema()["definitions"];
  for (const auto& entry : definitions.items()) {
    if (entry.value().value("additionalProperties", nlohmann::json()) != false) continue;
    Keys listed;
    for (const auto& property : entry.value()["properties"].items()) listed.insert(property.key());
    Keys read;
    for (auto [at, end] = kPlacesOfMaps.equal_range(entry.key()); at != end; ++at)
      read.merge(keys_read_in(at->second, listed));
    EXPECT_THAT(listed, testing::ContainerEq(read)) << "in definitions." << entry.key();
  }
}

TEST(Schema, HasEveryTraceFormat) {
  std::vector<std::string> formats = trace_formats();
  formats.emplace_back("spark-events");
  EXPECT_THAT(scenario_schema()["definitions"]["trace"]["properties"]["format"]["enum"].get<Keys>(),
              testing::UnorderedElementsAreArray(formats));
}

}  // namespace
}  // namespace muster::test
