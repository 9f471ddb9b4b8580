#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/quantity.hpp"
#include "models/job/provenance.hpp"
#include "models/kube/selector.hpp"

namespace muster {

// Spark's settings, read by Spark's rules. A malformed value throws an InputError that names its
// key.
class SparkConf {
 public:
  struct Entry {
    std::string value;
    Origin origin;
    // What gave the value, if not this key itself.
    std::string setting;
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  static constexpr std::int64_t kMiB = 1 << 20;

  // `origin` stands in for keys that are absent.
  explicit SparkConf(Origin origin) : origin_(std::move(origin)) {}

  void set(const std::string& key, std::string_view value, const Origin& origin,
           std::string setting = "");
  void override_with(const SparkConf& other);
  void erase(std::string_view key) { entries_.erase(std::string(key)); }

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] bool has(std::string_view key) const { return entries_.contains(key); }
  [[nodiscard]] const Origin& origin_of(std::string_view key) const;
  [[nodiscard]] SettingSource source_of(std::string_view key) const;

  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<int> integer(std::string_view key, int least) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<Quantity> quantity(std::string_view key) const;
  // A JVM size such as "4g", in bytes. A bare number counts in `bare_unit`.
  [[nodiscard]] std::optional<std::int64_t> bytes(std::string_view key,
                                                  std::int64_t bare_unit) const;
  // A time such as "30s" or "2min". A bare number counts in `bare_unit`.
  [[nodiscard]] std::optional<Millis> time(std::string_view key, Millis bare_unit) const;
  // The settings under `prefix`, with the prefix removed.
  [[nodiscard]] Labels under(std::string_view prefix) const;

  // Throws: "KEY is VALUE, FAULT; REMEDY".
  [[noreturn]] void refuse(std::string_view key, std::string_view fault,
                           std::string_view remedy) const;

 private:
  Origin origin_;
  Entries entries_;
};

}  // namespace muster
