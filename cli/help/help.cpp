#include "cli/help/help.hpp"

#include "base/text.hpp"

namespace muster {
namespace {

class FlagList final : public Flags {
 public:
  void text(const Flag& flag, std::optional<std::string>& /*target*/) override { add(flag); }
  void texts(const Flag& flag, std::vector<std::string>& /*target*/) override { add(flag); }
  void choice(const Flag& flag, std::string& /*target*/,
              const std::vector<std::string>& choices) override {
    add(flag, choices);
  }
  void integer(const Flag& flag, std::int64_t& /*target*/, std::int64_t /*least*/,
               std::int64_t /*most*/) override {
    add(flag);
  }

  std::vector<FlagHelp> flags;

 private:
  void add(const Flag& flag, std::vector<std::string> choices = {}) {
    const std::vector<std::string_view> names = split(flag.name, ',');
    flags.push_back(
        {{names.begin(), names.end()}, flag.placeholder, flag.help, std::move(choices)});
  }
};

std::string examples_text(const std::vector<std::string>& examples) {
  return "Examples:\n  " + joined(examples, "\n  ") + "\n\n";
}

constexpr const char* kWhereHelpIs =
    "The folder scenarios/ is installed in share/muster, and the manual in share/doc/muster.";

}  // namespace

std::vector<FlagHelp> flags_of(const CommandDefinition& kind) {
  FlagList list;
  CommonFlags unused;
  declare_all(list, *kind.make(), unused);
  return list.flags;
}

std::string general_footer() {
  std::vector<std::string> examples;
  for (const CommandDefinition& kind : command_kinds()) examples.push_back(kind.examples.front());
  return examples_text(examples) + "See muster COMMAND --help, or man muster.\n" + kWhereHelpIs;
}

std::string footer_of(const CommandDefinition& kind) {
  return examples_text(kind.examples) + kWhereHelpIs;
}

}  // namespace muster
