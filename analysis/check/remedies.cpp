#include "analysis/check/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"

namespace muster {
namespace {

using FindingKey = std::tuple<std::string, std::string, std::string, std::string>;

FindingKey key_of(const Finding& finding) {
  return {finding.workload, finding.rule, finding.role, finding.subject};
}

// Puts edited copies of the nodes and quotas in place of a Rendering's, for as long as it exists.
class ChangedCluster {
 public:
  ChangedCluster(const Remedy& remedy, Rendering& rendering) : rendering_(&rendering) {
    if (remedy.edit_nodes) remedy.edit_nodes(nodes_.emplace(rendering.nodes()));
    if (remedy.edit_quotas)
      remedy.edit_quotas(quotas_.emplace(rendering.scenario().admission.quotas));
    exchange();
  }
  ChangedCluster(const ChangedCluster&) = delete;
  ChangedCluster& operator=(const ChangedCluster&) = delete;
  ~ChangedCluster() { exchange(); }

 private:
  void exchange() {
    if (nodes_) rendering_->swap_nodes(*nodes_);
    if (quotas_) rendering_->swap_quotas(*quotas_);
  }

  Rendering* rendering_;
  std::optional<std::vector<EmptyNodeSet>> nodes_;
  std::optional<std::vector<QuotaLimit>> quotas_;
};

// What `check` finds once a remedy is applied.
struct Rerun {
  std::set<FindingKey> findings;
  // The rules of the findings that are new or graver.
  std::set<std::string> new_faults;
  std::set<std::string> new_notes;
  bool is_refused = false;
};

class RemedyTrials {
 public:
  RemedyTrials(const Findings& known, Rendering& rendering, const Reviewer& review)
      : rendering_(&rendering), review_(&review) {
    for (const Finding& finding : known) {
      auto& gravest = known_[key_of(finding)];
      gravest = std::max(gravest, finding.severity);
    }
    for (const Workload& workload : rendering.scenario().workloads)
      workloads_[workload.name] = &workload;
  }

  void settle(Finding& finding) {
    const Workload& workload = *workloads_.at(finding.workload);
    std::set<std::string> brought;
    for (const Remedy& remedy : proposals_for(finding, workload)) {
      const Rerun& rerun = rerun_of(remedy, workload);
      if (rerun.is_refused || rerun.findings.contains(key_of(finding))) continue;
      brought.insert(rerun.new_faults.begin(), rerun.new_faults.end());
      if (!rerun.new_faults.empty()) continue;
      finding.remedy = remedy.text;
      if (!rerun.new_notes.empty())
        finding.remedy += "; that brings the note " + listed(rerun.new_notes);
      if (remedy.origin.source) finding.origin = remedy.origin;
      finding.is_rerun = true;
      return;
    }
    finding.remedy =
        fmt::format("no single change that was tried is enough{}; you may have to {}",
                    brought.empty() ? "" : " without bringing " + listed(brought), finding.remedy);
  }

 private:
  static std::string listed(const std::set<std::string>& rules) {
    return joined({rules.begin(), rules.end()}, " or ");
  }

  [[nodiscard]] Remedies proposals_for(const Finding& finding, const Workload& workload) const {
    const RenderedJob job =
        rendering_->render(workload, workload.templates[finding.job_template], 1);
    const auto role = std::ranges::find(job.roles, finding.role, &Role::name);
    return finding.propose(job, role == job.roles.end() ? job.roles.front() : *role, *rendering_);
  }

  // The result holds until the next call.
  const Rerun& rerun_of(const Remedy& remedy, const Workload& workload) {
    if (!remedy.is_for_all) return latest_ = run(remedy, std::span(&workload, 1));
    const auto [entry, is_new] = for_all_.try_emplace({remedy.text, remedy.origin.text()});
    if (is_new) entry->second = run(remedy, rendering_->scenario().workloads);
    return entry->second;
  }

  [[nodiscard]] Rerun run(const Remedy& remedy, std::span<const Workload> workloads) const {
    const ChangedCluster changed(remedy, *rendering_);
    Rerun rerun;
    for (const Workload& workload : workloads) review_copy(workload, remedy, rerun);
    return rerun;
  }

  void review_copy(Workload workload, const Remedy& remedy, Rerun& rerun) const {
    if (remedy.edit_workload) remedy.edit_workload(workload);
    try {
      for (const Finding& finding : (*review_)(workload)) {
        const auto before = known_.find(*rerun.findings.insert(key_of(finding)).first);
        if (before != known_.end() && finding.severity <= before->second) continue;
        (finding.severity == Severity::kNote ? rerun.new_notes : rerun.new_faults)
            .insert(finding.rule);
      }
    } catch (const InputError&) {
      // The API server would refuse the changed pod, as when it falls below a LimitRange.
      rerun.is_refused = true;
    }
  }

  Rendering* rendering_;
  const Reviewer* review_;
  std::map<FindingKey, std::optional<Severity>> known_;
  std::map<std::string, const Workload*> workloads_;
  Rerun latest_;
  // By the text and origin of the remedy.
  std::map<std::pair<std::string, std::string>, Rerun> for_all_;
};

}  // namespace

Remedy editing_job(std::string text, std::function<void(JobTemplate&)> edit) {
  return {std::move(text), [edit = std::move(edit)](Workload& workload) {
            std::ranges::for_each(workload.templates, edit);
          }};
}

Remedy editing_pod(std::string text, const std::string& role,
                   std::function<void(PodTemplate&)> edit) {
  return editing_job(std::move(text), [role, edit = std::move(edit)](JobTemplate& job_template) {
    for (Role& each : job_template.roles) {
      if (each.name != role) continue;
      edit(each.pod);
      each.credit({"the remedy"});
    }
  });
}

void rerun_remedies(Findings& findings, const Findings& known, Rendering& rendering,
                    const Reviewer& review) {
  RemedyTrials trials(known, rendering, review);
  for (Finding& finding : findings) {
    if (finding.propose != nullptr) trials.settle(finding);
  }
}

}  // namespace muster
