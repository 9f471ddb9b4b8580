#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/fit/statistic.hpp"
#include "models/job/cycles.hpp"
#include "models/job/workload.hpp"

namespace muster {

// A model of a job trace, and how it compares with the trace.
struct FittedWorkloadModel {
  // Jobs of one size that come as a Poisson process of bursts.
  struct Stream {
    std::string name;
    // The replayed workload that the jobs come from, which gives their queue and namespace.
    const Workload* source = nullptr;
    const JobTemplate* job_template = nullptr;
    std::int64_t jobs = 0;
    double per_hour = 0;
    // The frequency of each burst size.
    std::map<int, int> bursts;
    Distribution runtime;
  };

  // What was read, as "3170 jobs over 57d".
  std::string subject;
  Millis span = 0;
  // The date of time 0, if the trace has dates.
  std::optional<Millis> date;
  RateCycles cycles;
  std::vector<Stream> streams;
  std::vector<FitStatistic> statistics;
  Notes notes;
};

struct WorkloadModelOptions {
  // The most job sizes kept for each replayed workload. Jobs of any other size count as the nearest
  // kept one.
  int most_sizes = 20;
  std::optional<Millis> date;
  std::uint64_t seed = 1;
};

// `replays` must outlive the result. Throws InputError if they are too short to show a rate.
[[nodiscard]] FittedWorkloadModel fit_workloads(std::span<const Workload> replays,
                                                const WorkloadModelOptions& options,
                                                Notes notes = {});

}  // namespace muster
