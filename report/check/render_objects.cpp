#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "analysis/check/scheduler_renderer.hpp"
#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "import/redaction/scheduling_keys.hpp"
#include "report/check/pod_json.hpp"
#include "report/check/render_report.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

constexpr std::int64_t kMostRenderedPods = 100'000;
constexpr std::size_t kLongestLabel = 63;

bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

// Anything but letters, digits and `also` becomes a hyphen. A long one keeps its end, where names
// from one pattern differ.
std::string as_label(std::string text, std::string_view also) {
  std::ranges::replace_if(
      text,
      [&](char letter) {
        return !is_alphanumeric(letter) && also.find(letter) == std::string_view::npos;
      },
      '-');
  text.erase(0, text.size() - std::min(text.size(), kLongestLabel));
  text.erase(text.begin(), std::ranges::find_if(text, is_alphanumeric));
  while (!text.empty() && !is_alphanumeric(text.back())) text.pop_back();
  return text.empty() ? "x" : lower_case(text);
}

// The job's roles with only the annotations that bear on scheduling, as others can hold
// credentials.
std::vector<RenderedRole> roles_to_print(const RenderedJob& job, const std::string& job_name) {
  std::vector<RenderedRole> roles = job.roles;
  for (RenderedRole& role : roles) {
    std::erase_if(role.pod.annotations,
                  [](const auto& entry) { return !is_scheduling_key(entry.first); });
  }
  for (const SchedulerPlugin* plugin : scheduler_plugins())
    plugin->answers.renderer.annotate_roles(job, job_name, roles);
  return roles;
}

class ObjectList {
 public:
  void add(const RenderedJob& job) {
    pods_ += job.job_template.pods();
    if (pods_ > kMostRenderedPods) {
      throw InputError(job.workload->origin,
                       fmt::format("there are more than {} pods to print", kMostRenderedPods),
                       "use -o table");
    }
    const std::string name = unique(as_label(job.workload->name, ""));
    const std::string group = add_group(job, name);
    std::map<std::string, int> ordinals;
    for (const RenderedRole& role : roles_to_print(job, name)) {
      const std::string stem = as_label(role.name, "");
      Json pod = {{"apiVersion", "v1"},
                  {"kind", "Pod"},
                  {"metadata", metadata_of(job, role.pod.labels)},
                  {"spec", pod_spec_json(role.pod)}};
      Json& metadata = pod["metadata"];
      metadata["labels"]["muster/role"] = as_label(role.name, "_.");
      if (!role.pod.annotations.empty()) metadata["annotations"] = role.pod.annotations;
      if (!group.empty()) job.group_owner().answers.renderer.join_pod_group(job, group, pod);
      for (const SchedulerPlugin* plugin : scheduler_plugins())
        plugin->answers.renderer.label_pod(job, pod);
      for (int i = 0; i < role.replicas; ++i) {
        metadata["name"] = fmt::format("{}-{}-{}", name, stem, ordinals[stem]++);
        items_.push_back(pod);
      }
    }
  }

  [[nodiscard]] Json take() {
    return {{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items_)}};
  }

 private:
  static Json metadata_of(const RenderedJob& job, Labels labels) {
    labels["muster/workload"] = as_label(job.workload->name, "_.");
    return {{"name", ""}, {"namespace", job.workload->name_space}, {"labels", labels}};
  }

  std::string unique(const std::string& stem) {
    std::string name = stem;
    for (int suffix = 2; !names_.insert(name).second; ++suffix)
      name = fmt::format("{}-{}", stem, suffix);
    return name;
  }

  // Adds the job's PodGroup and returns its name, or "" if it has none. A scheduler with
  // placeholders has task groups instead.
  std::string add_group(const RenderedJob& job, const std::string& job_name) {
    const SchedulerPlugin* placer = job.roles.front().plugin;
    if (!job.group || (placer != nullptr && !placer->traits.placeholder_key.empty())) return "";
    const GroupRule& rule = job.job_template.group;
    Json spec = {{"minMember", job.group->min_member}};
    if (!job.group->min_resources->empty())
      spec["minResources"] = to_json(*job.group->min_resources);
    job.group_owner().answers.renderer.complete_pod_group(job, spec);
    const std::string name = rule.name.empty() ? job_name : unique(as_label(rule.name, ""));
    Json metadata = metadata_of(job, {});
    metadata["name"] = name;
    items_.push_back({{"apiVersion", job.group_owner().traits.pod_group_api},
                      {"kind", "PodGroup"},
                      {"metadata", std::move(metadata)},
                      {"spec", std::move(spec)}});
    return name;
  }

  Json items_ = Json::array();
  std::set<std::string> names_;
  std::int64_t pods_ = 0;
};

Json list_of(std::span<const RenderedJob> jobs) {
  ObjectList list;
  for (const RenderedJob& job : jobs) list.add(job);
  return list.take();
}

// The emitter would leave "1" and "yes" unquoted, which Kubernetes would read as a number and a
// boolean.
void emit_text(YAML::Emitter& out, const std::string& text) {
  static const std::set<std::string> special = {"y",   "n",    "yes",   "no",  "on",
                                                "off", "true", "false", "null"};
  const bool plain = !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
                     !special.contains(lower_case(text));
  out << (plain ? YAML::Auto : YAML::DoubleQuoted) << text;
}

void emit(YAML::Emitter& out, const Json& json) {
  if (json.is_object()) {
    out << YAML::BeginMap;
    for (const auto& [key, value] : json.items()) {
      emit_text(out << YAML::Key, key);
      emit(out << YAML::Value, value);
    }
    out << YAML::EndMap;
  } else if (json.is_array()) {
    out << YAML::BeginSeq;
    for (const Json& item : json) emit(out, item);
    out << YAML::EndSeq;
  } else if (json.is_string()) {
    emit_text(out, json.get<std::string>());
  } else {
    out << json.dump();
  }
}

}  // namespace

std::string render_json(std::span<const RenderedJob> jobs) { return dump(list_of(jobs)) + "\n"; }

std::string render_yaml(std::span<const RenderedJob> jobs) {
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);
  emit(out, list_of(jobs));
  return std::string(out.c_str()) + "\n";
}

}  // namespace muster
