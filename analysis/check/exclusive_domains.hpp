#pragma once

#include <string>

#include "analysis/check/rendering.hpp"

// Exclusive placement: the pods that share a label's value require one topology domain, and forbid
// the pods with any other value in it.
namespace muster {

// The required term that places the pod in that way, or null.
[[nodiscard]] const PodAffinityTerm* exclusive_term_of(const PodTemplate& pod);

// Why the empty cluster cannot give each such group of the job a domain, or "". The test is
// optimistic, so a job that passes may still not fit.
[[nodiscard]] std::string shortage_of_domains(const RenderedJob& job);

}  // namespace muster
