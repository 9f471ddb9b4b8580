#include <fmt/format.h>

#include <cstdlib>

#include "cli/experiments/journal.hpp"
#include "report/output/output_folder.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Output : public Experiment {
 protected:
  [[nodiscard]] Texts out() const { return {"--out", folder.path("out")}; }

  // Runs a script in the folder, in which "$muster" is the program. Gives its exit status.
  int shell(const std::string& script) {
    const std::string command =
        fmt::format("cd '{}' && muster='{}' bash '{}' 2>stderr", folder.path(), MUSTER_BINARY,
                    folder.write("script", script));
    return WEXITSTATUS(std::system(command.c_str()));
  }
};

TEST_F(Output, NeverReplacesAUsersFile) {
  const Texts variant = {"--set", "nodePools.big.count=2"};
  for (const auto& [command, name] : {std::pair("run", "jobs.csv"),
                                      {"run", "pods.csv"},
                                      {"run", "events.jsonl"},
                                      {"run", "report.html"},
                                      {"compare", "summary.json"},
                                      {"compare", "report.html"},
                                      {"plan", "plan.yaml"}}) {
    std::filesystem::remove_all(folder.path("out"));
    const std::string path = std::string("out/") + name;
    folder.write(path, "mine");
    const Reply reply = ask(command, kSixSlots, variant + out());
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(path + ": cannot write it: something that muster did not"));
    EXPECT_THAT(folder.list("out"), ElementsAre(name));
    EXPECT_EQ(folder.read(path), "mine");
  }
}

TEST_F(Output, TellsAUsersFileFromItsOwnAlthoughTheyBeginAlike) {
  for (const auto& [command, path, text] :
       {std::tuple("run", "out/events.jsonl", R"({"time":0,"event":"login"})"),
        {"plan", "out/plan.yaml",
         "apiVersion: muster/v1\nkind: Scenario\nextends:\n  - \"../s.yaml\"\n"}}) {
    folder.write(path, text);
    EXPECT_EQ(ask(command, kSixSlots, out()).status, 2);
    EXPECT_EQ(folder.read(path), text);
  }
}

TEST_F(Output, ReplacesItsOwnFilesAndLeavesTheRest) {
  folder.write("out/notes.txt", "mine");
  for (const char* seed : {"1", "2"}) {
    EXPECT_EQ(ask("run", kSixSlots, out() + Texts{"--seed", seed}).status, 0);
    EXPECT_EQ(ask("plan", kSixSlots, out() + Texts{"--vary", "nodePools.big.count=2..3"}).status,
              0);
  }
  EXPECT_EQ(ask("plan", kSixSlots, out() + Texts{"--vary", "nodePools.big.count=0..1"}).status, 1);
  // The plan of before no longer goes with the summary.
  EXPECT_THAT(folder.list("out"),
              ElementsAre("notes.txt", "report.html", "summary.json", "trials.journal"));
}

TEST_F(Output, RemovesAnEarlierAnswerButNoFileOfTheUsers) {
  ASSERT_EQ(ask("plan", kSixSlots, out()).status, 0);
  for (const char* name : {".jobs.csv.1.part", ".plan.yaml.77.part", ".jobs.csv.mine.part"})
    folder.write(std::string("out/") + name, "left");
  ASSERT_EQ(ask("run", kSixSlots, out()).status, 0);
  EXPECT_THAT(folder.list("out"), ElementsAre(".jobs.csv.mine.part", "events.jsonl", "jobs.csv",
                                              "pods.csv", "report.html", "summary.json"));

  folder.write("out/events.jsonl", R"({"time":0,"event":"login"})");
  folder.write("out/plan.yaml", "mine");
  ASSERT_EQ(ask("compare", kSixSlots, out() + Texts{"--set", "drain=1d"}).status, 0);
  EXPECT_THAT(folder.list("out"), ElementsAre(".jobs.csv.mine.part", "events.jsonl", "plan.yaml",
                                              "report.html", "summary.json", "trials.journal"));
}

TEST_F(Output, KeepsThePlanThatItRuns) {
  ASSERT_EQ(ask("plan", kSixSlots, out()).status, 0);
  const std::string plan = folder.read("out/plan.yaml");
  EXPECT_EQ(call(Texts{"run", folder.path("out/plan.yaml")} + out()).status, 0);
  EXPECT_EQ(folder.read("out/plan.yaml"), plan);
}

TEST_F(Output, KeepsAJournalOfAnotherVersionOrOfAnUnfinishedSearch) {
  Journal(folder.path("out"), 1).keep("key", "result");
  const std::string unfinished = folder.read("out/trials.journal");
  ASSERT_EQ(ask("run", kSixSlots, out()).status, 0);
  EXPECT_EQ(folder.read("out/trials.journal"), unfinished);

  std::filesystem::remove_all(folder.path("out"));
  ASSERT_EQ(ask("plan", kSixSlots, out()).status, 0);
  const std::string older = "muster 0.0.1 journal of inputs 0\n";
  folder.write("out/trials.journal", older);
  EXPECT_EQ(ask("plan", kSixSlots, out()).status, 2);
  EXPECT_EQ(ask("run", kSixSlots, out()).status, 0);
  EXPECT_EQ(folder.read("out/trials.journal"), older);
}

TEST_F(Output, LeavesTheHiddenFilesOfARunningMuster) {
  OutputFolder running(folder.path("out"), {});
  running.open(kJobsFile) << kJobsFile.opening;
  ASSERT_EQ(ask("run", kSixSlots, out()).status, 0);
  running.commit();
  EXPECT_THAT(folder.list("out"), ElementsAre("jobs.csv"));
  EXPECT_EQ(folder.read("out/jobs.csv"), kJobsFile.opening);
}

TEST_F(Output, NeverReplacesOrRemovesATraceOfItsOwnMaking) {
  ASSERT_EQ(ask("run", kSixSlots, out()).status, 0);
  const std::string trace = folder.read("out/jobs.csv");
  std::filesystem::create_symlink(folder.path("out/jobs.csv"), folder.path("link.csv"));
  const auto replay_of = [](const std::string& file) {
    return "nodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]\nworkloads: [{name: t, "
           "trace: {format: csv, columns: {submit: submitted, runtime: wait, cpu: pods}, file: '" +
           file + "'}}]\n";
  };
  for (const std::string& body :
       {replay_of("out/jobs.csv"), replay_of("out/../out/j*.csv"), replay_of("link.csv"),
        kSixSlots + "variants: [{name: v, set: {workloads.jobs.trace.file: out/jobs.csv}}]"}) {
    EXPECT_THAT(ask("run", body, out()).err, HasSubstr("overwrite one of its own inputs")) << body;
    EXPECT_EQ(folder.read("out/jobs.csv"), trace);
  }
  const Reply reply = ask("compare", replay_of("link.csv"), out() + Texts{"--set", "drain=1d"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_THAT(folder.list("out"),
              ElementsAre("jobs.csv", "report.html", "summary.json", "trials.journal"));
}

TEST_F(Output, StaysOutOfAFolderOfInputs) {
  write(kSixSlots);
  EXPECT_THAT(call({"run", folder.path(), "--out", folder.path()}).err,
              HasSubstr("this is one of the inputs"));
  EXPECT_THAT(folder.list(), ElementsAre("s.yaml"));
}

TEST_F(Output, LeavesALinkAlone) {
  std::filesystem::create_directory(folder.path("out"));
  std::filesystem::create_symlink(folder.path("elsewhere"), folder.path("out/jobs.csv"));
  EXPECT_EQ(ask("run", kSixSlots, out()).status, 2);
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("out/jobs.csv")));
}

// A limit on a file's size fails a write as a full disk does. Only the report is past this one.
TEST_F(Output, AFullDiskLeavesTheEarlierResultsWhole) {
  ASSERT_EQ(ask("run", kSixSlots, out()).status, 0);
  const Texts names = folder.list("out");
  const std::string earlier = folder.read("out/jobs.csv");
  EXPECT_EQ(shell("ulimit -f 100; $muster run s.yaml --set horizon=1h --out out >stdout"), 2);
  EXPECT_THAT(folder.read("stderr"), HasSubstr("report.html: cannot write it: File too large"));
  EXPECT_EQ(folder.read("stdout"), "");
  EXPECT_EQ(folder.list("out"), names);
  EXPECT_EQ(folder.read("out/jobs.csv"), earlier);

  EXPECT_EQ(shell("ulimit -f 1; $muster run s.yaml --out new/deeper"), 2);
  EXPECT_THAT(folder.read("stderr"), HasSubstr("events.jsonl: cannot write it: File too large"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("new")));
}

TEST_F(Output, AFullDiskOrAClosedPipeOnStandardOutputIsAnError) {
  write(kSixSlots);
  EXPECT_EQ(shell("$muster run s.yaml >/dev/full"), 2);
  EXPECT_THAT(folder.read("stderr"), HasSubstr("cannot write the result: No space left on device"));
  EXPECT_EQ(shell("exec 3> >(true); wait $!; $muster run s.yaml -o json >&3"), 2);
  EXPECT_THAT(folder.read("stderr"), HasSubstr("cannot write the result: Broken pipe"));
}

// `script` lends the command a terminal.
TEST_F(Output, HasColourOnlyOnATerminalWithoutNoColor) {
  write(kSixSlots);
  const auto seen = [&](const std::string& environment) {
    shell(fmt::format(R"(env -u NO_COLOR TERM=xterm {} script -qc \
        "$muster run s.yaml --set nodePools.big.pricePerHour=null; $muster run absent" /dev/null \
        </dev/null >seen)",
                      environment));
    return folder.read("seen");
  };
  EXPECT_THAT(seen(""), testing::AllOf(HasSubstr("\x1b[1;33mwarning:\x1b[0m "),
                                       HasSubstr("\x1b[31mabsent: cannot read it")));
  for (const char* environment : {"NO_COLOR=1", "TERM=dumb"}) {
    EXPECT_THAT(seen(environment),
                testing::AllOf(HasSubstr("warning: "), testing::Not(HasSubstr("\x1b[0m"))));
  }
  shell("$muster run absent");
  EXPECT_THAT(folder.read("stderr"), testing::StartsWith("absent: "));
}

TEST(Help, ShowsTheVersionAndExamples) {
  EXPECT_THAT(call({"--version"}).out, testing::MatchesRegex("muster [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(call({"--help"}).out, HasSubstr("Examples:\n  muster run "));
  EXPECT_THAT(call({"plan", "--help"}).out, HasSubstr("Examples:\n  muster plan "));
  EXPECT_THAT(call({"completion", "csh"}).err, HasSubstr("bash"));
}

}  // namespace
}  // namespace muster::test
