#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/simulation.hpp"

namespace muster::test {

using Texts = std::vector<std::string>;

// `body` is a Scenario without its apiVersion and kind, in a file called s.yaml. The header takes
// no line of its own, so that lines count as they stand in the test.
[[nodiscard]] Scenario scenario_of(const std::string& body, const Texts& overrides = {});

// By path. NaN for a null.
[[nodiscard]] double value_at(const Metrics& metrics, const std::string& path);

// One run, with its event log.
class Play {
 public:
  explicit Play(const std::string& body, const Texts& overrides = {}, RunOptions options = {});

  // By path. NaN for a null.
  [[nodiscard]] double operator[](const std::string& metric) const;
  [[nodiscard]] double of(const std::string& workload, const std::string& metric) const;

  // `fields` of each event of one kind, joined by spaces.
  [[nodiscard]] Texts events(const std::string& kind, const Texts& fields) const;
  [[nodiscard]] const std::string& log() const { return log_; }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] const Texts& warnings() const { return compiled_.scenario().notes.warnings(); }
  [[nodiscard]] const Texts& assumptions() const {
    return compiled_.scenario().notes.assumptions();
  }
  // The sentence for the reason that `workload` waited longest.
  [[nodiscard]] std::string main_reason(const std::string& workload) const;

 private:
  [[nodiscard]] std::size_t index_of(const std::string& workload) const;

  CompiledScenario compiled_;
  Outcome outcome_;
  std::string log_;
};

// Completions of YAML that most scenarios need.
[[nodiscard]] std::string gang(int replicas, const std::string& requests,
                               const std::string& more = "");
// Documents to append: the PriorityClasses low (10), mid (100), high (1000), and polite, which is
// high and never preempts.
[[nodiscard]] std::string priority_classes();
// `tiers` is a list of lists of plugins.
[[nodiscard]] std::string volcano_conf(const std::string& actions, const std::vector<Texts>& tiers);
[[nodiscard]] std::string queue(const std::string& name, const std::string& spec);

}  // namespace muster::test
