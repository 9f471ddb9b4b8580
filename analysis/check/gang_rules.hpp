#pragma once

#include "analysis/check/remedies.hpp"

// What the rules on whether a job can start have in common.
namespace muster {

[[nodiscard]] bool goes_to_default_gang_scheduler(const RenderedRole& role);
// Whether the job's scheduler gets its later pods together with the first.
[[nodiscard]] bool is_taken_whole(const RenderedJob& job);
// Whether no node takes the pods of some role.
[[nodiscard]] bool lacks_a_pool(const RenderedJob& job);

// Room for so many more of the role's pods, in each of a few pools that it can use.
[[nodiscard]] Remedies adding_nodes(const RenderedRole& role, std::int64_t pods,
                                    const Rendering& rendering);

}  // namespace muster
