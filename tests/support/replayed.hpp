#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {

// `more` is further keys of the scenario.
inline Scenario with_trace(const std::string& text, const std::string& settings,
                           const std::string& more = "") {
  TempFolder folder;
  return scenario_of(fmt::format("workloads: [{{name: t, trace: {{file: {}, {}}}}}]\n{}",
                                 folder.write("trace", text), settings, more));
}

// "workload submit runtime: pods" for each job, with "+wait" after a submit time that has one.
inline Texts jobs_in(const std::string& text, const std::string& settings) {
  Texts jobs;
  for (const Workload& workload : with_trace(text, settings).workloads) {
    for (const Submission& each : std::get<Submissions>(workload.arrivals.pattern)) {
      std::string job = fmt::format("{} {}", workload.name, to_seconds(each.time));
      if (each.recorded_wait) job += fmt::format("+{}", to_seconds(*each.recorded_wait));
      job += fmt::format(" {}:", to_seconds(each.runtime.value_or(-1)));
      for (const Role& role : workload.templates[each.job_template].roles)
        job += fmt::format(" {} x {}", role.replicas, describe(requests_of(role.pod)));
      jobs.push_back(job);
    }
  }
  return jobs;
}

}  // namespace muster::test
