#pragma once

#include <boost/container/small_vector.hpp>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/core/state/catalog.hpp"
#include "scheduler/kueue/details.hpp"

namespace muster::kueue {

// One resource of one flavor.
struct FlavorResource {
  int flavor = 0;
  ResourceId resource = 0;

  bool operator==(const FlavorResource&) const = default;
};

using FlavorResources = boost::container::small_vector<FlavorResource, 4>;

// An amount of one FlavorResource.
struct FlavorAmount {
  FlavorResource flavor_resource;
  Int128 amount = 0;

  bool operator==(const FlavorAmount&) const = default;
};

// Each FlavorResource appears at most once.
using Usage = boost::container::small_vector<FlavorAmount, 4>;

[[nodiscard]] Int128 amount_in(const Usage& usage, FlavorResource flavor_resource);
void add_use(Usage& usage, FlavorAmount use);

// The dominant resource share of fair sharing: the largest ratio of borrowed to lendable quota,
// divided by the weight.
struct DominantShare {
  // The member borrows although its weight is 0, which ranks it above every member with a weight.
  bool weightless = false;
  double value = 0;

  [[nodiscard]] bool borrows() const { return value > 0; }
  auto operator<=>(const DominantShare&) const = default;
};

// The quotas of the ClusterQueues and their cohorts, and how much of each is in use.
class QuotaTree {
 public:
  // The index of a ClusterQueue or a cohort. The queues come first, in the order of
  // KueueConfig::queues.
  using MemberId = std::size_t;
  static constexpr MemberId kNobody = std::numeric_limits<MemberId>::max();

  explicit QuotaTree(const Catalog& catalog);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t queue_count() const { return queue_count_; }
  [[nodiscard]] bool is_queue(MemberId member) const { return member < queue_count_; }
  [[nodiscard]] const KueueConfig::ClusterQueue& rules(MemberId queue) const;
  [[nodiscard]] MemberId parent(MemberId member) const { return members_[member].parent; }
  [[nodiscard]] MemberId root(MemberId member) const { return members_[member].root; }
  // Queues before cohorts.
  [[nodiscard]] std::span<const MemberId> children(MemberId cohort) const {
    return members_[cohort].children;
  }
  [[nodiscard]] bool contains(MemberId outer, MemberId inner) const;

  // The member's nominal quota, plus what its children lend.
  [[nodiscard]] Int128 quota(MemberId member, FlavorResource flavor_resource) const {
    return at(member, flavor_resource).quota;
  }
  [[nodiscard]] Int128 used(MemberId member, FlavorResource flavor_resource) const {
    return at(member, flavor_resource).used;
  }
  [[nodiscard]] std::optional<Int128> borrowing_limit(MemberId member,
                                                      FlavorResource flavor_resource) const {
    return at(member, flavor_resource).borrowing_limit;
  }
  // The unused part of the quota that the member's lendingLimit keeps from its cohort.
  [[nodiscard]] Int128 local_available(MemberId member, FlavorResource flavor_resource) const;
  [[nodiscard]] Int128 available(MemberId member, FlavorResource flavor_resource) const;
  // What would be available if nothing were in use.
  [[nodiscard]] Int128 potential_available(MemberId member, FlavorResource flavor_resource) const;
  [[nodiscard]] bool borrows_with(MemberId member, FlavorResource flavor_resource,
                                  Int128 more) const {
    return used(member, flavor_resource) + more > quota(member, flavor_resource);
  }
  [[nodiscard]] bool borrows_any(MemberId member, const FlavorResources& flavor_resources) const;
  [[nodiscard]] bool has_room(MemberId queue, const Usage& usage) const;
  [[nodiscard]] DominantShare share(MemberId member) const;

  struct BorrowingHeight {
    // The height of the lowest member whose quota covers the amount: 0 for the queue itself.
    int height;
    // That member has a cohort, from which it could reclaim.
    bool may_reclaim;
  };
  [[nodiscard]] BorrowingHeight borrowing_height(MemberId queue, FlavorAmount use) const;

  // Adds `usage` to the queue and its cohorts, or removes it with a sign of -1.
  void charge(MemberId queue, const Usage& usage, int sign);

 private:
  // One FlavorResource of one member. `local_quota` is the part of `quota` that is not lent.
  struct QuotaState {
    Int128 quota = 0;
    Int128 local_quota = 0;
    Int128 used = 0;
    std::optional<Int128> borrowing_limit;
    std::optional<Int128> lending_limit;
  };

  struct ResourceNode {
    MemberId parent = kNobody;
    MemberId root = kNobody;
    std::vector<MemberId> children;
    int height = 0;
    double weight = 1;
    std::vector<QuotaState> quota_states;
    // By resource, summed over all flavors: what the member's cohort could give it.
    std::vector<double> lendable;
  };

  void add_member(const KueueConfig::CohortMember& member, const Catalog& catalog);
  void sum_up(MemberId member, MemberId top);
  void count_lendable(MemberId member);
  [[nodiscard]] const QuotaState& at(MemberId member, FlavorResource flavor_resource) const {
    return members_[member]
        .quota_states[flavor_resource.flavor * resources_ + flavor_resource.resource];
  }

  const KueueConfig* config_;
  int resources_;
  int flavors_;
  std::size_t queue_count_;
  std::vector<ResourceNode> members_;
};

}  // namespace muster::kueue
