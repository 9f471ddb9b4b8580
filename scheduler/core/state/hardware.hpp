#pragma once

#include <cstddef>
#include <memory>
#include <span>

// Hints to the compiler and the processor. None changes a result.

// The program then holds a copy of the function for AVX2 beside one for any x86-64, and chooses as
// it starts. Its helpers must be inlined by force, or that copy would call them.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MUSTER_WIDE_WHERE_POSSIBLE [[gnu::target_clones("avx2", "default")]]
#else
#define MUSTER_WIDE_WHERE_POSSIBLE
#endif

namespace muster {

inline constexpr std::size_t kCacheLine = 64;

// Starts to bring `item` into the cache. A job's records go cold while it runs, and asking for them
// together costs one wait on memory in place of one for each.
template <typename Item>
[[gnu::always_inline]] inline void prefetch(const Item& item) {
  const auto* bytes = reinterpret_cast<const char*>(&item);
  for (std::size_t offset = 0; offset < sizeof(Item); offset += kCacheLine)
    __builtin_prefetch(bytes + offset);
  if (sizeof(Item) > alignof(Item)) __builtin_prefetch(bytes + sizeof(Item) - 1);
  // g++ drops calls to a function that only prefetches, as if it did nothing.
  asm volatile("");
}

// Asks for huge pages under a large table, where the system has them.
void advise_huge_pages(std::span<std::byte> table);

// For tables that are read at random, which with small pages would miss the TLB on most reads.
template <typename Item>
struct TableAllocator : std::allocator<Item> {
  TableAllocator() = default;
  template <typename Other>
  explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}

  [[nodiscard]] Item* allocate(std::size_t count) {
    Item* table = std::allocator<Item>::allocate(count);
    advise_huge_pages(std::as_writable_bytes(std::span(table, count)));
    return table;
  }
};

}  // namespace muster
