#pragma once

// Turning a matrix of complex values that is divided by rows into one divided by columns, and back.
//
// A rank packs its rows so that the columns for each other rank lie together. The pieces that it receives,
// end to end, are then all rows of its own columns, so that side needs no packing.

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
    host_side(world& ranks, memory_handle memory, const std::vector<block>& pieces, bool is_sent)
        : memory_(std::move(memory)),
          pieces_(pieces),
          own_(ranks.rank()),
          is_mapped_(!ranks.context().tuned.is_gpu_shaped) {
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

    message piece_of(int rank) const {
        return {rank, address_of(pieces_[rank]), pieces_[rank].size * bytes_of(memory_->element)};
    }

    void store_received() const {
        for (const block& part : foreign()) {
            if (!is_mapped_ && part.size > 0)
                write_elements(*memory_, part.offset, part.size, address_of(part));
        }
    }

private:
    std::array<block, 2> foreign() const {
        return {between(0, pieces_[own_].offset), between(pieces_[own_].end(), memory_->size)};
    }

    std::uint8_t* address_of(const block& part) const {
        return bytes_ + part.offset * bytes_of(memory_->element);
    }

    memory_handle memory_;
    const std::vector<block>& pieces_;
    std::size_t own_;
    bool is_mapped_;
    std::uint8_t* bytes_ = nullptr;
};

/// Each step drops the buffer that it is given, so that two serve the whole.
class transposition {
public:
    transposition(world& ranks, const purpose& intent, type element, std::uint64_t rows,
                  std::uint64_t columns)
        : world_(ranks),
          intent_(intent),
          element_(element),
          own_rows_(ranks.own_block(rows).size),
          own_columns_(ranks.own_block(columns).size),
          columns_(ranks.blocks().of_all(columns)),
          packed_pieces_(ranks.blocks().of_all(columns, own_rows_)),
          column_pieces_(ranks.blocks().of_all(rows, own_columns_)) {}

    std::uint64_t own_columns() const { return own_columns_; }

    /// From this rank's rows to a row-major matrix of its columns.
    memory_handle to_columns(memory_handle rows) {
        const memory_handle packed = world_.lease(element_, packed_pieces_.back().end());
        repack(rows, packed, true);
        rows.reset();
        return exchange(packed, packed_pieces_, column_pieces_);
    }

    /// Without a `destination` the rows get a buffer of their own.
    memory_handle to_rows(memory_handle columns, memory_handle destination) {
        const memory_handle packed = exchange(columns, column_pieces_, packed_pieces_);
        columns.reset();
        if (destination == nullptr) destination = world_.lease(element_, packed_pieces_.back().end());
        repack(packed, destination, false);
        return destination;
    }

private:
    void repack(const memory_handle& from, const memory_handle& to, bool packs) {
        if (own_rows_ > 0)
            world_.attempt([&] { world_.row_packer().copy(*from, *to, own_rows_, columns_, packs); });
    }

    memory_handle exchange(const memory_handle& from, const std::vector<block>& sent,
                           const std::vector<block>& received) {
        memory_handle to = world_.lease(element_, received.back().end());
        const block& own = sent[world_.rank()];
        world_.attempt([&] { copy_range(*from, own.offset, *to, received[world_.rank()].offset, own.size); });
        const host_side source(world_, from, sent, true);
        const host_side sink(world_, to, received, false);
        world_.agree(intent_);
        // Waiting for each peer in turn is slow, and serving hundreds at once crowds the links.
        constexpr int peers_at_once = 32;
        const int count = world_.size();
        for (int step = 1; step < count;) {
            std::vector<message> sends;
            std::vector<message> receives;
            for (const int last = std::min(step + peers_at_once, count); step < last; ++step) {
                sends.push_back(source.piece_of((world_.rank() + step) % count));
                receives.push_back(sink.piece_of((world_.rank() + count - step) % count));
            }
            world_.link().exchange(sends, receives);
        }
        world_.attempt([&] { sink.store_received(); });
        return to;
    }

    world& world_;
    purpose intent_;
    type element_;
    std::uint64_t own_rows_;
    std::uint64_t own_columns_;
    std::vector<block> columns_;
    /// Where each rank's piece lies among this rank's packed rows, and among its columns.
    std::vector<block> packed_pieces_;
    std::vector<block> column_pieces_;
};

}  // namespace vexlite::detail::ranks
