#include "cli/commands/commands.hpp"

#include <limits>

namespace muster {

const std::vector<CommandDefinition>& command_kinds() {
  static const std::vector<CommandDefinition> kKinds = {
      {"run",
       "What happens to these jobs on these nodes?",
       run_command,
       {"muster run scenarios/etl-on-spot.yaml --runs 20 --out results",
        "muster run scenarios/etl-on-spot.yaml --set nodePools.spot.count=12"}},
      {"compare",
       "Which variant is better?",
       compare_command,
       {"muster compare scenarios/spot-or-on-demand.yaml --runs 10 -o markdown",
        "muster compare scenarios/etl-on-spot.yaml --sweep nodePools.spot.count=12,20 --runs 10"}},
      {"plan",
       "What is the cheapest cluster that meets the objectives?",
       plan_command,
       {"muster plan scenarios/gpu-reservation.yaml --out plan",
        "muster plan scenarios/etl-on-spot.yaml --vary nodePools.spot.count=8..20:4"}},
      {"explain",
       "Which jobs are stuck, and why?",
       explain_command,
       {"muster explain cluster.json", "muster explain scenarios/why-pending.yaml --job features",
        "muster explain cluster.json --pod team/etl-exec-3"}},
      {"place",
       "What would the schedulers make of this snapshot?",
       place_command,
       {"muster place cluster.json"}},
      {"render",
       "Which pods would really be created?",
       render_command,
       {"muster render scenarios/flyte-gpus.yaml -o yaml"}},
      {"check",
       "What is wrong with this configuration?",
       check_command,
       {"muster check scenarios/driver-deadlock.yaml",
        "muster check cluster.json new/ --base old/ --fail-on warning"}},
      {"snapshot",
       "What is in my cluster? Asks kubectl, and leaves out secrets.",
       snapshot_command,
       {"muster snapshot > snapshot.json",
        "muster snapshot --context staging --namespace spark > snapshot.json"}},
      {"init",
       "Which scenario describes this cluster?",
       init_command,
       {"muster init cluster.json > first.yaml"}},
      {"fit",
       "Which model describes this trace?",
       fit_command,
       {"muster fit history.csv > model.yaml", "muster fit lifetimes.csv"}},
  };
  return kKinds;
}

void declare_all(Flags& flags, Command& command, CommonFlags& common) {
  flags.choice({"-o,--output", "", "How to print the result"}, common.format, command.formats());
  if (command.reads_inputs()) {
    flags.texts({"--set", "PATH=VALUE", "Replace a setting, as in nodePools.spot.count=8"},
                common.overrides);
    flags.integer({"--seed", "N", "Decides random draws and ties (default 1)"}, common.seed, 0,
                  std::numeric_limits<std::int64_t>::max());
  }
  command.declare(flags);
}

}  // namespace muster
