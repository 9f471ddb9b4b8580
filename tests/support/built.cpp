#include "tests/support/built.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "import/inputs.hpp"
#include "tests/support/errors.hpp"

namespace muster::test {

Built::Built(const std::string& body, const Files& files, int attempt)
    : rendering_(read(body, files)), jobs_(rendering_.jobs_at(attempt)) {}

Scenario Built::read(const std::string& body, const Files& files) {
  for (const auto& [name, text] : files) folder_.write(name, text);
  return Inputs::read({folder_.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + body)},
                      {}, ReadFor::kRender)
      .scenario();
}

const RenderedRole& Built::operator[](const std::string& role) const {
  const auto found = std::ranges::find(job().roles, role, &Role::name);
  if (found == job().roles.end()) throw std::out_of_range("no role " + role + " in " + roles());
  return *found;
}

std::string Built::warnings() const { return joined(scenario().notes.warnings(), "\n"); }

std::string Built::roles() const {
  Texts parts;
  for (const Role& role : job().roles)
    parts.push_back(role.name + " " + std::to_string(role.replicas));
  return joined(parts, ", ");
}

std::string Built::requests(const std::string& role) const {
  return describe(requests_of((*this)[role].pod));
}

std::string Built::tolerations(const std::string& role) const {
  Texts parts;
  for (const Toleration& each : (*this)[role].pod.constraints.tolerations) {
    if (!each.key.starts_with("node.kubernetes.io/")) parts.push_back(each.text());
  }
  return joined(parts, " ");
}

std::string Built::selector(const std::string& role) const {
  Texts parts;
  for (const auto& [key, value] : (*this)[role].pod.constraints.node_selector)
    parts.push_back(key + "=" + value);
  return joined(parts, " ");
}

std::string Built::affinity(const std::string& role) const {
  Texts parts;
  for (const NodeSelectorTerm& term : (*this)[role].pod.constraints.affinity.required)
    parts.push_back(term.text());
  return joined(parts, " or ");
}

std::string Built::group() const {
  const auto& group = job().group;
  return group ? std::to_string(group->min_member) + ": " + describe(*group->min_resources)
               : "none";
}

std::string refusal_of(const std::string& body, const Files& files) {
  return error_of([&] { return Built(body, files).roles(); });
}

std::string object(const std::string& type, const std::string& spec, const std::string& metadata) {
  const auto parts = words(type);
  return "\n---\n{apiVersion: " + std::string(parts[0]) + ", kind: " + std::string(parts[1]) +
         ", metadata: {" + metadata + "}, spec: {" + spec + "}}\n";
}

}  // namespace muster::test
