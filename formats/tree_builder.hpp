#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/value.hpp"

namespace muster {

// Applied to each entry of a top-level `items` list as soon as it is complete, so that what is not
// needed of a large dump is never held all at once.
using ItemFilter = std::function<void(Value&)>;

// Builds values from a parser's events. It refuses repeated keys and endless nesting, and resolves
// YAML's merge keys.
class TreeBuilder {
 public:
  TreeBuilder(Origin file, ItemFilter filter)
      : file_(std::move(file)), filter_(std::move(filter)) {}

  [[nodiscard]] bool expects_key() const;
  [[nodiscard]] const Origin& file() const { return file_; }

  // Adds a key if one is expected, and otherwise a value.
  void add(Value value);
  void add_scalar(std::string text, int line);
  void add_null(int line);
  void open(Value::Kind kind, int line);
  // Returns the finished list or map. Pass it to add().
  [[nodiscard]] Value close();

  // The documents, less the empty ones.
  [[nodiscard]] std::vector<Value> take() { return std::move(documents_); }

 private:
  struct Level {
    Value value;
    std::optional<Value> key;
  };

  Origin file_;
  ItemFilter filter_;
  std::vector<Level> open_;
  std::vector<Value> documents_;
};

}  // namespace muster
