#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace muster {

// A random stream named by a path of keys, such as seed, workload, job. Streams are independent, so
// what one source draws never shifts another's numbers. The generator is SplitMix64, whose state is
// one word: a stream for each job costs nothing.
class RandomStream {
 public:
  using result_type = std::uint64_t;

  constexpr explicit RandomStream(std::uint64_t seed) : state_(scramble(seed + kStep)) {}

  [[nodiscard]] constexpr RandomStream branch(std::uint64_t key) const {
    return RandomStream(state_ ^ scramble(key + kStep));
  }

  [[nodiscard]] constexpr RandomStream branch(std::string_view key) const {
    RandomStream stream = branch(key.size());
    for (const char letter : key) stream = stream.branch(static_cast<unsigned char>(letter));
    return stream;
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  constexpr result_type operator()() { return scramble(state_ += kStep); }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace muster
