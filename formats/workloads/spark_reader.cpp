#include <array>

#include "formats/files.hpp"
#include "formats/objects/pod_reader.hpp"
#include "formats/scalars.hpp"
#include "formats/workloads/kinds.hpp"
#include "models/workloads/spark.hpp"

namespace muster {
namespace {

constexpr auto kTypes = std::to_array<std::pair<std::string_view, SparkType>>(
    {{"java", SparkType::kJava}, {"python", SparkType::kPython}, {"r", SparkType::kR}});

SparkApplication read_application(const Value& spark, Notes& notes) {
  spark.allow_only({"conf", "type", "minResources", "reworkWindow"});
  SparkApplication application{.conf = SparkConf(spark.origin)};
  for (const Value& entry : spark["conf"].map()) {
    if (entry.kind != Value::Kind::kNull)
      application.conf.set(entry.key, as_text(entry), entry.origin);
  }
  if (const Value* type = spark.find("type")) {
    application.type = as_choice(*type, kTypes);
  } else {
    notes.assume("Spark jobs without a type are java; python and r get more memory overhead.");
  }
  read_if_given(spark, "reworkWindow", application.rework_window, as_duration);
  if (const Value* minimum = spark.find("minResources")) {
    if (minimum->is_map()) {
      application.min_resources = read_resources(*minimum, notes);
    } else if (minimum->text == "auto") {
      application.sum_min_resources = true;
    } else {
      minimum->refuse("which is neither auto nor amounts", "write auto or {cpu: 4, memory: 8Gi}");
    }
  }
  return application;
}

}  // namespace

std::vector<Workload> read_spark(const Value& spark, Workload base, Notes& notes) {
  const SparkApplication application = read_application(spark, notes);
  const auto lookup = [&](const std::string& path, const Origin& origin) {
    const std::vector<Value> documents = read_documents(resolve_path(path, origin), origin);
    if (documents.size() != 1)
      throw InputError(origin, path + " is not one pod template", "put one Pod in it");
    return read_pod(documents.front(), notes);
  };
  base.forms = {spark_job(application, lookup, notes)};
  base.name_space = application.conf.text("spark.kubernetes.namespace").value_or(base.name_space);
  return {std::move(base)};
}

}  // namespace muster
