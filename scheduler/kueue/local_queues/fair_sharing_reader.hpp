#pragma once

#include <optional>

#include "document/value.hpp"
#include "scheduler/kueue/config.hpp"

// The settings of admission fair sharing.
namespace muster::kueue {

// The admissionFairSharing section of the Configuration. Nothing if it is absent.
[[nodiscard]] std::optional<KueueConfig::AdmissionFairSharing> as_admission_fair_sharing(
    const Value& section);
// Whether a ClusterQueue's admissionScope asks for it.
[[nodiscard]] bool is_usage_based(const Value& scope);
// A LocalQueue's weight, and the history in its status.
void read_fair_sharing(const Value& object, KueueConfig::LocalQueue& queue);

// A dump whose LocalQueues have a history shows that admission fair sharing is on. Without the
// Configuration its weights are unknown, and so is the order of the dump's jobs among `waiting`.
void doubt_order_without_configuration(const Value& scope, JobScope waiting, Scenario& scenario);
// Warns of the settings that do nothing for want of the others.
void warn_of_idle_fair_sharing(const KueueConfig& config, Notes& notes);

}  // namespace muster::kueue
