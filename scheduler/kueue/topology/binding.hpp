#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scheduler/core/group_binding.hpp"
#include "scheduler/kueue/details.hpp"

namespace muster::kueue {

// The part of binding a job that concerns topology. A `role` is an index into the request's parts.
class TopologyBinder {
 public:
  // Why the job can never be admitted, or never run.
  struct Fault {
    Reason reason = Reason::kTopology;
    // For a warning: the rule under which `check` reports it, if any.
    std::string_view rule;
    std::string text;
    std::string remedy;
  };

  // `queue` may be null. The job then gets no domains, as when the inputs lack the topology.
  TopologyBinder(const JobRequest& request, const Catalog& catalog,
                 const KueueConfig::ClusterQueue* queue);

  // Without the node selector that Kueue added for a dump's assignment, as that may change.
  [[nodiscard]] PodTemplate pod_of(std::size_t role) const;
  // Whether the flavor suits the role, and every role that must get the same one.
  [[nodiscard]] bool suits(std::size_t role, const KueueConfig::Flavor& flavor) const;
  // Whether the flavor has a topology just if the role asks for one, with the levels that it names.
  [[nodiscard]] bool allows(std::size_t role, const KueueConfig::Flavor& flavor,
                            const std::vector<ResourceNeed>& needs) const;
  // For a role whose request `allows` no flavor that would suit it otherwise.
  [[nodiscard]] Fault mismatch_of(std::size_t role, const std::string& queue_name) const;

  // Completes the job's pod sets, of which there is one for each role so far.
  void finish(std::vector<PodSet>& sets, AdmissionSpec& admission);
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  // Settings that Kueue takes, and that will not work as meant.
  [[nodiscard]] const std::vector<Fault>& warnings() const { return warnings_; }

 private:
  struct NamedSet {
    std::string name;
    std::vector<std::size_t> roles;
    TopologyPodSet set;
    // Null unless a dump has assigned it domains.
    const DumpedPodSet* dumped = nullptr;
  };

  // The roles that must get the same flavors as this one, itself among them.
  [[nodiscard]] std::vector<std::size_t> companions_of(std::size_t role) const;
  void warn_of_idle_keys();
  void add_role(std::size_t role, bool is_implied);
  void pair_up(NamedSet& own);
  void check_labels(const PodSet& set);
  void check(const NamedSet& own, const std::vector<PodSet>& sets);
  void add_dumped_set(const std::string& name, const DumpedPodSet& dumped,
                      std::vector<PodSet>& sets, AdmissionSpec& admission) const;
  // Null if the role gets no domains.
  [[nodiscard]] const NamedSet* set_of(std::size_t role) const;
  void refuse(std::string text, std::string remedy);

  const JobRequest* request_;
  const Catalog* catalog_;
  const KueueConfig* config_;
  // Null unless a dump has the job's admission.
  const DumpedAdmission* dumped_ = nullptr;
  bool knows_topology_ = false;
  std::vector<NamedSet> sets_;
  // By role, an index into `sets_`.
  std::vector<std::optional<std::size_t>> set_indices_;
  std::optional<Fault> fault_;
  std::vector<Fault> warnings_;
};

// The name of the pod set that a dump's pod belongs to. Empty if the pod does not say.
[[nodiscard]] std::string pod_set_named_by(const PodTemplate& pod);

}  // namespace muster::kueue
