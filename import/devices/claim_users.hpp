#pragma once

#include "import/objects/kinds.hpp"

namespace muster {

// Gives the nodes a resource for each set of devices that pods claim, and the pods their requests
// for those. Requires: all objects and jobs have been read.
void settle_device_claims(ObjectReading& reading);

}  // namespace muster
