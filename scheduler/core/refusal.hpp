#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "scheduler/core/state/resources.hpp"

namespace muster {

// Why a job is not running. These are codes in the hot loop, and sentences only in a report.
enum class Reason : std::uint8_t {
  kNone,
  // Nodes.
  kNoNodes,
  kCordoned,
  kTaint,
  kVolume,
  kSelector,
  kTooLarge,
  kInsufficient,
  kVacating,
  // Inter-pod constraints.
  kSharedClaim,
  kPorts,
  kSpread,
  kSpreadKey,
  kPodAffinity,
  kAntiAffinity,
  kOthersAntiAffinity,
  // No rack or block of the level that the job requires has room for it.
  kTopology,
  // Schedulers and their queues.
  kCycle,
  kBehind,
  kQueueMissing,
  kQueueClosed,
  kQueueNotLeaf,
  kQueueGate,
  kClusterGate,
  kQueueShare,
  kActionOrder,
  kTooFewPods,
  kGroupMissing,
  kGroupMismatch,
  kMinResources,
  kPermit,
  kBackOff,
  kQueueQuota,
  kOthersNotReady,
  kQueueMax,
  kMaxApplications,
  kReserved,
  kRejected,
  // The job's own controller.
  kQuota,
  kConcurrency,
  kRetry,
  kStartup,
  // Root causes, which only the reports of a run give in place of a scheduler's reason.
  kFragmented,
  kQueueCapability,
  kNodesComing,
  kAutoscalerLimit,
  kNoCapacity,
};

// Why a scheduler did not place a pod or admit a job. It converts to false if there is no reason.
struct Refusal {
  Reason reason = Reason::kNone;
  // The resource that was short, for the reasons that have one.
  ResourceId resource = kNoResource;

  explicit operator bool() const { return reason != Reason::kNone; }
  auto operator<=>(const Refusal&) const = default;
};

// The stable name that results use: "insufficient".
[[nodiscard]] std::string_view code_of(Reason reason);
// The reason as a sentence, such as "not enough free cpu on the nodes it may use".
[[nodiscard]] std::string describe(Refusal refusal, const ResourceTable& resources);

}  // namespace muster
