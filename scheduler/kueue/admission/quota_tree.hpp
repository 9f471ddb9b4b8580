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
struct Cell {
  int flavor = 0;
  ResourceId resource = 0;

  bool operator==(const Cell&) const = default;
};

using Cells = boost::container::small_vector<Cell, 4>;

// An amount of one FlavorResource.
struct Use {
  Cell cell;
  Int128 amount = 0;

  bool operator==(const Use&) const = default;
};

// Each FlavorResource appears at most once.
using Usage = boost::container::small_vector<Use, 4>;

[[nodiscard]] Int128 amount_in(const Usage& usage, Cell cell);
void add_use(Usage& usage, Use use);

// The dominant resource share of fair sharing: the largest ratio of borrowed to lendable quota,
// divided by the weight.
struct Share {
  // The member borrows although its weight is 0, which ranks it above every member with a weight.
  bool weightless = false;
  double value = 0;

  [[nodiscard]] bool borrows() const { return value > 0; }
  auto operator<=>(const Share&) const = default;
};

// The quotas of the ClusterQueues and their cohorts, and how much of each is in use.
class QuotaTree {
 public:
  // The index of a ClusterQueue or a cohort. The queues come first, in the order of
  // KueueConfig::queues.
  using Member = std::size_t;
  static constexpr Member kNobody = std::numeric_limits<Member>::max();

  explicit QuotaTree(const Catalog& catalog);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t queue_count() const { return queue_count_; }
  [[nodiscard]] bool is_queue(Member member) const { return member < queue_count_; }
  [[nodiscard]] const KueueConfig::ClusterQueue& rules(Member queue) const;
  [[nodiscard]] Member parent(Member member) const { return members_[member].parent; }
  [[nodiscard]] Member root(Member member) const { return members_[member].root; }
  // Queues before cohorts.
  [[nodiscard]] std::span<const Member> children(Member cohort) const {
    return members_[cohort].children;
  }
  [[nodiscard]] bool contains(Member outer, Member inner) const;

  // The member's nominal quota, plus what its children lend.
  [[nodiscard]] Int128 quota(Member member, Cell cell) const { return at(member, cell).quota; }
  [[nodiscard]] Int128 used(Member member, Cell cell) const { return at(member, cell).used; }
  [[nodiscard]] std::optional<Int128> borrowing_limit(Member member, Cell cell) const {
    return at(member, cell).borrowing_limit;
  }
  // The unused part of the quota that the member's lendingLimit keeps from its cohort.
  [[nodiscard]] Int128 spare(Member member, Cell cell) const;
  [[nodiscard]] Int128 available(Member member, Cell cell) const;
  // What would be available if nothing were in use.
  [[nodiscard]] Int128 potential(Member member, Cell cell) const;
  [[nodiscard]] bool borrows_with(Member member, Cell cell, Int128 more) const {
    return used(member, cell) + more > quota(member, cell);
  }
  [[nodiscard]] bool borrows_any(Member member, const Cells& cells) const;
  [[nodiscard]] bool has_room(Member queue, const Usage& usage) const;
  [[nodiscard]] Share share(Member member) const;

  struct Reach {
    // The height of the lowest member whose quota covers the amount: 0 for the queue itself.
    int height;
    // That member has a cohort, from which it could reclaim.
    bool may_reclaim;
  };
  [[nodiscard]] Reach reach(Member queue, Use use) const;

  // Adds `usage` to the queue and its cohorts, or removes it with a sign of -1.
  void charge(Member queue, const Usage& usage, int sign);

 private:
  // One FlavorResource of one member. `local_quota` is the part of `quota` that is not lent.
  struct Account {
    Int128 quota = 0;
    Int128 kept = 0;
    Int128 used = 0;
    std::optional<Int128> borrowing_limit;
    std::optional<Int128> lending_limit;
  };

  struct Node {
    Member parent = kNobody;
    Member root = kNobody;
    std::vector<Member> children;
    int height = 0;
    double weight = 1;
    std::vector<Account> accounts;
    // By resource, summed over all flavors: what the member's cohort could give it.
    std::vector<double> lendable;
  };

  void add_member(const KueueConfig::Member& member, const Catalog& catalog);
  void sum_up(Member member, Member top);
  void count_lendable(Member member);
  [[nodiscard]] const Account& at(Member member, Cell cell) const {
    return members_[member].accounts[cell.flavor * resources_ + cell.resource];
  }

  const KueueConfig* config_;
  int resources_;
  int flavors_;
  std::size_t queue_count_;
  std::vector<Node> members_;
};

}  // namespace muster::kueue
