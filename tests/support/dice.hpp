#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/random.hpp"

namespace muster::test {

// Seeded choices. Make each draw a statement of its own, since the order in which arguments are
// evaluated differs between compilers and a seed must mean one scenario.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  bool one_in(int chances) { return between(1, chances) == 1; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }
  // Unlike std::shuffle, it is the same in every standard library.
  void shuffle(std::vector<std::string>& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[random_() % left]);
  }

 private:
  RandomStream random_;
};

}  // namespace muster::test
