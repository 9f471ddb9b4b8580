#pragma once

#include "import/objects/kinds.hpp"

namespace muster {

// Gives the nodes a resource for each set of devices that pods claim, and the pods their requests
// for those. Requires: all objects and jobs have been read.
void settle_device_claims(ObjectReading& reading);

// Binds the claims of those of its pods that are not bound yet.
void bind_claims_of(Workload& workload, const DeviceBindings& bindings);

}  // namespace muster
