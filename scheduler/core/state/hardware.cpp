#include "scheduler/core/state/hardware.hpp"

#include <sys/mman.h>

namespace muster {

void advise_huge_pages([[maybe_unused]] std::span<std::byte> table) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  void* start = table.data();
  std::size_t bytes = table.size();
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace muster
