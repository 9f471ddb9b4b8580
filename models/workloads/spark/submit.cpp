#include "models/workloads/spark/submit.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "models/maps.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

// The flags that take a value, each with the key that it sets if that bears on pods.
constexpr auto kValueFlags = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"--archives", ""},
    {"--class", ""},
    {"--conf", ""},
    {"--deploy-mode", "spark.submit.deployMode"},
    {"--driver-class-path", ""},
    {"--driver-cores", "spark.driver.cores"},
    {"--driver-java-options", ""},
    {"--driver-library-path", ""},
    {"--driver-memory", "spark.driver.memory"},
    {"--exclude-packages", ""},
    {"--executor-cores", "spark.executor.cores"},
    {"--executor-memory", "spark.executor.memory"},
    {"--files", ""},
    {"--jars", ""},
    {"--keytab", ""},
    {"--master", "spark.master"},
    {"--name", ""},
    {"--num-executors", "spark.executor.instances"},
    {"--packages", ""},
    {"--principal", ""},
    {"--properties-file", ""},
    {"--proxy-user", ""},
    {"--py-files", ""},
    {"--queue", ""},
    {"--remote", ""},
    {"--repositories", ""},
    {"--total-executor-cores", ""},
    {"-c", ""},
});

bool is_blank(char letter) {
  return std::string_view(" \t\r\n\f").find(letter) != std::string_view::npos;
}

// YAML folds a pasted line's "\ newline" into "\ ", so a backslash before any blank only
// continues the line.
std::vector<std::string> shell_words(std::string_view line, const Origin& origin) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    char letter = line[at];
    const bool escapes = letter == '\\' && quote != '\'' && at + 1 < line.size();
    if (escapes) letter = line[++at];
    if (quote == 0 && is_blank(letter)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (!escapes && (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw InputError(origin, "a quotation mark is never closed", "close it");
  return words;
}

class SubmitParser {
 public:
  explicit SubmitParser(const Origin& origin)
      : origin_(origin), line_{.conf = SparkConf(origin)}, dedicated_(origin) {}

  SubmitLine parse(const std::vector<std::string>& words, Notes& notes) {
    auto word = std::ranges::find_if(words, [](const std::string& each) {
      return !each.starts_with('-') && each.find("spark") != std::string::npos &&
             each.find("-submit") != std::string::npos;
    });
    word = word == words.end() ? words.begin() : word + 1;
    for (; word != words.end() && word->starts_with('-'); ++word) {
      const std::size_t equals = word->starts_with("--") ? word->find('=') : std::string::npos;
      const std::string flag = word->substr(0, equals);
      if (take_switch(flag)) continue;
      const std::string_view key = key_set_by(flag);
      if (equals == std::string::npos && word + 1 == words.end())
        throw InputError(origin_, flag + " has no value", "add one");
      take(flag, key, equals == std::string::npos ? *++word : word->substr(equals + 1));
    }
    if (word != words.end()) take_application({word, words.end()}, notes);
    line_.conf.override_with(dedicated_);
    return line_;
  }

 private:
  // The first word that is no option is the main file, and whatever follows is the application's.
  void take_application(std::span<const std::string> words, Notes& notes) {
    const std::string main = lower_case(words.front());
    if (main.ends_with(".py")) line_.type = SparkType::kPython;
    if (main.ends_with(".r")) line_.type = SparkType::kR;
    const auto stray = std::ranges::find_if(words.subspan(1), shapes_pods);
    const bool is_file = line_.type != SparkType::kJava || main.ends_with(".jar");
    if (!is_file && (stray != words.end() || main.starts_with("\xE2\x80"))) {
      throw InputError(
          origin_, "spark-submit would take " + in_quotes(words.front()) + " for the main file",
          "remove variables and comments, and begin each option with two plain hyphens");
    }
    if (stray != words.end())
      notes.warn(origin_, *stray + " follows the main file, so it goes to the application");
  }

  bool take_switch(const std::string& flag) {
    line_.loads_defaults |= flag == "--load-spark-defaults";
    return flag == "--load-spark-defaults" || flag == "--verbose" || flag == "-v" ||
           flag == "--supervise";
  }

  [[nodiscard]] std::string_view key_set_by(const std::string& flag) const {
    for (const auto& [name, key] : kValueFlags) {
      if (name == flag) return key;
    }
    throw InputError(origin_, "spark-submit has no option " + in_quotes(flag),
                     suggestion(flag, keys_of(kValueFlags)));
  }

  void take(const std::string& flag, std::string_view key, const std::string& value) {
    if (flag == "--conf" || flag == "-c") {
      const std::size_t equals = value.find('=');
      if (equals == std::string::npos)
        throw InputError(origin_, flag + " " + in_quotes(value) + " has no value",
                         "write KEY=VALUE");
      line_.conf.set(value.substr(0, equals), value.substr(equals + 1), origin_);
    } else if (flag == "--properties-file") {
      line_.properties_file = value;
    } else if (!key.empty()) {
      // The launcher turns this one flag into a --conf, so whichever comes later wins.
      (flag == "--driver-memory" ? line_.conf : dedicated_).set(std::string(key), value, origin_);
    }
  }

  Origin origin_;
  SubmitLine line_;
  SparkConf dedicated_;
};

bool continues(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

// The key ends at the first blank, = or : that is not escaped.
void add_property(std::string_view line, const Origin& origin, SparkConf& conf) {
  std::string key;
  std::string value;
  std::string* part = &key;
  bool separated = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool separator = line[at] == '=' || line[at] == ':';
    if (line[at] == '\\' && at + 1 < line.size()) {
      *part += line[++at];
    } else if (value.empty() && (is_blank(line[at]) || (separator && !separated))) {
      separated |= separator;
      part = &value;
    } else {
      *part += line[at];
    }
  }
  conf.set(key, value, origin);
}

}  // namespace

bool shapes_pods(std::string_view word) {
  const std::string_view flag = word.substr(0, word.find('='));
  return flag == "--conf" || flag == "--properties-file" ||
         std::ranges::any_of(kValueFlags, [&](const auto& each) {
           return each.first == flag && !each.second.empty();
         });
}

SubmitLine parse_submit_line(std::string_view line, const Origin& origin, Notes& notes) {
  return SubmitParser(origin).parse(shell_words(line, origin), notes);
}

SparkConf parse_properties(std::string_view text, const Origin& file) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError(file, "Spark cannot read this file, which is UTF-16 or no text",
                     "save it as UTF-8");
  SparkConf conf(file);
  const std::vector<std::string_view> lines =
      split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Origin origin = file.at_line(static_cast<int>(index) + 1);
    std::string line(trimmed(lines[index]));
    if (line.empty() || line.front() == '#' || line.front() == '!') continue;
    while (continues(line)) {
      line.pop_back();
      if (index + 1 < lines.size()) line += trimmed(lines[++index]);
    }
    add_property(line, origin, conf);
  }
  return conf;
}

}  // namespace muster
