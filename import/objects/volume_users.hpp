#pragma once

#include "import/objects/kinds.hpp"

namespace muster {

// Settles what depends on all the pods that have volumes, and binds the claims of the dump's pods.
// Where pods compete for a volume or for a node's attachments, it adds to their `unmodelled`.
// Requires: every object has been read, and the dump's pods have not become workloads.
void settle_volume_users(ObjectReading& reading);

}  // namespace muster
