// The rules on pools that a role can use and should not, and on its tolerations.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/check/placement_remedies.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

std::string pool_list(const std::set<std::string>& pools) {
  return joined({pools.begin(), pools.end()}, ", ");
}

bool has_gpu(const ResourceList& resources) {
  return std::ranges::any_of(resources, [](const auto& entry) {
    const bool is_gpu =
        entry.first.find("gpu") != std::string::npos || entry.first.starts_with("nvidia.com/");
    return is_gpu && !entry.second.is_zero();
  });
}

bool are_gpu_nodes(const EmptyNodeSet& nodes) { return has_gpu(nodes.room); }

bool are_spot_nodes(const EmptyNodeSet& nodes) { return nodes.spot; }

bool is_replaced(const Role& role) { return role.on_loss.if_deleted == LossAction::kReplace; }

// Only a job that survives the loss of a worker has such a role. In any other, keeping one pod off
// spot nodes gains little.
bool is_weak_point(const Role& role, const JobTemplate& job_template) {
  return role.kind == RoleKind::kCoordinator && !is_replaced(role) &&
         std::ranges::any_of(job_template.roles, [](const Role& each) {
           return each.kind == RoleKind::kWorker && is_replaced(each);
         });
}

Remedies ways_off_spot(const RenderedJob& /*job*/, const RenderedRole& role,
                       const Rendering& rendering) {
  Remedies remedies = keeping_off(role, are_spot_nodes);
  const auto is_welcome = [](const Workload& workload, const Role& each) {
    return !is_weak_point(each, workload.templates.front());
  };
  remedies.push_back(
      tainting({are_spot_nodes, "spot", is_welcome, "the pods that may be lost"}, rendering));
  return remedies;
}

Remedies ways_off_gpus(const RenderedJob& /*job*/, const RenderedRole& role,
                       const Rendering& rendering) {
  Remedies remedies = keeping_off(role, are_gpu_nodes);
  const auto is_unguarded = [](const EmptyNodeSet& nodes) {
    return are_gpu_nodes(nodes) && nodes.kind.taints.empty();
  };
  const auto is_welcome = [](const Workload&, const Role& each) {
    return has_gpu(requests_of(each.pod));
  };
  // Where the taint is missing, it is the one change that serves every job.
  remedies.insert(
      usable_pools(role, is_unguarded).empty() ? remedies.end() : remedies.begin(),
      tainting({are_gpu_nodes, "nvidia.com/gpu", is_welcome, "only the pods with a GPU"},
               rendering));
  return remedies;
}

// Whether a toleration is added automatically with a resource request, in case its nodes are
// tainted. The user cannot remove such a toleration by itself.
bool is_automatic(const SettingSource& source) {
  return source.setting == "admission" || source.setting == "accelerator" ||
         source.setting == "add-tolerations-for-extended-resources";
}

// The toleration gives way to one for the taint that it may have been meant for, or else goes.
Proposer ways_to_use(const Toleration& toleration, const std::set<Taint>& taints) {
  std::optional<Toleration> meant;
  for (const Taint& taint : taints) {
    if (!meant && (taint.key == toleration.key || typo_for(toleration.key, {taint.key})))
      meant = toleration_of(taint);
  }
  return [toleration, meant](const RenderedJob&, const RenderedRole& role, const Rendering&) {
    Remedies remedies;
    if (meant) {
      remedies.push_back(editing_pod(
          "change it to " + meant->text(), role.name, [toleration, to = *meant](PodTemplate& pod) {
            std::ranges::replace(pod.constraints.tolerations, toleration, to);
          }));
    }
    remedies.push_back(editing_pod("remove it", role.name, [toleration](PodTemplate& pod) {
      std::erase(pod.constraints.tolerations, toleration);
    }));
    return remedies;
  };
}

// The lasting taints of these nodes that the role tolerates only through a toleration with no key.
std::vector<Taint> taints_lifted_blindly(const RenderedRole& role, const EmptyNodeSet& nodes) {
  std::vector<Taint> taints = nodes.kind.taints;
  std::erase_if(taints, [&](const Taint& taint) {
    return taint.effect == TaintEffect::kPreferNoSchedule || is_passing_taint(taint.key) ||
           std::ranges::any_of(role.pod.constraints.tolerations, [&](const Toleration& each) {
             return !each.key.empty() && each.tolerates(taint);
           });
  });
  return taints;
}

Remedies ways_to_name_taints(const RenderedJob& /*job*/, const RenderedRole& role,
                             const Rendering& /*rendering*/) {
  constexpr std::size_t kMostChoices = 4;
  std::set<std::vector<Taint>> choices = {{}};
  for (const PoolAccess& each : role.access) {
    if (each.pods > 0 && choices.size() <= kMostChoices)
      choices.insert(taints_lifted_blindly(role, *each.nodes));
  }
  Remedies remedies;
  for (const std::vector<Taint>& taints : choices) {
    std::vector<Toleration> named;
    std::vector<std::string> texts;
    texts.reserve(taints.size());
    for (const Taint& taint : taints)
      texts.push_back(named.emplace_back(toleration_of(taint)).text());
    remedies.push_back(
        editing_pod(named.empty() ? "remove it" : "replace it with " + joined(texts, " and "),
                    role.name, [named](PodTemplate& pod) {
                      std::erase_if(pod.constraints.tolerations,
                                    [](const Toleration& each) { return each.key.empty(); });
                      append_to(pod.constraints.tolerations, named);
                    }));
  }
  return remedies;
}

}  // namespace

Findings find_drivers_on_spot(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (!is_weak_point(role, job.job_template)) continue;
    const std::set<std::string> pools = usable_pools(role, are_spot_nodes);
    if (pools.empty()) continue;
    findings.push_back({.message = fmt::format(
                            "it can land on spot nodes ({}), and the job's work is lost with it",
                            pool_list(pools)),
                        .remedy = "add on-demand nodes for it, and select them",
                        .role = role.name,
                        .propose = ways_off_spot});
  }
  return findings;
}

Findings find_cpu_pods_on_gpu_nodes(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (has_gpu(requests_of(role.pod))) continue;
    const std::set<std::string> pools = usable_pools(role, are_gpu_nodes);
    if (pools.empty()) continue;
    findings.push_back(
        {.message = fmt::format("it asks for no GPU, and can take the CPUs of GPU nodes ({})",
                                pool_list(pools)),
         .remedy = "give the GPU nodes a tainted pool of their own, beside one without GPUs",
         .role = role.name,
         .propose = ways_off_gpus});
  }
  return findings;
}

Findings find_unused_tolerations(const RenderedJob& job, const Rendering& rendering) {
  std::set<Taint> taints;
  for (const EmptyNodeSet& nodes : rendering.nodes())
    taints.insert(nodes.kind.taints.begin(), nodes.kind.taints.end());
  for (const ScriptedEvent& event : rendering.scenario().events) taints.insert(event.taint);
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    for (const Toleration& toleration : role.pod.constraints.tolerations) {
      const SettingSource source =
          role.provenance.source_of({PlacementField::Kind::kToleration, toleration.text()});
      if (role.access.empty() || toleration.key.empty() || is_passing_taint(toleration.key) ||
          is_automatic(source) || std::ranges::any_of(taints, [&](const Taint& each) {
            return toleration.tolerates(each);
          }))
        continue;
      findings.push_back(
          {.message = fmt::format("its toleration {} matches no taint", toleration.text()),
           .remedy = "taint the nodes that it is meant for",
           .origin = source.origin,
           .role = role.name,
           .subject = toleration.text(),
           .propose = ways_to_use(toleration, taints)});
    }
  }
  return findings;
}

Findings find_blanket_tolerations(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    for (const Toleration& toleration : role.pod.constraints.tolerations) {
      if (!toleration.key.empty()) continue;
      const std::set<std::string> pools = usable_pools(role, [&](const EmptyNodeSet& nodes) {
        return std::ranges::any_of(taints_lifted_blindly(role, nodes),
                                   [&](const Taint& each) { return toleration.tolerates(each); });
      });
      if (pools.empty()) continue;
      findings.push_back(
          {.message =
               fmt::format("its toleration with no key matches every taint, and lets it onto "
                           "tainted nodes ({})",
                           pool_list(pools)),
           .remedy = "name the taints that it should tolerate",
           .origin = role.origin_of(PlacementField::Kind::kToleration, toleration.text()),
           .role = role.name,
           .propose = ways_to_name_taints});
    }
  }
  return findings;
}

}  // namespace muster
