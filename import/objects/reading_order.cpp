#include "import/objects/reading_order.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <tuple>

#include "document/packing.hpp"
#include "import/experiments/fingerprint.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

// Identifies the program that an object configures. Empty if there is none.
std::string_view configured_by(const Value& object, const ObjectName& name) {
  for (const SchedulerFile* file : scheduler_files()) {
    if (name.kind == file->kind) return file->key;
  }
  if (name.kind != "ConfigMap" || !object["data"].is_map()) return "";
  for (const SchedulerFile* file : scheduler_files()) {
    if (object["data"].find(file->key) != nullptr) return file->key;
  }
  return platform_configured_by(name);
}

struct ReadingKey {
  // Empty unless it is a configuration that keeps its order among the inputs.
  std::string_view program;
  ObjectName name;

  [[nodiscard]] auto key() const {
    return std::tie(program, name.kind, name.group, name.name_space, name.name);
  }
  // Whether several objects may have this key. If not, the later of two replaces the earlier.
  [[nodiscard]] bool holds_many() const {
    return program.empty() && (name.name.empty() || describes_jobs(name));
  }
};

ReadingKey reading_key_of(const Value& object) {
  ObjectName name = name_of_object(object);
  const std::string_view program = configured_by(object, name);
  if (program.empty()) return {"", std::move(name)};
  if (!is_from_cluster(object)) return {program, {}};
  // A ConfigMap of defaults is read first, so that the other overrides it.
  for (const SchedulerFile* file : scheduler_files()) {
    if (name.name == file->defaults_config_map) name.name.clear();
  }
  return {"", std::move(name)};
}

}  // namespace

std::vector<std::size_t> reading_order(std::span<const Value> objects) {
  std::vector<ReadingKey> keys(objects.size());
  std::ranges::transform(objects, keys.begin(), reading_key_of);
  // Objects with the same key are ordered by a hash of their contents.
  std::map<std::size_t, std::uint64_t> prints;
  const auto print_of = [&](std::size_t index) {
    const auto [known, is_new] = prints.try_emplace(index);
    if (is_new) {
      Fingerprint print;
      print.add(unpacked(objects[index]));
      known->second = print.value();
    }
    return known->second;
  };
  const auto file_of = [&](std::size_t index) {
    const auto& source = objects[index].origin.source;
    return std::filesystem::path(source ? *source : "").filename();
  };
  std::vector<std::size_t> order(objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t one, std::size_t other) {
    if (const auto by_name = keys[one].key() <=> keys[other].key(); std::is_neq(by_name))
      return std::is_lt(by_name);
    if (!keys[one].holds_many()) return false;
    // An edit must not swap two jobs of one name, which `check --base` tells apart by their order.
    if (!keys[one].name.name.empty() && file_of(one) != file_of(other))
      return file_of(one) < file_of(other);
    return print_of(one) < print_of(other);
  });
  return order;
}

}  // namespace muster
