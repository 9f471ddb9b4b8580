#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/objects/known_fields.hpp"

namespace muster {
namespace {

// Fields of many kinds of job, which authors indent into the pod or leave in a schedule.
constexpr std::string_view kFieldsOfJobs =
    "backoffLimit completionMode completions instances maxReplicas minAvailable minReplicas "
    "parallelism podFailurePolicy queue replicas runPolicy schedulingPolicy suspend "
    "ttlSecondsAfterFinished";

// This runs for every key of every dumped pod, so it does not split the list.
bool lists_name(std::string_view names, std::string_view name) {
  if (name.empty()) return false;
  for (auto at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' '))
      return true;
  }
  return false;
}

const KnownFields* part_under(const KnownFields& fields, std::string_view key) {
  const auto found = std::ranges::find_if(fields.parts, [&](const KnownFields& part) {
    return part.keys == "*" || lists_name(part.keys, key);
  });
  return found == fields.parts.end() ? nullptr : &*found;
}

std::vector<std::string> scheduling_fields_of(const KnownFields& fields) {
  std::vector<std::string_view> names = words(fields.scheduling);
  for (const KnownFields& part : fields.parts) append_to(names, words(part.keys));
  return {names.begin(), names.end()};
}

// node_selector and NodeSelector are nodeSelector, and priorityClass is priorityClassName.
std::string plain_spelling(std::string_view key) {
  std::string plain = lower_case(key);
  std::erase_if(plain, [](char letter) { return letter == '_' || letter == '-'; });
  if (plain.size() > 4 && plain.ends_with("name")) plain.resize(plain.size() - 4);
  return plain;
}

enum class Likeness : std::uint8_t { kSame, kSameLetters, kTypo };

// The field that bears on scheduling and that `key` stands for.
std::optional<std::string> field_like(const std::string& key, const KnownFields& fields,
                                      Likeness likeness) {
  const std::vector<std::string> names = scheduling_fields_of(fields);
  if (likeness == Likeness::kSame)
    return std::ranges::count(names, key) > 0 ? std::optional(key) : std::nullopt;
  std::vector<std::string> plain;
  std::ranges::transform(names, std::back_inserter(plain), plain_spelling);
  std::string meant = plain_spelling(key);
  if (likeness == Likeness::kTypo) {
    std::vector<std::string> all = plain;
    std::ranges::transform(words(fields.others), std::back_inserter(all), plain_spelling);
    meant = typo_for(meant, all).value_or(meant);
    if (const auto whole = typo_for(key, names)) return whole;
  }
  const auto found = std::ranges::find(plain, meant);
  return found == plain.end() ? std::nullopt : std::optional(names[found - plain.begin()]);
}

std::string path_below(const std::string& path, std::string_view key) {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

// Walks a manifest beside its known fields.
class KeyWalk {
 public:
  // `whole` is what messages call the manifest.
  KeyWalk(std::string_view whole, Notes& notes) : whole_(whole), notes_(&notes) {}

  void enter(const KnownFields& fields, std::string_view key) {
    levels_.emplace_back(&fields, key);
  }

  void visit(const Value& value, const KnownFields& fields, std::string_view key) {
    enter(fields, key);
    if (value.is_map()) visit_map(value, fields);
    for (const Value& item : value.items) {
      if (value.is_list() && item.is_map()) visit_map(item, fields);
    }
    levels_.pop_back();
  }

 private:
  void visit_map(const Value& map, const KnownFields& fields) {
    for (const Value& entry : map.items) {
      if (entry.kind == Value::Kind::kNull) continue;
      if (const KnownFields* part = part_under(fields, entry.key)) {
        if (part->is_read_as_pod == nullptr || !part->is_read_as_pod(entry))
          visit(entry, *part, entry.key);
      } else if (!lists_name(fields.scheduling, entry.key) &&
                 !lists_name(fields.others, entry.key) && !passed(entry.key, fields)) {
        report(entry, fields);
      }
    }
  }

  // A dump has the same harmless keys in each of its pods, and judging a key is slow.
  [[nodiscard]] static bool passed(const std::string& key, const KnownFields& fields) {
    constexpr std::string_view kCommon =
        "automountServiceAccountToken configMap creationTimestamp deletionGracePeriodSeconds "
        "deletionTimestamp dnsConfig dnsPolicy downwardAPI emptyDir enableServiceLinks envFrom "
        "finalizers hostPath imagePullPolicy imagePullSecrets lifecycle livenessProbe "
        "managedFields ownerReferences projected readinessProbe resourceVersion secret "
        "securityContext serviceAccount serviceAccountName startupProbe subdomain "
        "terminationMessagePath terminationMessagePolicy uid workingDir";
    return !fields.is_closed && (lists_name(kCommon, key) || key.find('/') != std::string::npos);
  }

  void report(const Value& entry, const KnownFields& fields) {
    std::optional<std::string> remedy = remedy_for(entry.key, fields);
    if (!remedy) return;
    const std::string path = path_at(levels_.size());
    notes_->warn_of_key(
        {std::string(kMisspeltKeyRule), entry.origin,
         fmt::format("{} has no field {}, so Kubernetes drops or refuses it",
                     path.empty() ? std::string(whole_) : fmt::format("{}'s {}", whole_, path),
                     in_quotes(entry.key)),
         std::move(*remedy)});
  }

  // Nothing if the key does not seem to bear on scheduling.
  [[nodiscard]] std::optional<std::string> remedy_for(const std::string& key,
                                                      const KnownFields& fields) const {
    for (const auto& [keys, remedy] : fields.foreign) {
      if (lists_name(keys, key)) return std::string(remedy);
    }
    const auto rename = [](const std::string& name) {
      return fmt::format("did you mean {}?", in_quotes(name));
    };
    if (const auto name = field_like(key, fields, Likeness::kSameLetters)) return rename(*name);
    const std::optional<std::string> typo = field_like(key, fields, Likeness::kTypo);
    // "value" for "values" is a slip of the pen, although a toleration has a field of that name.
    if (typo && fields.is_closed) return rename(*typo);
    if (auto move = move_of(key, Likeness::kSame)) return move;
    if (typo) return rename(*typo);
    if (lists_name(kFieldsOfJobs, key))
      return "move it to where the job's kind has it, or remove it";
    // A short key is within a letter or two of too many others.
    if (auto move = key.size() > 7 ? move_of(key, Likeness::kTypo) : std::nullopt) return move;
    if (fields.is_closed) return suggestion(key, scheduling_fields_of(fields));
    return std::nullopt;
  }

  // Looks for the field below this map, then below its parent, and so on.
  [[nodiscard]] std::optional<std::string> move_of(const std::string& key,
                                                   Likeness likeness) const {
    for (std::size_t depth = levels_.size(); depth > 0; --depth) {
      std::deque<std::pair<const KnownFields*, std::string>> open = {
          {levels_[depth - 1].first, path_at(depth)}};
      for (; !open.empty(); open.pop_front()) {
        const auto& [fields, path] = open.front();
        if (const auto name = field_like(key, *fields, likeness))
          return "move it to " + path_below(path, *name);
        for (const KnownFields& part : fields->parts)
          open.emplace_back(&part, path_below(path, part.keys.substr(0, part.keys.find(' '))));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string path_at(std::size_t depth) const {
    std::string path;
    for (std::size_t level = 1; level < depth; ++level)
      path = path_below(path, levels_[level].second);
    return path;
  }

  std::string_view whole_;
  Notes* notes_;
  // From the whole manifest down to the map in hand, each with its key.
  std::vector<std::pair<const KnownFields*, std::string_view>> levels_;
};

}  // namespace

void find_misspelt_keys(const Value& object, const KnownFields& fields, Notes& notes) {
  const std::string whole = "the " + object["kind"].text;
  KeyWalk(whole, notes).visit(object, fields, "");
}

void find_misspelt_pod_keys(const Value& pod, Notes& notes) {
  static const KnownFields whole = pod_template_fields("");
  KeyWalk walk("the pod", notes);
  if (whole.is_read_as_pod(pod)) {
    walk.visit(pod, whole, "");
    return;
  }
  walk.enter(whole, "");
  walk.visit(pod, whole.parts.front(), "spec");
}

}  // namespace muster
