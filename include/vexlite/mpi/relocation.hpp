#pragma once

// Fetching runs of a distributed array that lie mostly on this rank: halos, and the ends of split rows.

#include <utility>
#include <vector>

#include <vexlite/mpi/world.hpp>

namespace vexlite::detail::ranks {

/// Only the elements that change ranks pass through the host. Work enqueued between the constructor and
/// `finish` runs on the device while they travel.
class relocation {
public:
    /// Rank r has the elements `held[r]` in `from`, and gets the runs `wanted(r)`, end to end, in `to`.
    template <std::invocable<int> Wanted>
    relocation(world& ranks, const memory_handle& from, const std::vector<block>& held, const Wanted& wanted,
               memory_handle to)
        : world_(ranks), to_(std::move(to)) {
        ranks.attempt([&] {
            for (int other = 0; other < ranks.size(); ++other) {
                if (other == ranks.rank()) continue;
                for (const block& run : wanted(other)) read_outgoing(other, from, held[ranks.rank()], run);
            }
            std::uint64_t filled = 0;
            for (const block& run : wanted(ranks.rank())) {
                plan_incoming(from, held, run, filled);
                filled += run.size;
            }
        });
    }

    void finish(const purpose& intent) {
        world_.agree(intent);
        deliver();
    }

    /// For several that share one round, after it.
    void deliver() {
        world_.link().exchange(messages_of(outgoing_), messages_of(incoming_));
        world_.attempt([&] {
            for (const parcel& each : incoming_)
                write_elements(*to_, each.place, each.bytes.size() / bytes_of(to_->element),
                               each.bytes.data());
        });
    }

private:
    struct parcel {
        int rank;
        std::vector<std::byte> bytes;
        std::uint64_t place = 0;
    };

    static std::vector<message> messages_of(std::vector<parcel>& parcels) {
        std::vector<message> messages;
        messages.reserve(parcels.size());
        for (parcel& each : parcels) messages.push_back({each.rank, each.bytes.data(), each.bytes.size()});
        return messages;
    }

    void read_outgoing(int other, const memory_handle& from, const block& own, const block& run) {
        const block common = intersection(run, own);
        if (common.size == 0) return;
        outgoing_.push_back({other, std::vector<std::byte>(common.size * bytes_of(from->element))});
        read_elements(*from, common.offset - own.offset, common.size, outgoing_.back().bytes.data());
    }

    void plan_incoming(const memory_handle& from, const std::vector<block>& held, const block& run,
                       std::uint64_t filled) {
        for (std::uint64_t next = run.offset; next < run.end();) {
            const int holder = holder_of(held, next);
            const block common = intersection(run, held[holder]);
            const std::uint64_t place = filled + (next - run.offset);
            if (holder == world_.rank()) {
                copy_range(*from, next - held[holder].offset, *to_, place, common.size);
            } else {
                incoming_.push_back(
                    {holder, std::vector<std::byte>(common.size * bytes_of(to_->element)), place});
            }
            next = common.end();
        }
    }

    world& world_;
    memory_handle to_;
    std::vector<parcel> outgoing_;
    std::vector<parcel> incoming_;
};

/// Moves an array from one division among the ranks to another.
inline void redistribute(world& ranks, const purpose& intent, const memory_handle& from,
                         const std::vector<block>& held, const memory_handle& to,
                         const std::vector<block>& wanted) {
    relocation(
        ranks, from, held, [&](int rank) { return std::array{wanted[rank]}; }, to)
        .finish(intent);
}

}  // namespace vexlite::detail::ranks
