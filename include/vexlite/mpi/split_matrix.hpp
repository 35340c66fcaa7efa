#pragma once

// One rank's rows of a sparse matrix, split by whether a column's element is on this rank or is a ghost:
// a copy of another rank's.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <vexlite/csr_matrix.hpp>
#include <vexlite/mpi/world.hpp>

namespace vexlite::detail::ranks {

template <element T>
class split_matrix : public counted {
public:
    /// `given` holds this rank's rows, or all rows.
    template <class Arrays>
    split_matrix(std::shared_ptr<world> ranks, Arrays given)
        : owner(std::move(ranks)), rows(given.rows), cols(given.cols) {
        std::vector<std::uint32_t> ghosts;
        std::uint64_t own_entries = 0;
        owner->attempt([&] {
            const block own = checked_rows(given);
            own_entries = given.start(own.end()) - given.start(own.offset);
            ghosts = find_ghosts(given, own);
            split(given, own, ghosts);
        });
        intent_ = purpose_of(rows, "matrix", cols, stored_type<T>);
        for (const ballot& each : owner->agree(intent_, payload_of(own_entries)))
            nonzeros += read_payload<std::uint64_t>(each);
        order_ghosts(ghosts);
    }

    /// This rank's rows, in the columns of its own elements.
    const vexlite::csr_matrix<T>& square() const { return *square_; }

    /// The ghosts travel while the device multiplies by this rank's own elements.
    template <type In, type Out>
    memory_handle multiply(const memory_handle& x, const memory_handle& destination) const {
        world& ranks = *owner;
        memory_handle result = ranks.result_apart_from(x, destination, Out, ranks.own_block(rows).size);
        const memory_handle packed = ranks.lease(In, wanted_.size());
        const memory_handle ghosts = ranks.lease(In, incoming_.back().end());
        std::vector<host_type<In>> sent;
        std::vector<host_type<In>> received;
        ranks.attempt([&] {
            sent.resize(packed->size);
            received.resize(ghosts->size);
            store(local_array<In>{packed}, vexlite::gather(local_array<In>{x}, wanted_));
            read_elements(*packed, 0, sent.size(), sent.data());
            store(local_array<Out>{result}, *square_ * local_array<In>{x});
        });
        ranks.agree(purpose_of(rows, "product", In, number_));
        ranks.link().exchange(messages_of(sent, outgoing_), messages_of(received, incoming_));
        ranks.attempt([&] {
            write_elements(*ghosts, 0, ghosts->size, received.data());
            for (const border& each : borders_)
                local_slice<Out>(result, each.rows.offset, each.rows.size) +=
                    each.matrix * local_array<In>{ghosts};
        });
        return result;
    }

    std::shared_ptr<world> owner;
    std::uint64_t rows;
    std::uint64_t cols;
    std::uint64_t nonzeros = 0;

private:
    /// The entries in ghost columns, for a run of rows.
    struct border {
        block rows;
        vexlite::csr_matrix<T> matrix;
    };

    struct host_matrix {
        std::vector<std::uint64_t> row_starts = {0};
        std::vector<std::uint32_t> columns;
        std::vector<T> values;
    };

    template <class Value>
    static std::vector<message> messages_of(std::vector<Value>& values, const std::vector<block>& pieces) {
        std::vector<message> messages;
        for (int rank = 0; const block& piece : pieces) {
            if (piece.size > 0) messages.push_back({rank, &values[piece.offset], piece.size * sizeof(Value)});
            ++rank;
        }
        return messages;
    }

    /// Where this rank's rows are among those given.
    template <class Arrays>
    block checked_rows(Arrays& given) const {
        const block own = owner->own_block(checked_count(rows, "the number of rows"));
        const bool is_whole = given.row_starts.size() == rows + 1;
        if (!is_whole && given.row_starts.size() != own.size + 1) {
            throw size_error(concat("vexlite: a distributed CSR matrix is given ", given.row_starts.size(),
                                    " row starts; it needs ", own.size + 1, " for this rank's rows, or ",
                                    rows + 1, " for all"));
        }
        given.rows = given.row_starts.size() - 1;
        given.first_row = is_whole ? 0 : own.offset;
        given.check();
        return is_whole ? own : block{0, own.size};
    }

    bool is_ghost(std::uint64_t column) const {
        return column < own_columns_.offset || column >= own_columns_.end();
    }

    template <class Arrays>
    std::vector<std::uint32_t> find_ghosts(const Arrays& given, const block& own) {
        own_columns_ = owner->own_block(cols);
        std::vector<std::uint32_t> ghosts;
        for (std::uint64_t entry = given.start(own.offset); entry < given.start(own.end()); ++entry) {
            if (is_ghost(given.column(entry)))
                ghosts.push_back(static_cast<std::uint32_t>(given.column(entry)));
        }
        std::sort(ghosts.begin(), ghosts.end());
        ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
        return ghosts;
    }

    /// The given `part` of the rows, with only the entries in `ghosts`, or without them only the others.
    template <class Arrays>
    vexlite::csr_matrix<T> extract(const Arrays& given, const block& part,
                                   const std::vector<std::uint32_t>* ghosts) const {
        host_matrix kept;
        for (std::uint64_t row = part.offset; row < part.end(); ++row) {
            for (std::uint64_t entry = given.start(row); entry < given.start(row + 1); ++entry) {
                const std::uint64_t column = given.column(entry);
                if (is_ghost(column) != (ghosts != nullptr)) continue;
                kept.columns.push_back(static_cast<std::uint32_t>(
                    ghosts == nullptr
                        ? column - own_columns_.offset
                        : std::lower_bound(ghosts->begin(), ghosts->end(), column) - ghosts->begin()));
                kept.values.push_back(given.values[entry]);
            }
            kept.row_starts.push_back(kept.values.size());
        }
        return {owner->device(), part.size,    ghosts == nullptr ? own_columns_.size : ghosts->size(),
                kept.row_starts, kept.columns, kept.values};
    }

    /// The borders lie on either side of the longest run of rows without ghosts, so in a banded matrix they
    /// are short.
    template <class Arrays>
    void split(const Arrays& given, const block& own, const std::vector<std::uint32_t>& ghosts) {
        square_ = extract(given, own, nullptr);
        block interior = {own.offset, 0};
        for (std::uint64_t row = own.offset, first = own.offset; row < own.end(); ++row) {
            for (std::uint64_t entry = given.start(row); entry < given.start(row + 1); ++entry) {
                if (is_ghost(given.column(entry))) first = row + 1;
            }
            if (row + 1 - first > interior.size) interior = between(first, row + 1);
        }
        for (const block& part : {between(own.offset, interior.offset), between(interior.end(), own.end())}) {
            if (part.size > 0)
                borders_.push_back({{part.offset - own.offset, part.size}, extract(given, part, &ghosts)});
        }
    }

    /// Tells each rank which of its elements this one needs, and learns the same from each.
    void order_ghosts(std::vector<std::uint32_t>& ghosts) {
        const std::vector<block> held = owner->blocks().of_all(cols);
        std::vector<std::uint64_t> counts(held.size());
        for (std::uint32_t& column : ghosts) {
            const int holder = holder_of(held, column);
            ++counts[holder];
            column -= static_cast<std::uint32_t>(held[holder].offset);
        }
        incoming_ = end_to_end(counts);
        outgoing_ = end_to_end(owner->link().trade_counts(counts));
        std::vector<std::uint32_t> wanted;
        owner->attempt([&] { wanted.resize(outgoing_.back().end()); });
        owner->agree(intent_);
        owner->link().exchange(messages_of(ghosts, incoming_), messages_of(wanted, outgoing_));
        owner->attempt([&] { wanted_ = vector<std::uint32_t>(owner->device(), wanted); });
        owner->agree(intent_);
        number_ = ++owner->matrices_made;
    }

    purpose intent_;
    /// Tells it from other matrices, whose messages would not match its own.
    std::uint64_t number_ = 0;
    block own_columns_;
    std::optional<vexlite::csr_matrix<T>> square_;
    std::vector<border> borders_;
    /// This rank's elements that others need, and which of those go to each rank.
    vector<std::uint32_t> wanted_;
    std::vector<block> outgoing_;
    /// Which ghosts come from each rank.
    std::vector<block> incoming_;
};

}  // namespace vexlite::detail::ranks
