#pragma once

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/cloud/price_list.hpp"

namespace muster {

[[nodiscard]] NodePool read_pool(const Value& value, const PriceList& prices,
                                 const ReadObserver& on_read, Notes& notes);

}  // namespace muster
