#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scheduler/volcano/actions/worksheet.hpp"

namespace muster::volcano {

// Allocate's search for a group with a networkTopology or subgroups. It goes through the tiers from
// the lowest, and takes the best HyperNode of the first tier in which the pods can be placed.
//
// Volcano tries every HyperNode of a tier and then scores them. A score does not depend on the try,
// so this tries them from the best down, and skips those whose count of room is too low.
class HyperNodeSearch {
 public:
  explicit HyperNodeSearch(Session& session);

  // Places the group's next pods. If it places any, the group is then ready or pipelined.
  void place(Worksheet& sheet, Statement& statement);

  // Whether counts alone show that the pods which the group lacks would fit without its topology.
  [[nodiscard]] bool surely_fits_anywhere(const Worksheet& sheet);

 private:
  // Pods of one class, without which a try cannot succeed.
  struct Demand {
    ClassId cls = kNo<ClassId>;
    int count = 0;
    bool is_only_class = false;
  };

  // The HyperNodes that a group or subgroup may be tried in.
  struct Scope {
    std::optional<TierLimit> limit;
    DomainId within = DomainTree::kRoot;
    DomainId allocated = kNo<DomainId>;
    // What a HyperNode must have free in sum, unless one is allocated. Null for nothing.
    const Amounts* minimum = nullptr;
    Demand demand;
    // Whether room for the demand shows that `minimum` is free.
    bool demand_covers_minimum = false;
  };

  struct Candidate {
    double score = 0;
    // The share of the subgroup's pods that are in it, which settles a tie.
    double peers = 0;
    std::size_t lot = 0;
    DomainId domain{};

    auto operator<=>(const Candidate&) const = default;
  };

  [[nodiscard]] Demand demand_of(const Worksheet& sheet, std::span<const Worksheet::Progress> parts,
                                 const SubGroup* subgroup) const;
  [[nodiscard]] const SubGroup* subgroup_at(const Worksheet& sheet, std::size_t part) const;
  [[nodiscard]] Amounts request_of(const SubGroup& subgroup, bool only_pending) const;
  [[nodiscard]] DomainId search_root(const Scope& scope, int tier) const;
  // Gives `try_tier` the HyperNodes of one tier after another, until it returns true.
  template <typename Try>
  void for_each_tier(GroupId group, const Scope& scope, Try try_tier);

  [[nodiscard]] bool is_one_search(const Worksheet& sheet) const;
  bool place_job_in_best(Worksheet& sheet, std::span<const DomainId> domains, Statement& statement);
  // Each returns the score of the HyperNodes that were taken, or nothing if no pod was placed.
  std::optional<double> place_parts(Worksheet& sheet, DomainId within, Statement& statement);
  std::optional<double> place_part(Worksheet& sheet, std::size_t part, DomainId within,
                                   bool peers_settle_ties, Statement& statement);
  [[nodiscard]] std::vector<Candidate> rated(std::span<const DomainId> domains,
                                             const SubGroup& subgroup, bool counts_peers) const;
  // Returns what is then untried, or nothing if the part's pods do not fit.
  std::optional<Untried> try_part_in(const Worksheet& sheet, std::size_t part, DomainId domain,
                                     Statement& statement);
  [[nodiscard]] DomainId widened(DomainId allocated, DomainId taken) const;

  Session* session_;
  Cluster* cluster_;
  // Null without the plugin network-topology-aware. The whole cluster is then the only HyperNode.
  HyperNodes* hypernodes_;
  bool has_tiers_;
  double weight_;
};

}  // namespace muster::volcano
