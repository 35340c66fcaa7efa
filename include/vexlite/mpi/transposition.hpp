#pragma once

// Turning a matrix that is divided by rows into one divided by columns, and back.
//
// The pieces that a rank receives, end to end, are all rows of its own columns. Those that it sends have
// gaps: a GPU first packs them, and on a CPU MPI steps over the gaps, which saves a pass.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <vexlite/mpi/world.hpp>

namespace vexlite::detail::ranks {

/// One side of an exchange in memory that MPI can reach. A CPU's buffer is mapped, which copies nothing. On a
/// GPU the other ranks' pieces pass through pinned memory, and this rank's own stays on the device.
class host_side {
public:
    host_side(world& ranks, memory_handle memory, const block& own, bool is_sent)
        : memory_(std::move(memory)), own_(own), is_mapped_(!ranks.context().tuned.is_gpu_shaped) {
        ranks.attempt([&] {
            if (memory_->size == 0) return;
            if (is_mapped_) {
                bytes_ = static_cast<std::uint8_t*>(map_elements(*memory_, !is_sent));
                return;
            }
            bytes_ = ranks.pinned(is_sent ? 0 : 1, memory_->bytes());
            for (const block& part : foreign()) {
                if (is_sent) read_elements(*memory_, part.offset, part.size, address_of(part));
            }
        });
    }

    host_side(const host_side&) = delete;
    host_side& operator=(const host_side&) = delete;

    ~host_side() {
        if (is_mapped_ && bytes_ != nullptr) unmap_elements(*memory_, bytes_);
    }

    /// The piece has two axes, and the second is contiguous.
    message message_for(int rank, const layout& piece) const {
        const std::uint64_t bytes = bytes_of(memory_->element);
        return {rank, bytes_ + piece.offset * bytes, piece.axes[1].extent * bytes, piece.axes[0].extent,
                piece.axes[0].stride * bytes};
    }

    void store_received() const {
        for (const block& part : foreign()) {
            if (!is_mapped_ && part.size > 0)
                write_elements(*memory_, part.offset, part.size, address_of(part));
        }
    }

private:
    std::array<block, 2> foreign() const {
        return {between(0, own_.offset), between(own_.end(), memory_->size)};
    }

    std::uint8_t* address_of(const block& part) const {
        return bytes_ + part.offset * bytes_of(memory_->element);
    }

    memory_handle memory_;
    block own_;
    bool is_mapped_;
    std::uint8_t* bytes_ = nullptr;
};

/// Each step drops the buffer that it is given, so that two serve the whole.
class transposition {
public:
    /// With the rows, and the columns, of each rank.
    transposition(world& ranks, const purpose& intent, element_kind kind, std::vector<block> rows,
                  std::vector<block> columns)
        : world_(ranks),
          intent_(intent),
          kind_(kind),
          rows_(std::move(rows)),
          columns_(std::move(columns)),
          own_rows_(rows_[ranks.rank()].size),
          own_columns_(columns_[ranks.rank()].size),
          packs_(ranks.context().tuned.is_gpu_shaped) {}

    /// From this rank's rows to a row-major matrix of its columns.
    memory_handle to_columns(memory_handle rows) const {
        if (packs_) rows = repacked(rows, lease_rows(), true);
        return exchange(rows, world_.lease(kind_.element, rows_.back().end() * own_columns_), true);
    }

    /// Without a `destination` the rows get a buffer of their own.
    memory_handle to_rows(memory_handle columns, const memory_handle& destination) const {
        memory_handle rows = exchange(columns, destination && !packs_ ? destination : lease_rows(), false);
        columns.reset();
        return packs_ ? repacked(rows, destination ? destination : lease_rows(), false) : rows;
    }

private:
    memory_handle lease_rows() const {
        return world_.lease(kind_.element, own_rows_ * columns_.back().end());
    }

    /// Where a rank's piece lies among this rank's rows.
    layout in_rows(int rank, bool is_packed) const {
        const auto [offset, size] = columns_[rank];
        return {
            is_packed ? offset * own_rows_ : offset,
            {{own_rows_, static_cast<std::int64_t>(is_packed ? size : columns_.back().end())}, {size, 1}}};
    }

    layout in_columns(int rank) const {
        return {rows_[rank].offset * own_columns_, row_major({rows_[rank].size, own_columns_}).axes};
    }

    memory_handle repacked(const memory_handle& from, memory_handle to, bool is_packing) const {
        for (int rank = 0; rank < world_.size(); ++rank)
            world_.attempt(
                [&] { kind_.copy(from, in_rows(rank, !is_packing), to, in_rows(rank, is_packing)); });
        return to;
    }

    memory_handle exchange(const memory_handle& from, memory_handle to, bool sends_rows) const {
        const auto sent = [&](int rank) { return sends_rows ? in_rows(rank, packs_) : in_columns(rank); };
        const auto received = [&](int rank) { return sends_rows ? in_columns(rank) : in_rows(rank, packs_); };
        const auto run_of = [](const layout& piece) {
            return between(piece.offset, piece.offset + piece.size());
        };
        const int own = world_.rank(), count = world_.size();
        world_.attempt([&] { kind_.copy(from, sent(own), to, received(own)); });
        const host_side source(world_, from, run_of(sent(own)), true),
            sink(world_, to, run_of(received(own)), false);
        world_.agree(intent_);
        // Waiting for each peer in turn is slow, and serving hundreds at once crowds the links.
        constexpr int peers_at_once = 32;
        for (int step = 1; step < count;) {
            std::vector<message> sends, receives;
            for (const int last = std::min(step + peers_at_once, count); step < last; ++step) {
                const int after = (own + step) % count, before = (own + count - step) % count;
                sends.push_back(source.message_for(after, sent(after)));
                receives.push_back(sink.message_for(before, received(before)));
            }
            world_.link().exchange(sends, receives);
        }
        world_.attempt([&] { sink.store_received(); });
        return to;
    }

    world& world_;
    purpose intent_;
    element_kind kind_;
    std::vector<block> rows_, columns_;
    std::uint64_t own_rows_, own_columns_;
    bool packs_;
};

}  // namespace vexlite::detail::ranks
