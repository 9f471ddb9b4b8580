#include "frameworks/argo/pod_builder.hpp"

#include <algorithm>
#include <set>

#include "document/json.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "frameworks/argo/merge.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/scheduling_keys.hpp"

namespace muster::argo {
namespace {

constexpr std::string_view kPlacementFields =
    "affinity hostNetwork nodeName nodeSelector overhead preemptionPolicy priority "
    "priorityClassName resourceClaims resources runtimeClassName schedulerName schedulingGates "
    "schedulingGroup tolerations topologySpreadConstraints";

constexpr std::string_view kAgentContainer =
    "resources: {requests: {cpu: 10m, memory: 64M}, limits: {cpu: 100m, memory: 256M}}";

bool is_set(const Value& value) { return !value.items.empty() || !value.text.empty(); }

// The first that is set, or else a null.
Value first_set(std::initializer_list<const Value*> choices) {
  for (const Value* each : choices) {
    if (is_set(*each) || (each->key == "affinity" && each->is_map())) return *each;
  }
  return {};
}

Value container_named(const Value& container, const std::string& name, const Origin& origin) {
  Value copy = read_part_of_container(container);
  if (!copy.origin.source) copy.origin = origin;
  put(copy, "name", Value::scalar(copy.origin, "name", name));
  return copy;
}

std::vector<Value> main_containers_of(const PodSources& sources) {
  const Value& body = sources.called[sources.type];
  const auto with_defaults = [&](const Value& own) {
    return merged(sources.controller["mainContainer"], own, MergeSchema::kWorkflowSpec);
  };
  if (sources.type == "containerSet") {
    return as_list_of(body["containers"], [&](const Value& each) {
      const std::string name = as_text(each["name"]);
      return container_named(with_defaults(each), name.empty() ? "main" : name, body.origin);
    });
  }
  const bool runs_executor = sources.type == "resource" || sources.type == "data";
  return {container_named(
      with_defaults(runs_executor ? sources.controller["executor"].only({"resources"}) : body),
      "main", body.origin)};
}

// Argo puts `wait` first. Here the main container is, because overlays change the first.
void add_containers(const PodSources& sources, Value& spec) {
  const Value& called = sources.called;
  const Value executor = sources.controller["executor"].only({"resources"});
  std::vector<Value> containers = main_containers_of(sources);
  const bool saves_logs =
      first_set({&called["archiveLocation"]["archiveLogs"], &sources.workflow["archiveLogs"]})
          .text == "true";
  if (sources.type != "data" && (sources.type != "resource" || saves_logs))
    containers.push_back(container_named(executor, "wait", called.origin));
  append_to(containers, as_list_of(called["sidecars"], read_part_of_container));
  std::vector<Value> first = {container_named(executor, "init", called.origin)};
  append_to(first, as_list_of(called["initContainers"], read_part_of_container));
  put(spec, "containers", list_of(called.origin, std::move(containers)));
  put(spec, "initContainers", list_of(called.origin, std::move(first)));
}

void add_agent_containers(const Origin& origin, Value& spec) {
  const Value agent = parse_yaml(std::string(kAgentContainer), {}).front();
  put(spec, "containers", list_of(origin, {container_named(agent, "main", origin)}));
  put(spec, "initContainers", list_of(origin, {container_named(agent, "init", origin)}));
}

// The innermost level that has a setting gives all of it.
void add_constraints(const PodSources& sources, Value& spec) {
  const Value& called = sources.called;
  const Value& workflow = sources.workflow;
  for (const char* key : {"nodeSelector", "affinity", "tolerations"})
    put(spec, key, first_set({&called[key], &sources.boundary[key], &workflow[key]}));
  for (const char* key : {"schedulerName", "resourceClaims"})
    put(spec, key, first_set({&called[key], &workflow[key]}));
  put(spec, "priorityClassName",
      first_set({&called["priorityClassName"], &workflow["podPriorityClassName"]}));
  put(spec, "resources", first_set({&called["podResources"], &workflow["podResources"]}));
  put(spec, "hostNetwork", workflow["hostNetwork"]);
}

// A claim that the workflow makes for itself binds like that of an ephemeral volume.
Value volume_of_claim_template(const Value& claim) {
  Value ephemeral = empty_map(claim.origin);
  put(ephemeral, "volumeClaimTemplate", claim.only({"spec"}));
  Value volume = claim["metadata"].only({"name"});
  put(volume, "ephemeral", std::move(ephemeral));
  return volume;
}

// A pod has only the volumes that its containers mount, and the executor's emptyDir.
void add_volumes(const PodSources& sources, Value& spec) {
  const Variables& variables = sources.variables;
  std::set<std::string> mounted;
  const auto add_mounts = [&](const Value& container) {
    for (const Value& mount : container["volumeMounts"].list())
      mounted.insert(variables.text_of(mount["name"]));
  };
  add_mounts(sources.called["containerSet"]);
  for (const char* key : {"containers", "initContainers"})
    std::ranges::for_each(spec[key].list(), add_mounts);
  const bool mounts_any = std::ranges::any_of(mounted, is_unknown);
  std::vector<Value> offered = sources.called["volumes"].items;
  append_to(offered, sources.workflow["volumes"].items);
  append_to(offered,
            as_list_of(sources.workflow["volumeClaimTemplates"], volume_of_claim_template));
  std::vector<Value> volumes = parse_yaml("{name: var-run-argo, emptyDir: {}}", {});
  for (Value& volume : offered) {
    if (mounted.erase(variables.text_of(volume["name"])) > 0 || mounts_any)
      volumes.push_back(std::move(volume));
  }
  put(spec, "volumes", list_of(spec.origin, std::move(volumes)));
}

// Whether what is unknown hides which containers or volumes a patch changes.
bool hides_its_targets(const Value& patch) {
  return std::ranges::any_of(patch.items, [](const Value& field) {
    if (!is_among(field.key, "containers initContainers volumes")) return false;
    return is_unknown(field.text) || std::ranges::any_of(field.items, [](const Value& entry) {
             return is_unknown(entry.is_map() ? entry["name"].text : entry.text);
           });
  });
}

class UnknownRemover {
 public:
  explicit UnknownRemover(std::vector<Unmodelled>& found) : found_(&found) {}

  void add(const Value& field, const std::string& setting) {
    std::string what = "the run-time value of " + setting;
    if (std::ranges::count(*found_, what, &Unmodelled::what) == 0)
      found_->push_back({field.origin, std::move(what)});
  }

  void clean_spec(Value& spec) {
    for (Value& field : spec.items) {
      if (is_among(field.key, "containers initContainers")) {
        for (Value& container : field.items) clean_container(container);
      } else if (field.key == "volumes") {
        std::erase_if(field.items, [&](const Value& volume) { return has_unknown_claim(volume); });
      } else if (field.key == "nodeSelector") {
        clean_entries(field, "nodeSelector");
      }
    }
    std::erase_if(spec.items, [&](const Value& field) {
      if (is_among(field.key, "containers initContainers volumes") || !holds_unknown(field))
        return false;
      if (is_among(field.key, kPlacementFields)) add(field, field.key);
      return true;
    });
  }

  void clean_entries(Value& map, const std::string& setting) {
    std::erase_if(map.items, [&](const Value& entry) {
      if (!holds_unknown(entry)) return false;
      add(entry, is_unknown(entry.key) ? setting : setting + "." + entry.key);
      return true;
    });
  }

 private:
  void clean_container(Value& container) {
    container = read_part_of_container(container);
    std::erase_if(container.items, [](const Value& field) { return field.key == "volumeMounts"; });
    for (Value& field : container.items) {
      if (field.key == "name" && is_unknown(field.text)) field.text = "container";
      if (field.key != "resources") continue;
      for (Value& part : field.items) clean_entries(part, "resources." + part.key);
      clean_entries(field, "resources");
    }
    clean_entries(container, "container");
  }

  bool has_unknown_claim(const Value& volume) {
    const Value& claim = volume["persistentVolumeClaim"]["claimName"];
    const Value& made = volume["ephemeral"]["volumeClaimTemplate"]["spec"]["storageClassName"];
    const Value& field = is_unknown(claim.text) ? claim : made;
    if (is_unknown(field.text)) add(field, "a volume's " + field.key);
    return is_unknown(field.text);
  }

  std::vector<Unmodelled>* found_;
};

Value metadata_of(const PodSources& sources, const Value& spec, UnknownRemover& remover) {
  const Value written = merged(sources.workflow["podMetadata"], sources.called["metadata"],
                               MergeSchema::kWorkflowSpec)
                            .only({"labels", "annotations"});
  Value metadata = sources.variables.substituted(written);
  drop_computed_metadata(metadata, json_text(written), spec);
  for (Value& map : metadata.items) remover.clean_entries(map, map.key);
  Value labels = merged(empty_map(spec.origin), metadata["labels"], MergeSchema::kWorkflowSpec);
  put(labels, "workflows.argoproj.io/workflow",
      Value::scalar(spec.origin, "", sources.variables.substitute("{{workflow.name}}")));
  put(metadata, "labels", std::move(labels));
  return metadata;
}

void drop_computed_entries(Value& value, const std::string& written,
                           const std::set<std::string>& selected) {
  if (value.key != "labels" && value.key != "annotations") {
    for (Value& item : value.items) drop_computed_entries(item, written, selected);
    return;
  }
  const auto is_written = [&](const std::string& text) {
    return !is_unknown(text) && written.find(text) != std::string::npos;
  };
  std::erase_if(value.items, [&](const Value& entry) {
    return !is_scheduling_key(entry.key) && !selected.contains(entry.key) &&
           !(is_written(entry.key) && is_written(entry.text));
  });
}

}  // namespace

Value read_part_of_container(const Value& container) {
  return container.only({"name", "ports", "resources", "restartPolicy", "volumeMounts"});
}

void drop_computed_metadata(Value& value, const std::string& written, const Value& selecting) {
  std::set<std::string> selected;
  add_selected_labels(copy_of(selecting), selected);
  drop_computed_entries(value, written, selected);
}

Manifest build_pod(const PodSources& given) {
  const Origin& origin = given.called.origin;
  const bool is_agent = given.type == "http" || given.type == "plugin";
  // The agent's pod serves the whole workflow, and so takes nothing from a template.
  const Value none;
  const PodSources sources{given.controller,
                           given.workflow,
                           is_agent ? none : given.boundary,
                           is_agent ? none : given.called,
                           given.type,
                           given.variables};
  Manifest pod{.value = empty_map(origin)};
  UnknownRemover remover(pod.unknown);
  Value spec = empty_map(origin, "spec");
  add_constraints(sources, spec);
  if (is_agent) {
    add_agent_containers(origin, spec);
  } else {
    add_containers(sources, spec);
    add_volumes(sources, spec);
  }
  if (given.type == "plugin") pod.unknown.push_back({origin, "the executor plugin's container"});
  spec = sources.variables.substituted(std::move(spec));
  for (const Value* level : {&sources.workflow, &sources.called}) {
    const Value* text = level->find("podSpecPatch");
    if (text == nullptr) continue;
    const std::optional<Value> patch = parse_embedded_map(sources.variables.substituted(*text));
    if (patch && !hides_its_targets(*patch)) {
      spec = merged(std::move(spec), *patch, MergeSchema::kPodSpec);
    } else {
      remover.add(*text, text->key);
    }
  }
  spec.origin = origin;
  remover.clean_spec(spec);
  put(pod.value, "metadata", metadata_of(sources, spec, remover));
  put(pod.value, "spec", std::move(spec));
  return pod;
}

}  // namespace muster::argo
