#include <fmt/format.h>

#include <cstdlib>

#include "cli/experiments/journal.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const Texts kSweep = kAtRandom + Texts{"--sweep", "nodePools.big.count=1..2", "-o", "json"};
const Texts kSmallPlan = kAtRandom + Texts{"--vary", "nodePools.big.count=0..6", "-o", "json"};

class ManyTrials : public Experiment {
 protected:
  [[nodiscard]] Texts out() const { return {"--out", folder.path("out")}; }
  [[nodiscard]] std::string journal() const { return folder.read("out/trials.journal"); }

  // Runs a shell script in which "$@" is muster with these arguments.
  int shell(const std::string& launcher, const std::string& script, const Texts& arguments) {
    const std::string command =
        fmt::format("cd '{}' && {} sh '{}' '{}' '{}' >stdout 2>stderr", folder.path(), launcher,
                    folder.write("script", script), MUSTER_BINARY, fmt::join(arguments, "' '"));
    return WEXITSTATUS(std::system(command.c_str()));
  }
};

TEST_F(ManyTrials, GiveTheSameBytesOnAnyNumberOfThreads) {
  for (const auto& [command, flags] :
       {std::pair("plan", kSmallPlan), {"compare", kSweep + Texts{"--runs", "9"}}}) {
    const Reply alone = ask(command, kSixSlots, flags + Texts{"--threads", "1"});
    EXPECT_EQ(alone.status, 0);
    EXPECT_EQ(alone.out, ask(command, kSixSlots, flags).out);
  }
}

TEST_F(ManyTrials, ResumeFromATornJournalWithoutRepeatingWork) {
  const Reply whole = ask("plan", kSixSlots, kSmallPlan + out());
  EXPECT_EQ(folder.read("out/summary.json"), whole.out);
  const std::string bytes = journal();
  folder.write("out/trials.journal", bytes.substr(0, bytes.size() / 2) + "torn");
  EXPECT_EQ(ask("plan", kSixSlots + "# A comment is no change.", kSmallPlan + out()).out,
            whole.out);
  EXPECT_EQ(journal().size(), bytes.size());
}

TEST_F(ManyTrials, ResumeAfterBeingKilled) {
  const Texts arguments = Texts{"compare", write(kSixSlots), "--runs", "100"} + kSweep;
  const std::string whole = call(arguments).out;
  for (const char* signal : {"KILL", "TERM"}) {
    std::filesystem::remove_all(folder.path("out"));
    // It cannot finish so many runs before the signal comes.
    shell("",
          fmt::format(R"("$@" --runs 5000 &
      while kill -0 $! && [ ! -s out/trials.journal ]; do sleep 0.01; done
      sleep 0.05; kill -{} $!; wait)",
                      signal),
          Texts{"compare", folder.path("s.yaml")} + kSweep + out());
    EXPECT_THAT(folder.list("out"), testing::ElementsAre("trials.journal"));
    EXPECT_EQ(call(arguments + out()).out, whole);
  }
}

TEST_F(ManyTrials, RefuseAJournalOfOtherInputs) {
  const std::string body = R"(nodePools: [{name: n, count: 1, allocatable: {cpu: 1}}]
workloads: [{name: t, trace: {file: t.csv, format: csv, columns: {submit: at, runtime: for, cpu: cpu}}}]
)";
  const Texts flags = Texts{"--sweep", "nodePools.n.count=2", "--runs", "2"} + out();
  folder.write("t.csv", "at,for,cpu\n0,60,1\n");
  ASSERT_EQ(ask("compare", body, flags).status, 0);
  const std::string kept = journal();
  const auto refusal = HasSubstr("trials.journal: this journal is of other inputs");
  EXPECT_THAT(ask("compare", body + "drain: 1d", flags).err, refusal);
  EXPECT_THAT(ask("compare", body, flags + Texts{"--set", "drain=1d"}).err, refusal);
  folder.write("t.csv", "at,for,cpu\n0,61,1\n");
  EXPECT_THAT(ask("compare", body, flags).err, refusal);
  EXPECT_EQ(journal(), kept);
}

TEST_F(ManyTrials, RefuseAJournalThatIsInUseOrNoLongerTrue) {
  Journal first(folder.path("out"), 1);
  first.keep("key", "result");
  EXPECT_THAT(error_of([&] { return Journal(folder.path("out"), 1).read(); }),
              HasSubstr("another muster"));

  TrialRunnerOptions options{.derive = [](const VariantChange&) { return scenario_of(kSixSlots); }};
  options.keep = [&](const auto& key, const auto& result) { options.finished[key] = result; };
  static_cast<void>(TrialRunner(options).measure(TrialSeries()));
  options.stale = [&] { first.refuse("stale"); };
  EXPECT_EQ(error_of([&] { return TrialRunner(options).measure(TrialSeries()); }), "no error");
  options.derive = [](const VariantChange&) {
    return scenario_of(kSixSlots, {"workloads.jobs.runtime=1m"});
  };
  EXPECT_THAT(error_of([&] { return TrialRunner(options).measure(TrialSeries()); }),
              HasSubstr("stale"));
}

// mpirun listens on every interface whatever it is told, so it gets a network with loopback alone.
class OverMpi : public ManyTrials {
 protected:
  void SetUp() override {
    if (!MUSTER_HAS_MPI) GTEST_SKIP() << "muster was built without MPI";
    if (shell("unshare -rn", "PATH=$PATH:/usr/sbin; ip link set lo up && command -v mpirun", {}) !=
        0) {
      GTEST_SKIP() << "this needs mpirun, ip and the right to make a network namespace";
    }
  }

  int on_three_ranks(const Texts& arguments) {
    return shell("unshare -rn", R"(PATH=$PATH:/usr/sbin; ip link set lo up
      export ASAN_OPTIONS=detect_leaks=0 TMPDIR=$PWD
      mpirun --allow-run-as-root --oversubscribe --quiet --timeout 120 -np 3 --mca pml ob1 \
        --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "$@" </dev/null)",
                 arguments);
  }
};

TEST_F(OverMpi, RanksGiveTheSameBytesAsOneProcess) {
  const Texts compare = Texts{"compare", write(kSixSlots), "--runs", "30"} + kSweep;
  EXPECT_EQ(on_three_ranks(compare), 0) << folder.read("stderr");
  EXPECT_EQ(folder.read("stdout"), call(compare).out);

  const Texts plan = Texts{"plan", folder.path("s.yaml")} + kSmallPlan + out();
  const std::string alone = call(plan).out;
  const std::string bytes = journal();
  folder.write("out/trials.journal", bytes.substr(0, bytes.size() / 3));
  EXPECT_EQ(on_three_ranks(plan), 0) << folder.read("stderr");
  EXPECT_EQ(folder.read("stdout"), alone);
  EXPECT_EQ(journal().size(), bytes.size());
}

TEST_F(OverMpi, AFaultOnOneRankEndsThemAllWithOneMessage) {
  folder.write("out/trials.journal", "only the first rank reads this");
  EXPECT_EQ(on_three_ranks(Texts{"plan", write(kSixSlots)} + out()), 2);
  EXPECT_EQ(folder.read("stderr"), call(Texts{"plan", folder.path("s.yaml")} + out()).err);
}

}  // namespace
}  // namespace muster::test
