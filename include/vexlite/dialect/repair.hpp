#pragma once

// Choosing the shims for the next try at a kernel that failed to build.

#include <utility>
#include <vector>

#include <vexlite/dialect/build_log.hpp>
#include <vexlite/dialect/dialect.hpp>

namespace vexlite::detail {

/// One kernel's way from the context's shims to those that it builds with.
class repair {
public:
    repair(kernel_request request, const device_facts& device, shim_set shims, bool is_guessing = false)
        : request_(std::move(request)),
          device_(device),
          shims_(std::move(shims)),
          source_(complete_source(request_, device_, shims_)),
          is_guessing_(is_guessing) {}

    const device_source& source() const { return source_; }
    const shim_set& shims() const { return shims_; }
    /// Narrower than was asked for, once a shim forbids that width.
    int width() const { return request_.layout.width; }
    bool is_guessing() const { return is_guessing_; }

    /// Turns on what the complaints call for, or else the plainest dialect, and adds the names to `tried`.
    /// False when nothing is left.
    bool advance(std::string_view complaints, std::vector<std::string>& tried) {
        // One at a time, and before the builtins: an ambiguous call names a builtin that is not at fault.
        for (shim_slot& slot : shims_.slots()) {
            if (has_any_of(complaints, slot.entry.log_text) && try_shim(slot, tried)) return true;
        }
        bool changed = false;
        for (shim_slot& slot : shims_.slots()) {
            if (!slot.builtin.empty() && names_function(complaints, slot.builtin))
                changed |= try_shim(slot, tried);
        }
        if (changed || std::exchange(is_guessing_, true)) return changed;
        for (shim_slot& slot : shims_.slots()) {
            if (slot.entry.is_conservative) changed |= try_shim(slot, tried);
        }
        return changed;
    }

private:
    /// Keeps a shim only if it changes what the compiler is given.
    bool try_shim(shim_slot& slot, std::vector<std::string>& tried) {
        if (slot.state != shim_state::off) return false;
        slot.state = shim_state::on;
        const int allowed_width = shims_.limits(device_).max_width;
        if (allowed_width < request_.layout.width) request_.layout.width = allowed_width;
        device_source changed = complete_source(request_, device_, shims_);
        if (changed.text == source_.text && changed.options == source_.options) {
            slot.state = shim_state::off;
            return false;
        }
        source_ = std::move(changed);
        tried.push_back(slot.name());
        return true;
    }

    kernel_request request_;
    const device_facts& device_;
    shim_set shims_;
    device_source source_;
    bool is_guessing_;
};

}  // namespace vexlite::detail
