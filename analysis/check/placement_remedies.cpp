#include "analysis/check/placement_remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

// Each proposal costs a check of the job.
constexpr std::size_t kMostProposals = 4;

using EmptyNodeSets = std::vector<const EmptyNodeSet*>;

// One or more edits of a pod's tolerations, selector and affinity.
struct ConstraintChange {
  std::vector<std::string> phrases;
  std::vector<std::function<void(NodeConstraints&)>> edits;
  // The first setting that is removed or altered.
  Origin origin;

  void add(std::string phrase, std::function<void(NodeConstraints&)> edit, const Origin& at = {}) {
    phrases.push_back(std::move(phrase));
    edits.push_back(std::move(edit));
    if (!origin.source) origin = at;
  }
  [[nodiscard]] NodeConstraints applied_to(NodeConstraints constraints) const {
    for (const auto& edit : edits) edit(constraints);
    return constraints;
  }
};

using ConstraintChanges = std::vector<ConstraintChange>;

Remedies remedies_of(const ConstraintChanges& changes, const RenderedRole& role) {
  Remedies remedies;
  for (const ConstraintChange& change : changes) {
    std::string text = joined(change.phrases, ", and ");
    if (remedies.size() == kMostProposals || std::ranges::count(remedies, text, &Remedy::text) > 0)
      continue;
    remedies.push_back(editing_pod(std::move(text), role.name, [change](PodTemplate& pod) {
      pod.constraints = change.applied_to(pod.constraints);
    }));
    remedies.back().origin = change.origin;
  }
  return remedies;
}

// The nodes that pass the test and are large enough for the role's pod, whether or not it may use
// them.
EmptyNodeSets roomy_nodes(const RenderedRole& role, const NodeTest& test) {
  const ResourceList requests = requests_of(role.pod);
  EmptyNodeSets sets;
  for (const PoolAccess& each : role.access) {
    if (test(*each.nodes) && each.nodes->has_room_for(requests)) sets.push_back(each.nodes);
  }
  return sets;
}

EmptyNodeSets open_to(const NodeConstraints& constraints, EmptyNodeSets sets) {
  std::erase_if(sets, [&](const EmptyNodeSet* nodes) {
    return eligibility(constraints, nodes->kind).refusal != Reason::kNone;
  });
  return sets;
}

// The key of a label that has the selector's value, and that the selector seems to misspell.
std::optional<std::string> key_meant_by(const Labels::value_type& selector, const NodeKind& kind) {
  if (kind.labels.contains(selector.first)) return std::nullopt;
  std::vector<std::string> keys;
  for (const auto& [key, value] : kind.labels) {
    if (value == selector.second) keys.push_back(key);
  }
  return typo_for(selector.first, keys);
}

// Adds to `change` what else it takes to let the role onto these nodes.
void add_opening(ConstraintChange& change, const RenderedRole& role, const NodeKind& kind) {
  const NodeConstraints constraints = change.applied_to(role.pod.constraints);
  for (const Taint& taint : kind.taints) {
    if (!repels(taint, constraints.tolerations)) continue;
    const Toleration toleration = toleration_of(taint);
    change.add("add the toleration " + toleration.text(),
               [toleration](NodeConstraints& own) { own.tolerations.push_back(toleration); });
  }
  for (const auto& entry : constraints.node_selector) {
    const std::string& key = entry.first;
    const Origin origin = role.origin_of(PlacementField::Kind::kNodeSelector, key);
    const auto label = kind.labels.find(key);
    if (const auto meant = key_meant_by(entry, kind)) {
      change.add(
          fmt::format("change the key {} in its nodeSelector to {}", key, *meant),
          [entry, to = *meant](NodeConstraints& own) {
            own.node_selector.erase(entry.first);
            own.node_selector[to] = entry.second;
          },
          origin);
    } else if (label == kind.labels.end()) {
      change.add(
          fmt::format("remove {}={} from its nodeSelector", key, entry.second),
          [key](NodeConstraints& own) { own.node_selector.erase(key); }, origin);
    } else if (label->second != entry.second) {
      change.add(
          fmt::format("change {} in its nodeSelector from {} to {}", key, entry.second,
                      label->second),
          [key, value = label->second](NodeConstraints& own) { own.node_selector[key] = value; },
          origin);
    }
  }
  if (constraints.affinity.allows(kind.name, kind.labels)) return;
  const NodeSelectorTerm& first = constraints.affinity.required.front();
  const Origin origin = role.origin_of(PlacementField::Kind::kAffinity, first.text());
  if (first.expressions.empty() || !first.fields.empty()) {
    change.add(
        "remove its required node affinity",
        [](NodeConstraints& own) { own.affinity.required.clear(); }, origin);
    return;
  }
  for (const Requirement& unmet : first.expressions) {
    if (unmet.matches(kind.labels)) continue;
    change.add(
        fmt::format("remove {} from its node affinity", unmet.text()),
        [unmet](NodeConstraints& own) { drop_requirement(own.affinity, unmet); }, origin);
  }
}

// The fewest edits come first, and then those that correct a selector's spelling.
ConstraintChanges openings_onto(const EmptyNodeSets& sets, const RenderedRole& role) {
  std::map<std::tuple<std::size_t, bool, std::vector<std::string>>, ConstraintChange> ranked;
  for (const EmptyNodeSet* nodes : sets) {
    const NodeKind& kind = nodes->kind;
    if (role.pod.constraints.volume_out_of_reach(kind.name, kind.labels) != nullptr) continue;
    ConstraintChange change;
    add_opening(change, role, kind);
    const bool keeps_selector =
        std::ranges::all_of(role.pod.constraints.node_selector, [&](const auto& entry) {
          const auto label = kind.labels.find(entry.first);
          if (label == kind.labels.end()) return key_meant_by(entry, kind).has_value();
          return label->second == entry.second || typo_for(entry.second, {label->second}) ||
                 std::ranges::is_permutation(entry.second, label->second);
        });
    if (!change.edits.empty())
      ranked.try_emplace({change.edits.size(), !keeps_selector, change.phrases}, change);
  }
  const auto changes = ranked | std::views::values;
  return {changes.begin(), changes.end()};
}

// Where several labels tell nodes apart, the last of these says best what is meant.
enum class LabelMeaning : std::uint8_t { kOther, kPool, kCapacityType };

LabelMeaning meaning_of(std::string_view key) {
  const auto has = [&](std::string_view word) { return key.find(word) != std::string::npos; };
  if (has("capacity") || has("spot")) return LabelMeaning::kCapacityType;
  return has("pool") || has("group") ? LabelMeaning::kPool : LabelMeaning::kOther;
}

// How many sets have each value of each label.
using LabelCounts = std::map<std::string_view, std::map<std::string_view, std::size_t>>;

LabelCounts labels_on(const EmptyNodeSets& sets) {
  LabelCounts counts;
  for (const EmptyNodeSet* nodes : sets) {
    for (const auto& [key, value] : nodes->kind.labels) ++counts[key][value];
  }
  counts.erase(kHostnameLabel);
  return counts;
}

// Ways to go on from one change until the role can use none of the unwanted nodes.
class Closings {
 public:
  Closings(const RenderedRole& role, ConstraintChange start, const EmptyNodeSets& unwanted,
           const EmptyNodeSets& others)
      : role_(&role),
        start_(std::move(start)),
        constraints_(start_.applied_to(role.pod.constraints)),
        unwanted_(open_to(constraints_, unwanted)),
        others_(open_to(constraints_, others)) {}

  // Those that leave the role the most nodes come first.
  ConstraintChanges all() && {
    if (others_.empty()) return {};
    if (unwanted_.empty()) return {start_};
    drop_tolerations();
    // A toleration that is to blame should go, even if a selector would leave more nodes.
    penalty_ = std::ssize(others_);
    const LabelCounts of_unwanted = labels_on(unwanted_);
    select_others(of_unwanted);
    for (const LabelMeaning meaning :
         {LabelMeaning::kCapacityType, LabelMeaning::kPool, LabelMeaning::kOther})
      exclude_unwanted(of_unwanted, meaning);
    const auto changes = ranked_ | std::views::values;
    return {changes.begin(), changes.end()};
  }

 private:
  void consider(const ConstraintChange& change) {
    const NodeConstraints changed = change.applied_to(role_->pod.constraints);
    if (!open_to(changed, unwanted_).empty()) return;
    if (const auto kept = std::ssize(open_to(changed, others_)); kept > 0)
      ranked_.emplace(penalty_ - kept, change);
  }

  void drop_tolerations_of(const std::set<Taint>& taints) {
    ConstraintChange change = start_;
    for (const Toleration& toleration : constraints_.tolerations) {
      if (std::ranges::none_of(taints,
                               [&](const Taint& each) { return toleration.tolerates(each); }))
        continue;
      change.add(
          "remove its toleration " + toleration.text(),
          [toleration](NodeConstraints& own) { std::erase(own.tolerations, toleration); },
          role_->origin_of(PlacementField::Kind::kToleration, toleration.text()));
    }
    // A broad toleration gives way to the narrow ones that some other nodes need.
    if (open_to(change.applied_to(role_->pod.constraints), others_).empty()) {
      const auto taints_on = [](const EmptyNodeSet* nodes) { return nodes->kind.taints.size(); };
      add_opening(change, *role_, std::ranges::min(others_, {}, taints_on)->kind);
    }
    consider(change);
  }

  void drop_tolerations() {
    std::set<Taint> taints;
    for (const EmptyNodeSet* nodes : unwanted_)
      std::ranges::copy(repelling_taints(nodes->kind.taints, {}),
                        std::inserter(taints, taints.end()));
    for (const Taint& taint : taints) drop_tolerations_of({taint});
    for (const EmptyNodeSet* nodes : others_) {
      for (const Taint& taint : nodes->kind.taints) taints.erase(taint);
    }
    if (taints.size() > 1) drop_tolerations_of(taints);
  }

  // The value that the most other nodes have, and no unwanted one. A label that only happens to
  // differ must cost the role no other node.
  void select_others(const LabelCounts& of_unwanted) {
    std::pair<std::size_t, LabelMeaning> most = {0, LabelMeaning::kOther};
    std::pair<std::string, std::string> best;
    for (const auto& [key, values] : labels_on(others_)) {
      const auto taken = of_unwanted.find(key);
      for (const auto& [value, count] : values) {
        const std::pair rank(count, meaning_of(key));
        if (rank <= most || (rank.second == LabelMeaning::kOther && count < others_.size()) ||
            (taken != of_unwanted.end() && taken->second.contains(value)))
          continue;
        most = rank;
        best = {std::string(key), std::string(value)};
      }
    }
    if (most.first == 0) return;
    ConstraintChange change = start_;
    change.add(fmt::format("add {}={} to its nodeSelector", best.first, best.second),
               [best](NodeConstraints& own) { own.node_selector.insert(best); });
    consider(change);
  }

  void exclude_unwanted(const LabelCounts& of_unwanted, LabelMeaning meaning) {
    for (const auto& [key, values] : of_unwanted) {
      if (meaning_of(key) != meaning) continue;
      Requirement away{std::string(key), Requirement::Operator::kDoesNotExist};
      if (values.size() <= kMostProposals)
        away = {std::string(key), Requirement::Operator::kNotIn, keys_of(values)};
      const auto passes = [&](const EmptyNodeSet* nodes) {
        return away.matches(nodes->kind.labels);
      };
      if (std::ranges::any_of(unwanted_, passes) || std::ranges::none_of(others_, passes)) continue;
      ConstraintChange change = start_;
      change.add(fmt::format("require {} in its node affinity", away.text()),
                 [away](NodeConstraints& own) {
                   if (own.affinity.required.empty()) own.affinity.required.emplace_back();
                   for (NodeSelectorTerm& term : own.affinity.required)
                     term.expressions.push_back(away);
                 });
      consider(change);
    }
  }

  const RenderedRole* role_;
  ConstraintChange start_;
  NodeConstraints constraints_;
  EmptyNodeSets unwanted_;
  EmptyNodeSets others_;
  std::ptrdiff_t penalty_ = 0;
  std::multimap<std::ptrdiff_t, ConstraintChange> ranked_;
};

// Takes the excess from the largest container.
void lower_request(PodTemplate& pod, const std::string& resource, Quantity most) {
  const auto request_of = [&](const Container& container) {
    return amount_of(container.requests.contains(resource) ? container.requests : container.limits,
                     resource);
  };
  const auto set = [&](Container& container, Int128 thousandths) {
    const Quantity amount = Quantity::thousandths(std::max<Int128>(thousandths, 0));
    if (amount_of(container.limits, resource) == request_of(container))
      container.limits[resource] = amount;
    container.requests[resource] = amount;
  };
  for (Container& container : pod.init_containers) {
    if (request_of(container) > most) set(container, most.in_thousandths());
  }
  const Int128 excess =
      amount_of(requests_of(pod), resource).in_thousandths() - most.in_thousandths();
  if (excess <= 0 || pod.containers.empty()) return;
  Container& largest = *std::ranges::max_element(pod.containers, {}, request_of);
  set(largest, request_of(largest).in_thousandths() - excess);
}

}  // namespace

Toleration toleration_of(const Taint& taint) {
  return {taint.key, taint.value.empty() ? std::nullopt : std::optional(taint.value), taint.effect};
}

void drop_requirement(NodeAffinity& affinity, const Requirement& requirement) {
  for (NodeSelectorTerm& term : affinity.required) std::erase(term.expressions, requirement);
  // A term that is left with no requirement stood for "any node", which is no affinity at all.
  if (std::ranges::count(affinity.required, NodeSelectorTerm()) > 0) affinity.required.clear();
}

std::set<std::string> usable_pools(const RenderedRole& role, const NodeTest& test) {
  std::set<std::string> names;
  for (const PoolAccess& each : role.access) {
    if (each.pods > 0 && test(*each.nodes)) names.insert(each.nodes->pool);
  }
  return names;
}

Remedies keeping_off(const RenderedRole& role, const NodeTest& unwanted) {
  const EmptyNodeSets bad = roomy_nodes(role, unwanted);
  const EmptyNodeSets good = roomy_nodes(role, std::not_fn(unwanted));
  ConstraintChanges changes = Closings(role, {}, bad, good).all();
  if (!changes.empty()) return remedies_of(changes, role);
  const ConstraintChanges openings = openings_onto(good, role);
  for (const ConstraintChange& opening : openings | std::views::take(kMostProposals)) {
    const ConstraintChanges closings = Closings(role, opening, bad, good).all();
    if (!closings.empty()) changes.push_back(closings.front());
  }
  return remedies_of(changes, role);
}

Remedies letting_onto(const RenderedRole& role, const NodeTest& wanted) {
  return remedies_of(openings_onto(roomy_nodes(role, wanted), role), role);
}

Remedies shrinking_onto(const RenderedJob& job, const RenderedRole& role, const NodeTest& wanted) {
  const ResourceList requests = requests_of(role.pod);
  ResourceList lowered;
  // The least share of any request that is kept.
  double best = 0;
  for (const PoolAccess& each : role.access) {
    if (each.refusal != Reason::kTooLarge || !wanted(*each.nodes)) continue;
    ResourceList own;
    double least = 1;
    for (const auto& [resource, amount] : requests) {
      Int128 room = amount_of(each.nodes->room, resource).in_thousandths();
      if (resource == kMemoryName) room -= each.nodes->unexpected_memory.in_thousandths();
      if (amount.in_thousandths() <= room) continue;
      const Int128 unit = is_bytes(resource) ? Quantity::mebibytes(1).in_thousandths() : 1;
      own[resource] = Quantity::thousandths(std::max<Int128>(room, 0) / unit * unit);
      least =
          std::min(least, static_cast<double>(room) / static_cast<double>(amount.in_thousandths()));
    }
    if (least <= best || own.empty()) continue;
    best = least;
    lowered = std::move(own);
  }
  Remedies remedies;
  // A claim's count is no request of the pod.
  if (lowered.empty() || without_claimed_devices(lowered) != lowered) return remedies;
  const auto lower = [lowered](PodTemplate& pod) {
    for (const auto& [resource, most] : lowered) lower_request(pod, resource, most);
  };
  add_resizing(remedies,
               editing_pod("lower the pod's requests to " + describe(lowered), role.name, lower),
               job);
  return remedies;
}

Remedy tainting(const Dedication& dedication, const Rendering& rendering) {
  const Taint taint{dedication.taint_key};
  std::set<std::string> pools;
  for (const EmptyNodeSet& nodes : rendering.nodes()) {
    if (dedication.nodes(nodes)) pools.insert(nodes.pool);
  }
  const auto tolerate = [taint, dedication](Workload& workload) {
    for (JobTemplate& job_template : workload.templates) {
      for (Role& role : job_template.roles) {
        if (!dedication.is_welcome(workload, role)) continue;
        role.pod.constraints.tolerations.push_back(toleration_of(taint));
        role.credit({"the remedy"});
      }
    }
  };
  const auto add_taint = [taint, pools](std::vector<EmptyNodeSet>& sets) {
    for (EmptyNodeSet& nodes : sets) {
      if (pools.contains(nodes.pool)) nodes.kind.taints.push_back(taint);
    }
  };
  return {.text = fmt::format("taint the pool {} with {}, and let {} tolerate it",
                              joined({pools.begin(), pools.end()}, " and the pool "), taint.text(),
                              dedication.welcome),
          .edit_workload = tolerate,
          .edit_nodes = add_taint,
          .is_for_all = true};
}

void add_resizing(Remedies& remedies, Remedy remedy, const RenderedJob& job) {
  remedies.push_back(remedy);
  if (job.job_template.group.stated.empty()) return;
  remedy.text += ", with minResources to match";
  remedy.edit_workload = [resize = remedy.edit_workload](Workload& workload) {
    resize(workload);
    for (JobTemplate& job_template : workload.templates) {
      job_template.group.stated.clear();
      job_template.group.sum =
          job_template.allocation ? GroupRule::Sum::kAllPods : GroupRule::Sum::kFirstPods;
    }
  };
  remedies.push_back(std::move(remedy));
}

}  // namespace muster
