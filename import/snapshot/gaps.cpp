#include "import/snapshot/gaps.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "document/scalars.hpp"

namespace muster {
namespace {

// Both are in the order of SnapshotGap::Cause.
constexpr auto kGapCauses = std::to_array<std::pair<std::string_view, SnapshotGap::Cause>>({
    {"Forbidden", SnapshotGap::Cause::kForbidden},
    {"Failed", SnapshotGap::Cause::kFailed},
    {"NotAsked", SnapshotGap::Cause::kNotAsked},
});
constexpr auto kGapExplanations = std::to_array<std::string_view>({
    "its user may not list them",
    "the cluster failed to list them",
    "it was limited by --namespace",
});

SnapshotGap as_gap(const Value& value) {
  SnapshotGap gap{.resource = as_name(value.require("resource")),
                  .cause = as_choice(value.require("reason"), kGapCauses)};
  read_if_given(value, "listedIn", gap.listed_in, as_names);
  return gap;
}

}  // namespace

void warn_of_gaps(std::span<const SnapshotGap> gaps, const Origin& origin, Notes& notes) {
  std::map<std::pair<SnapshotGap::Cause, std::vector<std::string>>, std::vector<std::string>> alike;
  for (const SnapshotGap& gap : gaps) alike[{gap.cause, gap.listed_in}].push_back(gap.resource);
  for (const auto& [key, resources] : alike) {
    const auto& [cause, listed_in] = key;
    const std::string where =
        listed_in.empty() ? ""
                          : fmt::format(" outside the namespace{} {}",
                                        listed_in.size() > 1 ? "s" : "", joined(listed_in, ", "));
    notes.warn(origin, fmt::format("the snapshot lacks {}{}, because {}; answers take no account "
                                   "of those objects",
                                   joined(resources, ", "), where,
                                   kGapExplanations.at(static_cast<std::size_t>(cause))));
  }
}

std::string gaps_json(std::span<const SnapshotGap> gaps) {
  nlohmann::ordered_json object = {{"apiVersion", std::string(kSnapshotGroup) + "/v1"},
                                   {"kind", kSnapshotGapsKind}};
  for (const SnapshotGap& gap : gaps) {
    object["gaps"].push_back({{"resource", gap.resource},
                              {"reason", kGapCauses.at(static_cast<std::size_t>(gap.cause)).first},
                              {"listedIn", gap.listed_in}});
  }
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void warn_of_recorded_gaps(const Value& object, Notes& notes) {
  warn_of_gaps(as_list_of(object["gaps"], as_gap), object.origin.at_line(0), notes);
}

void read_snapshot_gaps(const Value& object, ObjectReading& reading) {
  warn_of_recorded_gaps(object, reading.notes());
  for (const SnapshotGap& gap : as_list_of(object["gaps"], as_gap)) {
    reading.status.gaps.push_back(gap.resource);
    reading.scenario->admission.storage.lacks_some_claims |=
        gap.resource == "persistentvolumeclaims";
  }
}

}  // namespace muster
