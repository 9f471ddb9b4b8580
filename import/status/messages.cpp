#include "import/status/messages.hpp"

#include <algorithm>
#include <regex>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostWordsShown = 120;
// std::regex recurses once for each character that it matches.
constexpr std::size_t kLongestSearchedText = 4000;

// The keys under which Karpenter, kube-scheduler and a ResourceQuota state what they refused.
constexpr std::string_view kKeysOfRefusals =
    "(taint=* (NodePool=* (PersistentVolumeClaim=* StorageClass=* requirements=* resources=* "
    "preemptionPolicy=* requests.*=* limits.*=* pods=* cpu=* memory=*";

std::string shown_word(std::string_view word) {
  return is_among(std::string(word), kKeysOfRefusals) ? without_credentials(word)
                                                      : value_part(word);
}

bool announces_a_secret(std::string_view word) {
  return (word.starts_with('-') && word.size() > 1 && word.find('=') == std::string_view::npos) ||
         is_among(lower_case(word),
                  "*password* *passwd* *token *token: *key *key: *secret: *credential* bearer "
                  "basic authorization:");
}

std::string_view line_of_error(std::string_view message) {
  const std::vector<std::string_view> lines = split(trimmed(message), '\n');
  const auto found = std::ranges::find_if(lines, [](std::string_view line) {
    return is_among(std::string(line), "*Exception* *forbidden* *Error:*");
  });
  if (found != lines.end()) return *found;
  return lines.empty() ? message : lines.front();
}

}  // namespace

std::string shown_scheduling_message(std::string_view message) {
  std::vector<std::string> shown;
  for (const std::string_view word : words(message)) shown.push_back(shown_word(word));
  return joined(shown, " ");
}

std::string shown_error_message(std::string_view message) {
  const std::string_view line = line_of_error(message);
  std::vector<std::string> shown;
  bool is_secret = false;
  for (const std::string_view word : words(line.substr(0, line.find('{')))) {
    if (shown.size() == kMostWordsShown) break;
    shown.push_back(is_secret ? std::string(kRedacted) : shown_word(word));
    is_secret = announces_a_secret(word);
  }
  return joined(shown, " ");
}

std::string known_refusal_in(std::string_view message) {
  static const std::regex refusal(
      R"(exceeded quota: [\w.-]+|failed quota: [\w.-]+: must specify [\w./,-]+|)"
      R"((serviceaccount|secret|configmap|persistentvolumeclaim|RuntimeClass) "[\w.-]+" not found|)"
      R"(no PriorityClass with name [\w.-]+ was found|pods "[\w.-]+" already exists|)"
      R"(admission webhook "[\w.-]+" denied the request|violates PodSecurity "[\w.:-]+"|)"
      R"(cannot [a-z]+ resource "[a-z]+")");
  const std::string text(line_of_error(message).substr(0, kLongestSearchedText));
  std::smatch found;
  return std::regex_search(text, found, refusal) ? found.str() : "";
}

}  // namespace muster
