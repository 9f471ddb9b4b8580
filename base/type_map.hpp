#pragma once

#include <any>
#include <list>
#include <utility>

namespace muster {

// Holds at most one value of each type. It lets a plugin keep its settings in a structure that
// does not know their type.
class TypeMap {
 public:
  // Returns a default-constructed value if none has been stored.
  template <typename Item>
  [[nodiscard]] const Item& get() const {
    for (const auto& [key, item] : items_) {
      if (key == &kKey<Item>) return *std::any_cast<Item>(&item);
    }
    static const Item absent{};
    return absent;
  }

  // Stores a default-constructed value first, if there is none.
  template <typename Item>
  [[nodiscard]] Item& edit() {
    for (auto& [key, item] : items_) {
      if (key == &kKey<Item>) return *std::any_cast<Item>(&item);
    }
    return *std::any_cast<Item>(&items_.emplace_back(&kKey<Item>, Item{}).second);
  }

 private:
  // Comparing addresses is faster than comparing std::type_info, which can compare names.
  template <typename Item>
  static constexpr char kKey = 0;

  std::list<std::pair<const char*, std::any>> items_;
};

}  // namespace muster
