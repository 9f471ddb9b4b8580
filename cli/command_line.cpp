#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <csignal>
#include <limits>
#include <map>

#include "cli/interruptible.hpp"
#include "models/maps.hpp"
#include "models/text.hpp"
#include "report/escaping.hpp"

namespace muster {
namespace {

struct CommandKind {
  const char* name;
  const char* question;
  std::unique_ptr<Command> (*make)();
};

constexpr auto kCommands = std::to_array<CommandKind>({
    {"run", "What happens to these jobs on these nodes?", run_command},
    {"compare", "Which variant is better?", compare_command},
    {"plan", "What is the cheapest cluster that meets the objectives?", plan_command},
    {"explain", "Where would this go, or why does it wait?", explain_command},
    {"place", "What would the schedulers make of this snapshot?", place_command},
    {"render", "Which pods would really be created?", render_command},
    {"check", "What is wrong with this configuration?", check_command},
    {"init", "Which scenario describes this cluster?", init_command},
    {"fit", "Which model describes this trace?", fit_command},
});

class Cli11Flags final : public Flags {
 public:
  explicit Cli11Flags(CLI::App& command) : command_(&command) {}

  void text(const Flag& flag, std::optional<std::string>& target) override {
    add(flag, [&target](const std::string& text) { target = text; });
  }

  void texts(const Flag& flag, std::vector<std::string>& target) override {
    command_->add_option(flag.name, target, flag.help)
        ->allow_extra_args(false)
        ->type_name(flag.placeholder);
  }

  void choice(const Flag& flag, std::string& target,
              const std::vector<std::string>& choices) override {
    command_->add_option(flag.name, target, flag.help)
        ->check(CLI::IsMember(choices))
        ->type_name(flag.placeholder);
  }

  // CLI11 would read 010 as 8.
  void integer(const Flag& flag, std::int64_t& target, std::int64_t least,
               std::int64_t most) override {
    add(flag, [&target, name = flag.name, least, most](const std::string& text) {
      const auto number = parse_integer(text);
      if (!number || *number < least || *number > most) {
        throw InputError(Origin::of(name), in_quotes(text) + " will not do",
                         fmt::format("give a whole number from {} to {}", least, most));
      }
      target = *number;
    });
  }

  void toggle(const Flag& flag, bool& target) override {
    command_->add_flag(flag.name, target, flag.help);
  }

 private:
  void add(const Flag& flag, const std::function<void(const std::string&)>& store) {
    command_->add_option_function<std::string>(flag.name, store, flag.help)
        ->type_name(flag.placeholder);
  }

  CLI::App* command_;
};

void declare_flags(CLI::App& parser, Command& command, CommonFlags& common) {
  parser
      .add_option("INPUT", common.inputs,
                  "A YAML or JSON file, a folder of them, or - for standard input")
      ->required()
      ->type_name("");
  Cli11Flags flags(parser);
  flags.choice({"-o,--output", "", "How to print the result"}, common.format, command.formats());
  flags.texts({"--set", "PATH=VALUE", "Replace a setting, as in nodePools.spot.count=8"},
              common.overrides);
  flags.integer({"--seed", "N", "Decides random draws and ties (default 1)"}, common.seed, 0,
                std::numeric_limits<std::int64_t>::max());
  command.declare(flags);
}

ExitStatus parse_and_execute(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Simulates gang scheduling on a Kubernetes batch cluster.", "muster");
  app.set_version_flag("--version", "muster " MUSTER_VERSION);
  app.require_subcommand(1);
  CommonFlags common;
  std::map<std::string, std::unique_ptr<Command>> commands;
  for (const auto& [name, question, make] : kCommands) {
    declare_flags(*app.add_subcommand(name, question), *(commands[name] = make()), common);
  }

  if (!arguments.empty() && !arguments.front().starts_with('-') &&
      !commands.contains(arguments.front())) {
    throw InputError(Origin::of("muster"), "there is no command " + in_quotes(arguments.front()),
                     suggestion(arguments.front(), keys_of(commands)));
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request, *console.out, *console.err);
    return ExitStatus::kAnswered;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "muster" : "muster " + chosen.front()->get_name();
    throw InputError(Origin::of(name), error.what(), "see " + name + " --help");
  }
  return commands.at(app.get_subcommands().front()->get_name())->execute(common, console);
}

}  // namespace

ExitStatus execute(std::vector<std::string> arguments, const Console& console) {
  try {
    const ExitStatus status = parse_and_execute(std::move(arguments), console);
    if (console.out->flush()) return status;
    *console.err << "muster: cannot write the result; check the disk or pipe that it goes to\n";
  } catch (const InputError& error) {
    *console.err << for_terminal(error.what()) << "\n";
  } catch (const Interruptible::Interrupted& interruption) {
    std::raise(interruption.signal);
  } catch (const std::bad_alloc&) {
    *console.err << "muster: out of memory; shorten the horizon, or use fewer --threads\n";
  }
  return ExitStatus::kBadInput;
}

}  // namespace muster
