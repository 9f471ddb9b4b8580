#include <cstdlib>
#include <filesystem>
#include <regex>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// It answers a call from the files beside it, which are named after the call.
constexpr const char* kFakeKubectl = R"(#!/bin/sh
cd "${0%/*}" || exit
printf '[%s]' "$@" >>calls
echo >>calls
call=$1
[ "$1" = get ] && call=$2
case $4 in --all-namespaces | --namespace=*) [ -e "$call$4.err" ] && call=$call$4 ;; esac
[ -e "$call.out" ] && cat "$call.out"
[ ! -e "$call.err" ] || { cat "$call.err" >&2; exit 1; }
)";

constexpr const char* kForbiddenReply =
    "Error from server (Forbidden): User \"ann\" cannot list that resource\n";

// Where a result names the file and line of an object.
std::string without_origins(const std::string& text) {
  static const std::regex origin(R"([^\s"]*(raw|snapshot)\.json(:\d+)?|"line": \d+)");
  return std::regex_replace(text, origin, "");
}

// The cluster is tests/snapshot/cluster.yaml, in which every secret contains HUSH.
class SnapshotCommand : public Experiment {
 protected:
  void SetUp() override {
    std::filesystem::permissions(folder.write("kubectl", kFakeKubectl),
                                 std::filesystem::perms::owner_all);
    set_path(folder.path() + ":" + path_);
    std::map<std::string, Texts> lists;
    std::string table;
    for (const Value& object :
         parse_yaml(contents_of(in_source_tree("tests/snapshot/cluster.yaml")), {})) {
      const std::string& version = object["apiVersion"].text;
      const std::string plural = lower_case(object["kind"].text) + "s";
      Texts& list =
          lists[version == "v1" ? plural : plural + "." + version.substr(0, version.find('/'))];
      if (list.empty()) {
        table +=
            fmt::format("{}   {}   {}   {}   {}\n", plural, plural == "pods" ? "po" : "", version,
                        object["metadata"].find("namespace") != nullptr, object["kind"].text);
      }
      list.push_back(json_text(object, JsonScalars::kAsQuoted));
    }
    folder.write("api-resources.out", table);
    std::string all;
    for (const auto& [resource, items] : lists) {
      const std::string list = R"({"kind": "List", "items": [)" + joined(items, ",\n") + "]}\n";
      folder.write(resource + ".out", list);
      all += list;
    }
    raw = folder.write("raw.json", all);
  }

  void TearDown() override { set_path(path_); }

  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs between commands.
  static void set_path(const std::string& path) { setenv("PATH", path.c_str(), 1); }

  std::string saved(const Reply& reply) {
    EXPECT_EQ(reply.status, 0) << reply.err;
    return folder.write("snapshot.json", reply.out);
  }

  static nlohmann::json item_called(const Reply& reply, const std::string& name) {
    const nlohmann::json list = reply.json();
    for (const nlohmann::json& item : list["items"]) {
      if (item.contains("metadata") && item["metadata"]["name"] == name) return item;
    }
    return nullptr;
  }

  std::string raw;

 private:
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  std::string path_ = std::getenv("PATH");
};

TEST_F(SnapshotCommand, HoldsNoSecretAndNoUnrelatedObject) {
  const Reply reply = call({"snapshot"});
  EXPECT_EQ(reply.err, "");
  EXPECT_THAT(contents_of(raw), HasSubstr("HUSH"));
  EXPECT_THAT(reply.out, Not(HasSubstr("HUSH")));
  EXPECT_THAT(folder.read("calls"), AllOf(Not(HasSubstr("secrets")), Not(HasSubstr("widgets"))));
  EXPECT_EQ(item_called(reply, "app-settings"), nullptr);
  EXPECT_EQ(item_called(reply, "flyte-database"), nullptr);
  EXPECT_EQ(item_called(reply, "volcano-scheduler-configmap")["data"].size(), 1);
}

TEST_F(SnapshotCommand, KeepsWhyThingsWaitAndWhatJoinsThemToHistory) {
  const Reply reply = call({"snapshot"});
  const nlohmann::json pod = item_called(reply, "etl-exec-1");
  EXPECT_EQ(pod["metadata"]["labels"]["spark-app-selector"], "spark-0123");
  EXPECT_EQ(pod["metadata"]["labels"]["spark-exec-id"], "1");
  EXPECT_EQ(pod["status"]["conditions"][0], nlohmann::json::parse(R"({
      "type": "PodScheduled", "status": "False", "reason": "Unschedulable",
      "lastTransitionTime": "2026-03-01T10:01:00Z",
      "message": "0/2 nodes are available: 2 Insufficient cpu. See https://...@extender/filter?..."})"));
  const nlohmann::json driver = item_called(reply, "etl-driver");
  EXPECT_EQ(driver["status"]["containerStatuses"][0]["state"],
            nlohmann::json::parse(R"({"waiting": {"reason": "ImagePullBackOff"}})"));
  EXPECT_EQ(item_called(reply, "etl")["status"]["sparkApplicationId"], "spark-0123");
  EXPECT_THAT(item_called(reply, "cluster-autoscaler-status").dump(), HasSubstr("maxSize=7"));
}

TEST_F(SnapshotCommand, KeepsWhatTheTriageQuotesAndNoFreeText) {
  folder.write("api-resources.out", folder.read("api-resources.out") + "events ev v1 true Event\n");
  const auto event = [](const char* reason, const char* source, const char* message) {
    return nlohmann::json{
        {"apiVersion", "v1"},
        {"kind", "Event"},
        {"metadata", {{"name", reason}, {"namespace", "team"}}},
        {"involvedObject", {{"kind", "Pod"}, {"name", "etl-exec-1"}, {"namespace", "team"}}},
        {"source", {{"component", source}}},
        {"reason", reason},
        {"message", message}};
  };
  folder.write("events.out", nlohmann::json{{"kind", "List"},
                                            {"items",
                                             {event("NotTriggerScaleUp", "cluster-autoscaler",
                                                    "1 max node group size reached"),
                                              event("FailedMount", "kubelet", "mount HUSH failed"),
                                              event("Pulled", "kubelet", "HUSH")}}}
                                 .dump());
  folder.write("sparkapplications.sparkoperator.k8s.io.out", R"({"kind": "List", "items": [{
      "apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication",
      "metadata": {"name": "failed", "namespace": "team", "uid": "1"}, "spec": {"type": "Scala"},
      "status": {"applicationState": {"state": "SUBMISSION_FAILED",
                                      "errorMessage": "HUSH: serviceaccount \"etl\" not found"}}}]})");
  const Reply reply = call({"snapshot"});
  EXPECT_THAT(reply.out, Not(HasSubstr("HUSH")));
  EXPECT_EQ(item_called(reply, "Pulled"), nullptr);
  EXPECT_THAT(call({"explain", saved(reply), "-o", "json"}).out,
              AllOf(HasSubstr("cluster-autoscaler: 1 max node group size reached"),
                    HasSubstr(R"(SUBMISSION_FAILED: serviceaccount \"etl\" not found)")));
}

TEST_F(SnapshotCommand, KeepsWhatBindsVolumes) {
  const Reply reply = call({"snapshot"});
  EXPECT_EQ(item_called(reply, "shared")["provisioner"], "share.example.com");
  EXPECT_EQ(item_called(reply, "shared")["volumeBindingMode"], "WaitForFirstConsumer");
  const nlohmann::json volume = item_called(reply, "share-1")["spec"];
  EXPECT_EQ(volume["csi"]["driver"], "share.example.com");
  EXPECT_EQ(volume["claimRef"]["name"], "scratch");
  EXPECT_EQ(volume["accessModes"][0], "ReadWriteOnce");
  EXPECT_EQ(item_called(reply, "with-disks")["spec"]["drivers"][0]["allocatable"]["count"], 25);
  EXPECT_EQ(item_called(reply, "share.example.com")["spec"]["storageCapacity"], true);
}

TEST_F(SnapshotCommand, GivesTheSameAnswersAsTheRawDump) {
  const std::string snapshot = saved(call({"snapshot"}));
  for (const Texts& question : std::vector<Texts>{{"explain", "--pod", "team/etl-exec-1"},
                                                  {"explain", "--job", "nightly"},
                                                  {"place"},
                                                  {"check"},
                                                  {"render"},
                                                  {"init"}}) {
    const auto answer_to = [&](const std::string& dump) {
      const Reply reply = call(question + Texts{dump});
      EXPECT_NE(reply.status, 2) << reply.err;
      // The count of what was skipped differs, as a snapshot leaves that out.
      static const std::regex skipped("Skipped.*\n");
      return std::regex_replace(without_origins(reply.out + reply.err), skipped, "");
    };
    EXPECT_EQ(answer_to(snapshot), answer_to(raw)) << question.front();
  }
}

TEST_F(SnapshotCommand, OnlyReadsAndPassesOnItsFlagsAsTheyAre) {
  ASSERT_EQ(call({"--context", "a b; $(c)", "snapshot", "--kubeconfig=/k 'f'"}).status, 0);
  const std::string calls = folder.read("calls");
  EXPECT_THAT(calls, HasSubstr("[get][nodes][--output=json][--context"));
  EXPECT_THAT(calls, HasSubstr("[get][podgroups.scheduling.volcano.sh][--output=json][--all-"));
  for (const std::string_view line : split(trimmed(calls), '\n')) {
    EXPECT_TRUE(line.starts_with("[get]") || line.starts_with("[api-resources]")) << line;
    EXPECT_TRUE(line.ends_with("[--context=a b; $(c)][--kubeconfig=/k 'f']")) << line;
  }
}

TEST_F(SnapshotCommand, GoesOnPastWhatItCannotListAndLaterCommandsWarn) {
  folder.write("nodepools.karpenter.sh.err", kForbiddenReply);
  folder.write("pods--all-namespaces.err", kForbiddenReply);
  folder.write("queues.scheduling.volcano.sh.err",
               "Error from server: conversion webhook failed: dial tcp: connection refused\n");
  folder.write("api-resources.err",
               "error: unable to retrieve the complete list of server APIs: "
               "metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1, "
               "ray.io/v1: the server is currently unable to handle the request\n");
  const Reply reply = call({"snapshot"});
  const auto names_the_gaps =
      AllOf(HasSubstr("lacks nodepools.karpenter.sh, because its user may not list them"),
            HasSubstr("lacks pods outside the namespace team, because its user may not"),
            HasSubstr("lacks *.ray.io, queues.scheduling.volcano.sh, because the cluster failed"),
            Not(HasSubstr("metrics")));
  EXPECT_THAT(reply.err, AllOf(names_the_gaps, HasSubstr("conversion webhook failed")));
  EXPECT_NE(item_called(reply, "etl-driver"), nullptr);
  for (const char* command : {"place", "check", "init"})
    EXPECT_THAT(call({command, saved(reply)}).err, names_the_gaps) << command;
}

TEST_F(SnapshotCommand, ListsOnlyTheNamespacesThatAreGiven) {
  folder.write("pods--namespace=other.err", kForbiddenReply);
  const Reply reply = call({"snapshot", "-n", "team", "-n", "other"});
  EXPECT_THAT(folder.read("calls"), Not(HasSubstr("--all-namespaces")));
  EXPECT_THAT(reply.err, HasSubstr("pods outside the namespace team, because its user may not"));
  EXPECT_THAT(reply.err, HasSubstr("outside the namespaces other, team, because it was limited"));
  EXPECT_NE(item_called(reply, "node-a"), nullptr);
}

TEST_F(SnapshotCommand, SaysWhyItCannotBeTaken) {
  // What kubectl 1.34 prints, and what muster makes of it.
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"E0301 10:00:00.000000 7 memcache.go:265] \"Unhandled Error\" err=\"HUSH\"\n"
       "error: You must be logged in to the server (Unauthorized)",
       "your login to the cluster is missing or has expired"},
      {"Token has expired, HUSH\nUnable to connect to the server: getting credentials: exec: "
       "executable aws failed with exit code 255",
       "log in again"},
      {"The connection to the server localhost:8080 was refused - did you specify the right host?",
       "kubectl knows of no cluster"},
      {"Unable to connect to the server: Get https://ann:HUSH@cluster/api: i/o timeout",
       "the cluster cannot be reached"},
      {"error: context \"prod\" does not exist", "context \"prod\" does not exist"}};
  folder.write("api-resources.out", "");
  for (const auto& [complaint, message] : cases) {
    folder.write("api-resources.err", complaint + "\n");
    const Reply reply = call({"snapshot"});
    EXPECT_EQ(reply.status, 2);
    EXPECT_EQ(reply.out, "");
    EXPECT_THAT(reply.err, AllOf(HasSubstr(message), Not(HasSubstr("HUSH"))));
  }
  EXPECT_THAT(call({"snapshot", "--context", ""}).err, HasSubstr("--context: its value is empty"));
  set_path(folder.path("nowhere"));
  EXPECT_THAT(call({"snapshot"}).err, HasSubstr("cannot run kubectl"));
}

TEST_F(SnapshotCommand, PrintsNothingIfTheLoginExpiresOrAListIsCutShort) {
  folder.write("pods.out", R"({"kind": "List", "items": [)");
  const Reply cut = call({"snapshot"});
  EXPECT_THAT(cut.err, HasSubstr("kubectl get pods: this printed JSON that is cut short"));
  folder.write("pods.err", "error: You must be logged in to the server (Unauthorized)\n");
  const Reply expired = call({"snapshot"});
  EXPECT_THAT(expired.err, HasSubstr("has expired"));
  EXPECT_EQ(cut.out + expired.out, "");
}

TEST_F(SnapshotCommand, SaysThatKubectlPrintedOtherTextAndDoesNotRepeatIt) {
  const std::string list = R"({"kind": "List", "items": []})";
  for (const auto& [output, message] : std::vector<std::pair<std::string, std::string>>{
           {"HUSH is out of date\n" + list, "other text before its JSON"},
           {"<html>HUSH</html>", "or in place of it"},
           {list + "\nHUSH", "mixed with other text"}}) {
    folder.write("pods.out", output);
    const Reply reply = call({"snapshot"});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err,
                AllOf(HasSubstr(message), Not(HasSubstr("HUSH")), Not(HasSubstr("file"))));
  }
}

}  // namespace
}  // namespace muster::test
