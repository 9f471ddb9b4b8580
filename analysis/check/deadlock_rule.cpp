// The rule on drivers that take the room of their executors.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/check/gang_rules.hpp"
#include "analysis/check/min_resources.hpp"
#include "analysis/check/placement_remedies.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// The fewest drivers that leave no room for an executor. Nothing if drivers cannot fill some node
// that executors can use.
std::optional<std::int64_t> drivers_that_block(const RenderedRole& driver,
                                               const RenderedRole& executor) {
  const ResourceList taken = requests_of(driver.pod);
  const ResourceList wanted = requests_of(executor.pod);
  std::int64_t drivers = 0;
  for (std::size_t index = 0; index < executor.access.size(); ++index) {
    if (executor.access[index].pods == 0) continue;
    const EmptyNodeSet& nodes = *executor.access[index].nodes;
    Int128 enough = amount_of(nodes.room, kPodsName).rounded_up();
    for (const auto& [resource, amount] : taken) {
      if (amount.is_zero()) continue;
      const Int128 spare = amount_of(nodes.room, resource).in_thousandths() -
                           amount_of(wanted, resource).in_thousandths();
      enough = std::min(enough, spare / amount.in_thousandths() + 1);
    }
    if (enough > driver.access[index].pods || nodes.one_of_many) return std::nullopt;
    drivers += static_cast<std::int64_t>(enough) * nodes.count;
  }
  return drivers;
}

// The fewest drivers that leave no room for an executor in a ResourceQuota.
std::optional<std::int64_t> drivers_that_fill(const QuotaLimit& quota, const RenderedJob& job) {
  const Int128 each = quota.usage_of(job.roles.front().pod).in_thousandths();
  const Int128 wanted = quota.usage_of(job.roles.back().pod).in_thousandths();
  if (each == 0) return std::nullopt;
  const Int128 drivers = (quota.hard.in_thousandths() - wanted) / each + 1;
  if (drivers < 2 || drivers * each > quota.hard.in_thousandths()) return std::nullopt;
  return static_cast<std::int64_t>(std::min<Int128>(drivers, std::numeric_limits<int>::max()));
}

// Whether something reserves room for the executors before the driver takes its own.
bool reserves_for_executors(const RenderedJob& job) {
  return is_taken_whole(job) || job.admitter != nullptr || job.has_placeholders ||
         (job.group && goes_to_default_gang_scheduler(job.roles.front()) &&
          job.job_template.workers() > 0 && shortfall_of_group(job).empty());
}

Proposer ways_out_of_deadlock(std::int64_t drivers) {
  return [drivers](const RenderedJob& job, const RenderedRole& driver, const Rendering& rendering) {
    Remedies remedies = has_min_resources(job) ? stating_what_is_needed(job) : Remedies();
    if (drivers > 1) {
      const auto most = static_cast<int>(drivers - 1);
      remedies.push_back({fmt::format("run at most {} of its jobs at once (maxConcurrent)", most),
                          [most](Workload& workload) { workload.policy.max_concurrent = most; }});
      return remedies;
    }
    const std::set<std::string> pools = job.roles.back().pools();
    append_to(remedies, keeping_off(driver, [&](const EmptyNodeSet& nodes) {
                return pools.contains(nodes.pool);
              }));
    append_to(remedies, adding_nodes(job.roles.back(), 1, rendering));
    return remedies;
  };
}

}  // namespace

Findings find_driver_deadlock(const RenderedJob& job, const Rendering& rendering) {
  const RenderedRole& driver = job.roles.front();
  if (!job.job_template.allocation || lacks_a_pool(job)) return {};
  auto drivers = drivers_that_block(driver, job.roles.back());
  // A single driver is certain to block its executors if it can use only nodes that they need.
  const bool certain =
      drivers == 1 && std::ranges::equal(driver.access, job.roles.back().access,
                                         [](const PoolAccess& own, const PoolAccess& other) {
                                           return own.pods == 0 || other.pods > 0;
                                         });
  if (!certain && reserves_for_executors(job)) drivers.reset();
  for (const QuotaLimit& quota : rendering.scenario().admission.quotas) {
    const auto enough = drivers_that_fill(quota, job);
    if (enough && (!drivers || enough < drivers)) drivers = enough;
  }
  const Workload& workload = *job.workload;
  // If the inputs do not say how many jobs arrive, the finding is only a note.
  const double arrivals =
      workload.arrivals.end_by_themselves() ? workload.arrivals.expected_before(kNever) : 1e18;
  if (!drivers ||
      *drivers > workload.policy.max_concurrent.value_or(std::numeric_limits<int>::max()) ||
      (arrivals > 1 && arrivals < static_cast<double>(*drivers)))
    return {};
  const Severity usual = arrivals > 1 || drivers == 1 ? Severity::kWarning : Severity::kNote;
  return {{.message = fmt::format("{} at once can leave no room for an executor",
                                  counted(*drivers, "driver")),
           .remedy = "give drivers a pool of their own",
           .role = driver.name,
           .severity = certain ? Severity::kError : usual,
           .propose = ways_out_of_deadlock(*drivers)}};
}

}  // namespace muster
