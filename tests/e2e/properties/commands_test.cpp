// What holds of every command's answer where schedulers, dumps, quotas and autoscalers meet.

#include <gmock/gmock.h>

#include "tests/e2e/properties/mixed_scenarios.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using nlohmann::json;

// A scenario in files: one for its Scenario, and three that share its objects.
class Filed {
 public:
  // With `dice`, objects and files are shuffled.
  Filed(const MixedScenario& scenario, std::uint64_t seed, Dice* dice = nullptr)
      : seed_(std::to_string(seed)) {
    Texts objects = scenario.objects;
    if (dice != nullptr) dice->shuffle(objects);
    Texts parts(3);
    for (std::size_t index = 0; index < objects.size(); ++index)
      parts[index * parts.size() / objects.size()] += "---\n" + objects[index];
    for (const std::string& part : parts)
      dump_.push_back(folder_.write("part" + std::to_string(dump_.size()) + ".yaml", part));
    all_ = dump_;
    all_.push_back(
        folder_.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + scenario.document()));
    if (dice == nullptr) return;
    dice->shuffle(dump_);
    dice->shuffle(all_);
  }

  [[nodiscard]] const Texts& files() const { return all_; }
  [[nodiscard]] TempFolder& folder() { return folder_; }

  // Status 1 is an answer too.
  [[nodiscard]] Reply ask(Texts words) const {
    const Texts& files = words.front() == "init" ? dump_ : all_;
    words.insert(words.begin() + 1, files.begin(), files.end());
    if (words.front() != "init") words.insert(words.end(), {"-o", "json"});
    if (words.front() != "init" && std::ranges::count(words, "--seed") == 0)
      words.insert(words.end(), {"--seed", seed_});
    Reply reply = call(words);
    EXPECT_LE(reply.status, 1) << joined(words, " ") << "\n" << reply.err;
    return reply;
  }

  // The lines of an answer, less the places in these files that it quotes.
  [[nodiscard]] Texts answer_to(const Texts& words) const {
    std::string text = ask(words).out;
    const std::string root = folder_.path();
    for (std::size_t at = text.find(root); at != std::string::npos; at = text.find(root, at))
      text.erase(at, text.find_first_of("\" ", at) - at);
    const auto lines = split(text, '\n');
    return {lines.begin(), lines.end()};
  }

 private:
  std::string seed_;
  TempFolder folder_;
  Texts dump_;
  Texts all_;
};

TEST_P(MixedRandomScenarios, GiveTheSameAnswersInAnyOrderOfObjectsAndFiles) {
  for_each_seed(30, [&](const MixedScenario& scenario, std::uint64_t seed) {
    Dice dice(seed);
    const Filed listed(scenario, seed);
    const Filed shuffled(scenario, seed, &dice);
    std::vector<Texts> questions = {{"run"}, {"place"}, {"check"}};
    if (scenario.dump.nodes > 0) questions.push_back({"init"});
    const json pending = listed.ask({"place"}).json()["pending"];
    if (!pending.empty()) questions.push_back({"explain", "--pod", pending.begin().key()});
    for (const Texts& question : questions) {
      const Texts one = listed.answer_to(question);
      const Texts other = shuffled.answer_to(question);
      const auto [ours, theirs] = std::ranges::mismatch(one, other);
      EXPECT_EQ(ours == one.end() ? "" : *ours, theirs == other.end() ? "" : *theirs)
          << question.front();
    }
  });
}

TEST_P(MixedRandomScenarios, DifferInNothingFromThemselvesAsABase) {
  for_each_seed(40, [&](const MixedScenario& scenario, std::uint64_t seed) {
    const Filed filed(scenario, seed);
    Texts words = {"check", "--fail-on", "note"};
    for (const std::string& file : filed.files()) words.insert(words.end(), {"--base", file});
    const Reply reply = filed.ask(words);
    EXPECT_EQ(reply.status, 0);
    for (const char* list : {"findings", "resolved", "changes"})
      EXPECT_EQ(reply.json()[list].dump(), "[]") << list;
  });
}

TEST_P(MixedRandomScenarios, MoveNoJobAgainstABaseThatHasOnlyTheirJobs) {
  for_each_seed(40, [&](const MixedScenario& scenario, std::uint64_t seed) {
    Filed filed(scenario, seed);
    const MixedScenario jobs_alone{.workloads = scenario.workloads};
    const std::string base = filed.folder().write(
        "base.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + jobs_alone.document());
    const json answer = filed.ask({"check", "--base", base}).json();
    for (const json& change : answer["changes"])
      EXPECT_FALSE(scenario.workloads.contains(change["workload"])) << change.dump();
  });
}

TEST_P(MixedRandomScenarios, AreExplainedAsTheyArePlaced) {
  for_each_seed(30, [&](const MixedScenario& scenario, std::uint64_t seed) {
    const Filed filed(scenario, seed);
    const json placed = filed.ask({"place"}).json();
    for (const std::string& pod : scenario.dump.pending_pods | std::views::take(3)) {
      const bool is_placed = placed["placements"].contains(pod);
      if (!is_placed && !placed["pending"].contains(pod)) continue;
      const json verdict = filed.ask({"explain", "--pod", pod}).json()["verdict"];
      EXPECT_EQ(verdict["outcome"] == "fitsNow" || verdict["outcome"] == "byPreempting", is_placed)
          << pod << verdict.dump();
    }
  });
}

// Other jobs can be what lets one fit: if an autoscaler adds nodes for them, if its pods must join
// theirs, if Kueue then gives it another flavor, or if they steer a gang of mixed pods better.
bool could_be_helped(const std::string& entry, const json& answer) {
  const auto has = [](const std::string& text, const char* word) {
    return text.find(word) != std::string::npos;
  };
  const std::string gates = answer["gates"].dump();
  return has(gates, R"("autoscaler")") || has(entry, "podAffinity") || has(gates, "Kueue") ||
         has(entry, "name: r2");
}

TEST_P(MixedRandomScenarios, NeverStartAJobThatIsSaidNeverToFit) {
  for_each_seed(30, [&](const MixedScenario& scenario, std::uint64_t seed) {
    const Filed filed(scenario, seed);
    const Play run(scenario.body(), {"events=[]"}, {.seed = seed});
    for (const auto& [name, entry] : scenario.workloads) {
      if (entry.find("workflow:") != std::string::npos) continue;
      const json answer =
          filed.ask({"explain", "--job", name, "--at", "2m", "--set", "events=[]"}).json();
      const json& outcome = answer["verdict"]["outcome"];
      const auto blocks = [](const json& gate) { return gate["blocks"].get<bool>(); };
      if (outcome == "whenJobsEnd" || outcome == "never") {
        EXPECT_TRUE(std::ranges::any_of(answer["gates"], blocks)) << name;
      }
      if (outcome == "never" && !could_be_helped(entry, answer)) {
        EXPECT_EQ(run.of(name, "jobs.succeeded"), 0) << name << answer["gates"].dump();
      }
    }
  });
}

TEST_P(MixedRandomScenarios, GiveInitAScenarioThatRunsOnTheirNodes) {
  for_each_seed(30, [&](const MixedScenario& scenario, std::uint64_t seed) {
    if (scenario.dump.nodes == 0) return;
    Filed filed(scenario, seed);
    const std::string first = filed.folder().write("first.yaml", filed.ask({"init"}).out);
    const Reply run =
        call({"run", first, "-o", "json", "--set", "horizon=2h", "--set", "drain=0s"});
    ASSERT_EQ(run.status, 0) << run.err << filed.folder().read("first.yaml");
    // Each dumped node has 8 cores, and Karpenter may add more.
    EXPECT_GE(run.json()["metrics"]["resourceHours"]["cpu"]["available"].get<double>(),
              scenario.dump.nodes * 8 * 2 - 1e-6);
  });
}

TEST_P(MixedRandomScenarios, CompareEqualToAVariantThatChangesNothing) {
  for_each_seed(20, [&](const MixedScenario& scenario, std::uint64_t seed) {
    const Filed filed(scenario, seed);
    const json variants =
        filed.ask({"compare", "--variant", "same:nodePools.spare.count=0", "--runs", "2"})
            .json()["variants"];
    EXPECT_EQ(variants["base"]["metrics"], filed.ask({"run", "--runs", "2"}).json()["metrics"]);
    const json deltas = variants["same"]["delta"].flatten();
    for (const auto& [metric, delta] : deltas.items())
      EXPECT_TRUE(delta.is_null() || delta == 0) << metric << " " << delta.dump();
    for (const json& verdict : variants["same"]["verdicts"])
      EXPECT_THAT(verdict["verdict"].get<std::string>(), testing::AnyOf("same", "unknown"));
    EXPECT_EQ(variants["same"]["jobs"].dump(), "[]");
  });
}

TEST_P(MixedRandomScenarios, MeetTheirObjectivesAtAPlanThatIsFeasible) {
  for_each_seed(10, [&](MixedScenario scenario, std::uint64_t seed) {
    scenario.settings +=
        "objectives: [{metric: wait.p50, atMost: 2m}]\n"
        "plan: {maxTrials: 20, vary: {nodePools.spare.count: [0, 4, 16]}}\n";
    const Filed filed(scenario, seed);
    const Reply reply = filed.ask({"plan"});
    const json plan = reply.json();
    EXPECT_EQ(plan["feasible"], reply.status == 0);
    if (reply.status != 0) return;
    const json& best = plan["best"];
    const Reply run =
        filed.ask({"run", "--seed", best["seed"].dump(), "--runs", best["runs"].dump(), "--set",
                   "nodePools.spare.count=" + best["set"]["nodePools.spare.count"].dump()});
    EXPECT_EQ(run.status, 0);
    EXPECT_NEAR(run.json()["metrics"]["cost"]["total"].get<double>(), best["cost"].get<double>(),
                1e-9);
  });
}

}  // namespace
}  // namespace muster::test
