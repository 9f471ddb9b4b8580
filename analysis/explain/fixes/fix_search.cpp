#include "analysis/explain/fixes/fix_search.hpp"

#include <algorithm>
#include <map>

#include "analysis/explain/fixes/node_changes.hpp"
#include "analysis/explain/fixes/proposals.hpp"
#include "analysis/explain/fixes/rerun.hpp"

namespace muster {
namespace {

// Each re-run builds the whole cluster again. A triage may build this many pods and pools in all,
// which takes a few seconds, and always gets the least number of re-runs.
constexpr std::size_t kMostObjectsToRebuild = 600'000;
constexpr std::size_t kLeastReruns = 5;
constexpr std::size_t kMostReruns = 400;
// About how many re-runs it takes to find the fewest nodes.
constexpr std::size_t kRerunsOfBisection = 8;

std::size_t reruns_allowed(const Scenario& scenario) {
  std::size_t objects = 1 + scenario.pools.size();
  for (const auto* list : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *list) {
      const auto* arrivals = std::get_if<Submissions>(&workload.arrivals.pattern);
      objects += workload.existing ? workload.existing->pods.size() : 0;
      objects += arrivals != nullptr ? arrivals->size() : kMostReruns;
    }
  }
  return std::clamp(kMostObjectsToRebuild / objects, kLeastReruns, kMostReruns);
}

// Returns a value above `most` if no count up to `most` passes the test.
int least_that_works(int most, const std::function<bool(int)>& test) {
  int failing = 0;
  int passing = 1;
  for (; passing <= most && !test(passing);
       passing = passing == most ? most + 1 : std::min(most, 4 * passing))
    failing = passing;
  while (passing <= most && passing - failing > 1) {
    const int middle = (failing + passing) / 2;
    (test(middle) ? passing : failing) = middle;
  }
  return passing;
}

// Returns whether the request needs no further attempt.
bool note_result(const FixAttempt& attempt, FixRequest& request) {
  if (attempt.result == FixAttempt::Result::kWorks) {
    request.fix = attempt.proposal->description;
    return true;
  }
  if (attempt.result == FixAttempt::Result::kWorksWhenJobsEnd && !request.fix)
    request.fix = attempt.proposal->description + ", and it then fits when other jobs end";
  return false;
}

class FixSearch {
 public:
  FixSearch(const Scenario& scenario, std::span<const DumpedJob> dumped,
            const ExplainQuestion& question)
      : scenario_(&scenario), dumped_(dumped), question_(&question) {}

  void search_alone(FixRequest& request) const {
    for (const ProposedFix& proposal : request.proposals) {
      if (!proposal.with_count) {
        if (note_result(attempt_alone(request, proposal), request)) return;
        continue;
      }
      const int count = least_that_works(kMostNodesToAdd, [&](int each) {
        return attempt_alone(request, proposal.with_count(each)).result ==
               FixAttempt::Result::kWorks;
      });
      if (count > kMostNodesToAdd) continue;
      request.fix = proposal.with_count(count).description;
      return;
    }
  }

  // Each re-run tries the batch that the most requests propose next.
  void search_together(std::span<FixRequest> requests, std::size_t reruns) const {
    std::map<FixRequest*, std::size_t> next;
    for (FixRequest& request : requests) {
      if (!request.proposals.empty()) next[&request] = 0;
    }
    for (; reruns > 0 && !next.empty(); --reruns) {
      std::map<std::string, std::vector<FixAttempt>> batches;
      // The jobs of a workload share its pods, so it takes one edit at a time.
      std::map<std::string, std::string> edits;
      for (const auto& [request, index] : next) {
        const ProposedFix& proposal = request->proposals[index];
        if (proposal.batch == kJobEdits &&
            edits.try_emplace(request->workload, proposal.description).first->second !=
                proposal.description)
          continue;
        batches[proposal.batch.empty() ? proposal.description : proposal.batch].push_back(
            {request, &proposal});
      }
      std::vector<FixAttempt>& attempts =
          std::ranges::max_element(batches, {}, [](const auto& each) {
            return each.second.size();
          })->second;
      rerun(*scenario_, dumped_, *question_, attempts);
      for (const FixAttempt& attempt : attempts) {
        FixRequest& request = requests[attempt.request - requests.data()];
        // In a large cluster, a change that ends a "never" is good enough.
        if (note_result(attempt, request) || request.fix ||
            ++next[&request] == request.proposals.size())
          next.erase(&request);
      }
    }
    for (const auto& [request, index] : next) request->is_cut_short = true;
  }

 private:
  [[nodiscard]] FixAttempt attempt_alone(const FixRequest& request,
                                         const ProposedFix& proposal) const {
    FixAttempt attempt{&request, &proposal};
    rerun(*scenario_, dumped_, *question_, {&attempt, 1});
    return attempt;
  }

  const Scenario* scenario_;
  std::span<const DumpedJob> dumped_;
  const ExplainQuestion* question_;
};

}  // namespace

FixRequest request_for(const ExplainContext& subject, const Verdict& verdict) {
  const Job& job = subject.job();
  const std::optional<PodId> pod = subject.pod();
  return {.workload = job.plan->workload->name,
          .number = job.number,
          .pods = job.attempt.held.all() + subject.shortfall(),
          .pod = pod ? job.qualified_name_of(subject.world().cluster[*pod]) : "",
          .is_never = verdict.kind != Verdict::Kind::kWhenJobsEnd,
          .proposals = proposals_for(subject, verdict.cause.kind)};
}

FixRequest request_for_hold(const DumpedJob& job) {
  return {.workload = job.workload,
          .pods = job.wanted,
          .is_never = true,
          .proposals = proposals_for_hold(job, job.hold ? job.hold->cause.kind : Cause::kNone)};
}

void find_fixes(const Scenario& scenario, std::span<const DumpedJob> dumped,
                const ExplainQuestion& question, std::span<FixRequest> requests) {
  const FixSearch search(scenario, dumped, question);
  std::size_t needed = 0;
  for (const FixRequest& request : requests) {
    for (const ProposedFix& proposal : request.proposals)
      needed += proposal.with_count ? kRerunsOfBisection : 1;
  }
  if (const std::size_t allowed = reruns_allowed(scenario);
      question.is_of_whole_cluster() && needed > allowed) {
    search.search_together(requests, allowed);
    return;
  }
  for (FixRequest& request : requests) search.search_alone(request);
}

}  // namespace muster
