#include "scheduler/core/topology/gang_placer.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace muster {
namespace {

class GangPlacer {
 public:
  GangPlacer(GangRoom& room, int pods, TopologyMode mode)
      : room_(&room),
        tree_(&room.tree()),
        mode_(mode),
        whole_{pods / room.widest_layer().size, room.widest_layer().size, room.has_leader()} {}

  std::optional<std::vector<GangShare>> place(int tier) {
    while (!find_one_domain(tier)) {
      if (mode_ == TopologyMode::kRequired) return std::nullopt;
      if (mode_ == TopologyMode::kUnconstrained || tier + 1 >= (*tree_)[DomainTree::kRoot].tier) {
        find_several_domains(tier);
        break;
      }
      ++tier;
    }
    if (!share_out(whole_)) return std::nullopt;
    for (; tier > 1; --tier) {
      const std::vector<GangShare> above = std::exchange(shares_, {});
      if (!(tier > room_->widest_layer().tier ? descend_together(above) : descend_singly(above)))
        return std::nullopt;
    }
    std::erase_if(shares_,
                  [](const GangShare& each) { return each.pods == 0 && !each.has_leader; });
    std::ranges::sort(shares_, {},
                      [&](const GangShare& each) { return (*tree_)[each.domain].rank; });
    return std::move(shares_);
  }

 private:
  // A number of units, each of `size` pods.
  struct Want {
    int units;
    int size;
    bool has_leader;
  };

  struct Candidate {
    DomainId domain;
    std::uint32_t rank;
    // Its slices stand for the units that are being shared out.
    GangRoom::Counts room;

    [[nodiscard]] int units_for(const Want& want) const {
      return want.has_leader ? room.slices_with_leader : room.slices;
    }
    [[nodiscard]] bool holds(const Want& want) const {
      return units_for(want) >= want.units && (room.holds_leader || !want.has_leader);
    }
  };

  void add_candidate(DomainId id) {
    const GangRoom::Counts& room = (*room_)[id];
    if (room.pods > 0 || room.holds_leader) candidates_.push_back({id, (*tree_)[id].rank, room});
  }

  bool find_one_domain(int tier) {
    const std::set<GangRoom::Entry>& domains = room_->by_room(tier);
    const auto tightest = domains.lower_bound({whole_.has_leader, whole_.units});
    if (tightest != domains.end()) add_candidate(tightest->domain);
    return tightest != domains.end();
  }

  void find_several_domains(int tier) {
    const std::set<GangRoom::Entry>& domains = room_->by_room(tier);
    if (mode_ == TopologyMode::kUnconstrained && !whole_.has_leader) {
      int missing = whole_.units;
      for (auto next = domains.lower_bound({false, 1}); next != domains.end() && missing > 0;
           missing -= next++->slices)
        add_candidate(next->domain);
      return;
    }
    for (const GangRoom::Entry& each : domains) add_candidate(each.domain);
    std::span<Candidate> workers = candidates_;
    if (whole_.has_leader && !workers.empty()) {
      std::ranges::sort(candidates_, {}, [](const Candidate& each) {
        return std::tuple(!each.room.holds_leader, -each.room.slices_with_leader,
                          each.room.pods_with_leader, each.rank);
      });
      put_leader_first(whole_);
      workers = workers.subspan(1);
    }
    sort_by_room(workers);
  }

  void sort_by_room(std::span<Candidate> candidates) const {
    const int sign = mode_ == TopologyMode::kUnconstrained ? 1 : -1;
    std::ranges::sort(candidates, {}, [sign](const Candidate& each) {
      return std::tuple(sign * each.room.slices, each.room.pods, each.rank);
    });
  }

  // Above the slices' tier, the children of all the chosen domains share the gang afresh.
  bool descend_together(const std::vector<GangShare>& above) {
    for (const GangShare& parent : above) {
      for (const DomainId child : (*tree_)[parent.domain].children) add_candidate(child);
    }
    sort_by_room(candidates_);
    return share_out(whole_);
  }

  // Each chosen domain keeps its slices. The order is taken before the children have any units, so
  // it goes by pods, from the fewest.
  bool descend_singly(const std::vector<GangShare>& above) {
    return std::ranges::all_of(above, [&](const GangShare& parent) {
      const Domain& domain = (*tree_)[parent.domain];
      const int size = room_->inner_size(domain.tier - 1);
      for (const DomainId child : domain.children) add_candidate(child);
      sort_by_room(candidates_);
      for (Candidate& each : candidates_) {
        each.room.slices = each.room.pods / size;
        each.room.slices_with_leader = each.room.pods_with_leader / size;
      }
      return share_out({parent.pods / size, size, parent.has_leader});
    });
  }

  // The leader goes to the first domain in which it leaves room enough for the rest.
  void put_leader_first(const Want& want) {
    int spare = -want.units;
    for (const Candidate& each : candidates_) spare += each.room.slices;
    const auto first = std::ranges::find_if(candidates_, [&](const Candidate& each) {
      return each.room.holds_leader && each.room.slices - each.room.slices_with_leader <= spare;
    });
    if (first != candidates_.end()) std::rotate(candidates_.begin(), first, std::next(first));
  }

  // Fills the candidates in order, and uses them up. Returns whether they were enough.
  bool share_out(Want want) {
    if (want.has_leader) put_leader_first(want);
    for (std::span<const Candidate> rest = candidates_;
         !rest.empty() && (want.units > 0 || want.has_leader); rest = rest.subspan(1)) {
      const Candidate* chosen = &rest.front();
      if (mode_ != TopologyMode::kUnconstrained && chosen->holds(want)) {
        for (const Candidate& each : rest) {
          if (each.holds(want) && each.units_for(want) < chosen->units_for(want)) chosen = &each;
        }
      }
      const int units = std::min(want.units, chosen->units_for(want));
      const bool has_leader = want.has_leader && chosen->room.holds_leader;
      shares_.push_back({chosen->domain, units * want.size, has_leader});
      want.units -= units;
      want.has_leader &= !has_leader;
    }
    candidates_.clear();
    return want.units == 0 && !want.has_leader;
  }

  GangRoom* room_;
  const DomainTree* tree_;
  TopologyMode mode_;
  Want whole_;
  std::vector<Candidate> candidates_;
  std::vector<GangShare> shares_;
};

}  // namespace

std::optional<std::vector<GangShare>> place_gang(GangRoom& room, int pods, TopologyMode mode,
                                                 int tier) {
  room.add_up();
  return GangPlacer(room, pods, mode).place(tier);
}

}  // namespace muster
