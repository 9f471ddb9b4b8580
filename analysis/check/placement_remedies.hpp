#pragma once

#include <functional>
#include <string>

#include "analysis/check/remedies.hpp"

// Remedies that change which nodes a role can use. The smallest changes come first.
namespace muster {

using NodeTest = std::function<bool(const EmptyNodeSet&)>;

[[nodiscard]] Toleration toleration_of(const Taint& taint);
// Removes it from each required term.
void drop_requirement(NodeAffinity& affinity, const Requirement& requirement);

// The pools in which the role can use such nodes.
[[nodiscard]] std::set<std::string> usable_pools(const RenderedRole& role, const NodeTest& test);

// Changes to the role's tolerations, selector and affinity that keep it off the unwanted nodes and
// leave it others.
[[nodiscard]] Remedies keeping_off(const RenderedRole& role, const NodeTest& unwanted);
// The same changes, to let it onto wanted nodes that are large enough.
[[nodiscard]] Remedies letting_onto(const RenderedRole& role, const NodeTest& wanted);
// Lower requests, with which it fits wanted nodes that are only too small.
[[nodiscard]] Remedies shrinking_onto(const RenderedJob& job, const RenderedRole& role,
                                      const NodeTest& wanted);

// A taint that keeps nodes for some roles of all the workloads. It goes on their whole pools, as a
// NodePool cannot taint only some of its nodes.
struct Dedication {
  NodeTest nodes;
  std::string taint_key;
  std::function<bool(const Workload&, const Role&)> is_welcome;
  // Those roles, in words.
  std::string welcome;
};

[[nodiscard]] Remedy tainting(const Dedication& dedication, const Rendering& rendering);

// Adds `remedy`, which changes the job's size. A stated minResources would not follow, so the
// remedy is added a second time, with one that does.
void add_resizing(Remedies& remedies, Remedy remedy, const RenderedJob& job);

}  // namespace muster
