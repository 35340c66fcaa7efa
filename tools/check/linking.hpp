#pragma once

#include <utility>
#include <vector>

#include <vexlite/dialect/linker.hpp>
#include <vexlite/dialect/shims.hpp>

#include "probe.hpp"

namespace check {

/// The definitions that a probe's operation gets with these shims.
inline vexlite::detail::linker link(const probe& subject, const vexlite::detail::shim_set& shims) {
    std::vector<vexlite::detail::hook> hooks = shims.hooks();
    add_helper_hooks(hooks);
    vexlite::detail::linker definitions(std::move(hooks), {subject.kind == probe_kind::pack ? 2 : 1});
    definitions.define_hooks_of(subject.hook());
    return definitions;
}

}  // namespace check
