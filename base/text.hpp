#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
// Splits on runs of white space.
[[nodiscard]] std::vector<std::string_view> words(std::string_view text);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// Each takes the whole of `text`, in decimal. A number is finite.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

// Shell-style matching with `*`, `?` and `[...]`.
[[nodiscard]] bool glob_matches(const std::string& pattern, const std::string& text);

// `text` in quotation marks, cut short if it would swamp a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

// The name in `known` of which `wrong` is probably a misspelling.
[[nodiscard]] std::optional<std::string> nearest(std::string_view wrong,
                                                 const std::vector<std::string>& known);

// A stricter `nearest`, for a name that may be right although it is not known: at most two letters
// may differ.
[[nodiscard]] std::optional<std::string> typo_for(const std::string& name,
                                                  const std::vector<std::string>& known);

// A remedy for an unknown name: the nearest known one, or else a list of them.
[[nodiscard]] std::string suggestion(std::string_view wrong, const std::vector<std::string>& known);

// "1 job", "2 jobs".
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);

}  // namespace muster
