#include "frameworks/spark/submit.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/disclosure.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"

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

// An option as it was written. A switch has no value.
struct SubmitOption {
  std::string flag;
  std::optional<std::string> value;

  [[nodiscard]] bool is_conf() const { return flag == "--conf" || flag == "-c"; }
};

// The words of a line that follow spark-submit.
struct SubmitWords {
  std::vector<SubmitOption> options;
  // The first word that is no option is the main file, and whatever follows is the application's.
  std::vector<std::string> application;
};

bool is_submit_switch(const std::string& flag) {
  return flag == "--load-spark-defaults" || flag == "--verbose" || flag == "-v" ||
         flag == "--supervise";
}

std::string_view key_set_by(const std::string& flag, const Origin& origin) {
  for (const auto& [name, key] : kValueFlags) {
    if (name == flag) return key;
  }
  // After one hyphen, a value may follow the letter at once, as in -Dtoken=abc.
  const bool is_joined = !flag.starts_with("--") && flag.size() > 2 && !shapes_pods("-" + flag);
  throw InputError(origin,
                   "spark-submit has no option " +
                       in_quotes(is_joined ? flag.substr(0, 2) + "..." : name_part(flag)),
                   suggestion(flag, keys_of(kValueFlags)));
}

SubmitWords split_submit_line(std::string_view line, const Origin& origin) {
  const std::vector<std::string> words = shell_words(line, origin);
  auto word = std::ranges::find_if(words, [](const std::string& each) {
    return !each.starts_with('-') && each.find("spark") != std::string::npos &&
           each.find("-submit") != std::string::npos;
  });
  word = word == words.end() ? words.begin() : word + 1;
  SubmitWords parts;
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const std::size_t equals = word->starts_with("--") ? word->find('=') : std::string::npos;
    SubmitOption& option = parts.options.emplace_back(SubmitOption{word->substr(0, equals)});
    if (is_submit_switch(option.flag)) continue;
    static_cast<void>(key_set_by(option.flag, origin));
    if (equals == std::string::npos && word + 1 == words.end())
      throw InputError(origin, option.flag + " has no value", "add one");
    option.value = equals == std::string::npos ? *++word : word->substr(equals + 1);
  }
  parts.application.assign(word, words.end());
  return parts;
}

std::pair<std::string, std::string> key_and_value(const SubmitOption& conf, const Origin& origin) {
  const std::string& text = *conf.value;
  const std::size_t equals = text.find('=');
  if (equals != std::string::npos) return {text.substr(0, equals), text.substr(equals + 1)};
  const std::string subject = text.starts_with("spark.")
                                  ? conf.flag + " " + in_quotes(name_part(text))
                                  : "the word after a " + conf.flag;
  throw InputError(origin, subject + " has no value", "write KEY=VALUE");
}

// The extension in lower case. Empty unless it is one that a main file can have.
std::string extension_of_main(const std::string& word) {
  for (const char* extension : {".py", ".r", ".jar"}) {
    if (lower_case(word).ends_with(extension)) return extension;
  }
  return "";
}

// Describes a word by its position and does not repeat it, as it may be the rest of a password that
// has a space in it.
std::string word_after(std::span<const SubmitOption> options) {
  if (options.empty()) return "its first word";
  const SubmitOption& last = options.back();
  if (!last.is_conf()) return "the word after the option " + last.flag;
  return "the word after the setting " + name_part(last.value->substr(0, last.value->find('=')));
}

void check_application(const SubmitWords& parts, const Origin& origin, Notes& notes) {
  const std::span words(parts.application);
  const auto stray = std::ranges::find_if(words.subspan(1), shapes_pods);
  if (extension_of_main(words.front()).empty() &&
      (stray != words.end() || words.front().starts_with("\xE2\x80"))) {
    throw InputError(origin,
                     "spark-submit would take " + word_after(parts.options) + " for the main file",
                     "remove variables and comments, and begin each option with two plain hyphens");
  }
  if (stray != words.end())
    notes.warn(origin, name_part(*stray) + " follows the main file, so it goes to the application");
}

// The reverse of shell_words.
std::string as_shell_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\r\n\f\\\"'") == std::string::npos) return word;
  std::string quoted = "\"";
  for (const char letter : word) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string shown_value(const SubmitOption& option, const std::string& placeholder,
                        const ConfRedactor& redact) {
  if (option.flag == "--properties-file") return *option.value;
  if (!option.is_conf()) {
    const std::string key(key_set_by(option.flag, {}));
    return key.empty() ? placeholder : redact(key, *option.value);
  }
  const auto [key, value] = key_and_value(option, {});
  return name_part(key) + "=" + redact(key, value);
}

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
  const SubmitWords parts = split_submit_line(line, origin);
  SubmitLine parsed{.conf = SparkConf(origin)};
  SparkConf dedicated(origin);
  for (const SubmitOption& option : parts.options) {
    if (!option.value) {
      parsed.loads_defaults |= option.flag == "--load-spark-defaults";
    } else if (option.is_conf()) {
      const auto [key, value] = key_and_value(option, origin);
      parsed.conf.set(key, value, origin);
    } else if (option.flag == "--properties-file") {
      parsed.properties_file = option.value;
    } else if (const std::string key(key_set_by(option.flag, origin)); !key.empty()) {
      // The launcher turns this one flag into a --conf, so whichever comes later wins.
      (option.flag == "--driver-memory" ? parsed.conf : dedicated).set(key, *option.value, origin);
    }
  }
  parsed.conf.override_with(dedicated);
  if (parts.application.empty()) return parsed;
  check_application(parts, origin, notes);
  const std::string extension = extension_of_main(parts.application.front());
  if (extension == ".py") parsed.type = SparkType::kPython;
  if (extension == ".r") parsed.type = SparkType::kR;
  return parsed;
}

std::string redacted_submit_line(std::string_view line, const std::string& placeholder,
                                 const ConfRedactor& redact) {
  try {
    const SubmitWords parts = split_submit_line(line, {});
    std::string shown = "spark-submit";
    for (const SubmitOption& option : parts.options) {
      shown += " " + option.flag;
      if (option.value) shown += " " + as_shell_word(shown_value(option, placeholder, redact));
    }
    if (parts.application.empty()) return shown;
    // The main file may be a signed URL, and only its extension counts.
    const std::string& main = parts.application.front();
    const std::string extension = extension_of_main(main);
    const bool is_plain_file = !extension.empty() && name_part(main) == main;
    shown += " " + as_shell_word(is_plain_file ? main : placeholder + extension);
    return parts.application.size() > 1 ? shown + " " + placeholder : shown;
  } catch (const InputError&) {
    return placeholder;
  }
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
