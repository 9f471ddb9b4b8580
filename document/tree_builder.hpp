#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/value.hpp"

namespace muster {

// Applied to each entry of a top-level `items` list as soon as it is complete, so that what is not
// needed of a large dump is never held all at once.
using ItemFilter = std::function<void(Value&)>;

// Builds values from a parser's events. It refuses repeated keys, endless nesting and more values
// than memory would hold, and resolves YAML's merge keys.
class TreeBuilder {
 public:
  // The most scalars, lists and maps from one file that may be held at once.
  static constexpr std::int64_t kMostValues = 10'000'000;

  TreeBuilder(Origin file, ItemFilter filter)
      : file_(std::move(file)), filter_(std::move(filter)) {}

  [[nodiscard]] bool expects_key() const;
  [[nodiscard]] const Origin& file() const { return file_; }

  // Adds a key if one is expected, and otherwise a value.
  void add(Value value);
  void add_scalar(std::string_view text, int line, bool quoted);
  void add_null(int line);
  void open(Value::Kind kind, int line);
  // Finishes and adds the list or map that was opened last. `finished` sees it before the filter.
  void close(const std::function<void(const Value&)>& finished = {});

  // The documents, less the empty ones.
  [[nodiscard]] std::vector<Value> take() { return std::move(levels_.front().entries); }

 private:
  // A list or map that is still open. Its entries are gathered here, so that the finished Value
  // allocates them only once.
  struct Level {
    std::vector<Value> entries;
    bool is_map = false;
    // The last entry has a key, and no value yet.
    bool awaits_value = false;
  };

  Value& next_entry(int line);
  void finish_entry();

  Origin file_;
  ItemFilter filter_;
  // The first level holds the documents. Levels past `depth_` are kept to reuse their storage.
  std::vector<Level> levels_{1};
  std::size_t depth_ = 0;
  std::int64_t held_ = 0;
};

}  // namespace muster
