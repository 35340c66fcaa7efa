#pragma once

// Whose fault an index out of range is.
//
// Each statement with a gather gets a slot: a word that its kernels set. The vectors that it writes, and
// those computed from them, carry that slot's bit as a suspect. A fault is thrown to whoever first reads one
// of them, and to the statement's own thread at its next wait.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <thread>

namespace vexlite::detail {

class gather_watch {
public:
    static constexpr int capacity = 64;

    bool has_pending() const { return pending_ != 0; }
    bool is_idle() const { return (pending_ | raised_) == 0; }
    bool is_full() const { return ~(pending_ | raised_) == 0; }

    /// A slot for a statement that writes the buffer `target` from `command` on. A loop keeps its slot.
    int claim(std::uint64_t target, std::uint64_t command) {
        const std::thread::id thread = std::this_thread::get_id();
        for (std::uint64_t rest = pending_; rest != 0; rest &= rest - 1) {
            const int k = std::countr_zero(rest);
            if (claims_[k].target == target && claims_[k].thread == thread) return k;
        }
        if (is_full()) raised_ &= ~told_;
        // With every slot an unreported fault, the statement shares the blame for one.
        if (is_full()) return 0;
        const int k = std::countr_one(pending_ | raised_);
        claims_[k] = {target, command, thread};
        pending_ |= bit(k);
        told_ &= ~bit(k);
        return k;
    }

    /// Those `suspects` of a vector written by `command` that have not been cleared since.
    std::uint64_t still_suspect(std::uint64_t suspects, std::uint64_t command) const {
        suspects &= pending_ | raised_;
        for (std::uint64_t rest = suspects; rest != 0; rest &= rest - 1) {
            if (claims_[std::countr_zero(rest)].command > command) suspects &= ~bit(std::countr_zero(rest));
        }
        return suspects;
    }

    /// Takes the words of an idle device.
    void collect(std::span<const std::uint32_t, capacity> words) {
        for (int k = 0; k < capacity; ++k) raised_ |= words[k] != 0 ? bit(k) : 0;
        pending_ = 0;
    }

    /// Whether a wait of this thread must throw. Reading other vectors leaves a fault with its own.
    bool take(std::uint64_t suspects, bool waits_for_all) {
        std::uint64_t own = 0;
        for (std::uint64_t rest = raised_ & ~told_; rest != 0; rest &= rest - 1) {
            if (claims_[std::countr_zero(rest)].thread == std::this_thread::get_id())
                own |= bit(std::countr_zero(rest));
        }
        const bool is_due = own != 0 || (suspects & raised_) != 0;
        told_ |= own;
        raised_ &= ~(suspects | (waits_for_all ? own : 0));
        return is_due;
    }

    static constexpr std::uint64_t bit(int slot) { return std::uint64_t{1} << slot; }

private:
    struct claim_record {
        std::uint64_t target;
        std::uint64_t command;
        std::thread::id thread;
    };

    std::array<claim_record, capacity> claims_ = {};
    std::uint64_t pending_ = 0;
    std::uint64_t raised_ = 0;
    /// Raised, and already thrown to their own thread.
    std::uint64_t told_ = 0;
};

}  // namespace vexlite::detail
