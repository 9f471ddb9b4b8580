#pragma once

#include <map>
#include <string>

#include "analysis/check/rendering.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {

using Files = std::map<std::string, std::string>;

// The pods of a scenario's first workload. `body` is as for scenario_of, and `files` lie beside it.
class Built {
 public:
  explicit Built(const std::string& body, const Files& files = {}, int attempt = 1);

  [[nodiscard]] const RenderedRole& operator[](const std::string& role) const;
  [[nodiscard]] const RenderedJob& job() const { return jobs_.at(0); }
  [[nodiscard]] const Scenario& scenario() const { return rendering_.scenario(); }
  // All of them, one to a line.
  [[nodiscard]] std::string warnings() const;

  // "driver 1, executor 2".
  [[nodiscard]] std::string roles() const;
  [[nodiscard]] std::string requests(const std::string& role) const;
  // In order, without those that every pod has.
  [[nodiscard]] std::string tolerations(const std::string& role) const;
  [[nodiscard]] std::string selector(const std::string& role) const;
  // The required terms, joined by " or ".
  [[nodiscard]] std::string affinity(const std::string& role) const;
  // "1: cpu 3, memory 4Gi", or "none".
  [[nodiscard]] std::string group() const;

 private:
  Scenario read(const std::string& body, const Files& files);

  TempFolder folder_;
  Rendering rendering_;
  std::vector<RenderedJob> jobs_;
};

// The message with which `body` is refused.
[[nodiscard]] std::string refusal_of(const std::string& body, const Files& files = {});

// A scenario of one workload, called a.
[[nodiscard]] inline std::string one(const std::string& workload) {
  return "workloads: [{name: a, " + workload + "}]\n";
}

// A document to append. `type` is "GROUP/VERSION KIND".
[[nodiscard]] std::string object(const std::string& type, const std::string& spec,
                                 const std::string& metadata = "name: a");

// A pod template with one container that requests these.
[[nodiscard]] inline std::string pod(const std::string& requests, const std::string& more = "") {
  return "{spec: {containers: [{name: c, resources: {requests: {" + requests + "}}}], " + more +
         "}}";
}

}  // namespace muster::test
