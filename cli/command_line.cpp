#include "cli/command_line.hpp"

#include <fmt/format.h>

// Every command's flags are declared in this one file, because the library is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <functional>
#include <limits>
#include <map>

#include "cli/explain.hpp"
#include "cli/interruptible.hpp"
#include "cli/place.hpp"
#include "cli/run.hpp"
#include "models/limits.hpp"
#include "models/maps.hpp"
#include "models/text.hpp"
#include "report/escaping.hpp"

namespace muster {
namespace {

using Commands = std::map<std::string, std::function<ExitStatus()>>;

// CLI11 would read 010 as 8.
void add_integer(CLI::App& command, const std::string& flag, std::int64_t& target,
                 std::int64_t least, std::int64_t most, const std::string& help) {
  const auto store = [&target, flag, least, most](const std::string& text) {
    const auto number = parse_integer(text);
    if (!number || *number < least || *number > most) {
      throw InputError(Origin::of(flag), in_quotes(text) + " will not do",
                       fmt::format("give a whole number from {} to {}", least, most));
    }
    target = *number;
  };
  command.add_option_function<std::string>(flag, store, help)->type_name("N");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& question,
                      CommonFlags& flags) {
  CLI::App& command = *app.add_subcommand(name, question);
  command
      .add_option("INPUT", flags.inputs,
                  "A YAML or JSON file, a folder of them, or - for standard input")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", flags.format, "How to print the result")
      ->check(CLI::IsMember({"table", "json"}))
      ->type_name("");
  command.add_option("--set", flags.overrides, "Replace a setting, as in nodePools.spot.count=8")
      ->allow_extra_args(false)
      ->type_name("PATH=VALUE");
  add_integer(command, "--seed", flags.seed, 0, std::numeric_limits<std::int64_t>::max(),
              "Decides random draws and ties (default 1)");
  return command;
}

void add_run_flags(CLI::App& command, RunFlags& flags) {
  add_integer(command, "--runs", flags.runs, 1, limits::kRuns,
              "Repeat with the seeds that follow, and give 95% intervals");
  add_integer(command, "--threads", flags.threads, 1, 4096,
              "Use at most this many cores (default all)");
  command
      .add_option_function<std::string>(
          "--out", [&](const std::string& path) { flags.out = path; },
          "Write summary.json, and the first run's jobs.csv, pods.csv and events.jsonl")
      ->type_name("DIR");
}

void add_explain_flags(CLI::App& command, ExplainFlags& flags) {
  command.add_option("--pod", flags.pod, "The pod to explain")->type_name("NAMESPACE/NAME");
  command.add_option("--job", flags.job, "A job or PodGroup; or a workload, for a new job of it")
      ->type_name("NAME");
  command.add_option("--at", flags.at, "Run the scenario up to this time first")->type_name("TIME");
}

ExitStatus parse_and_execute(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Simulates gang scheduling on a Kubernetes batch cluster.", "muster");
  app.set_version_flag("--version", "muster " MUSTER_VERSION);
  app.require_subcommand(1);
  CommonFlags common;
  RunFlags run;
  Commands commands;
  add_run_flags(add_command(app, "run", "What happens to these jobs on these nodes?", common), run);
  commands["run"] = [&] { return run_command(common, run, console); };
  ExplainFlags explain;
  add_explain_flags(
      add_command(app, "explain", "Where would this go, or why does it wait?", common), explain);
  commands["explain"] = [&] { return explain_command(common, explain, console); };
  add_command(app, "place", "What would the schedulers make of this snapshot?", common);
  commands["place"] = [&] { return place_command(common, console); };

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
  return commands.at(app.get_subcommands().front()->get_name())();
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
