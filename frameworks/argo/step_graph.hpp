#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "frameworks/argo/pod_builder.hpp"

namespace muster::argo {

// Positions in a StepGraph.
using StepSet = std::set<std::size_t>;

// Equal pods that a workflow creates, or a job that one of its steps submits.
struct Step {
  std::string name;
  Origin origin;
  // The template that it came from.
  std::string template_name;
  Manifest manifest;
  // A `resource` template submits it, so the workflow's parallelism does not count its pods.
  bool is_submitted = false;
  // With its tags substituted. A null if there is none.
  Value retry_strategy;
  int count = 1;
  // How many of the pods may exist at once.
  int parallelism = 1;
  // Each is an earlier step.
  StepSet after;
};

// Adjacent steps that a `parallelism` counts together.
struct StepRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  // Whether it is one step whose pods each count. Otherwise the whole range counts as one.
  bool counts_pods = false;
};

class StepGraph {
 public:
  // Makes the step's name unique, and returns its position.
  std::size_t add(Step step);
  void mark_submitted_from(std::size_t begin);

  // Lets at most `limit` of `ranges`, which are in order, run at once: a range waits for those
  // whose places it takes. Returns whether that holds any back.
  bool limit_parallelism(std::span<const StepRange> ranges, int limit);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::size_t size() const { return steps_.size(); }

 private:
  void count_links(std::size_t more, const Origin& origin);
  // Makes the first steps of `range` wait for the last of `earlier`.
  void link(const StepRange& earlier, const StepRange& range);

  std::vector<Step> steps_;
  std::set<std::string> names_;
  std::size_t links_ = 0;
};

}  // namespace muster::argo
