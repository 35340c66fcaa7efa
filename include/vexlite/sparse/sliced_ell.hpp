#pragma once

// How a sparse matrix is laid out for a device: as sliced ELL.
//
// A slice holds neighbouring lanes side by side, entry by entry, so that neighbouring work-items or SIMD
// lanes read neighbouring memory. It is as deep as its longest lane, and the others are padded.
//
// In a regular matrix lane i is row i. In any other, long rows are cut into pieces, and the pieces are sorted
// by length, so that little is padded and no lane has much more to do than another. Rounds of additions then
// put the pieces of each row together.

#include <algorithm>
#include <limits>
#include <vector>

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail {

struct sparse_tuning {
    /// The lanes of a slice: a power of two.
    std::uint32_t height;
    /// The most entries in a row of a regular matrix.
    std::uint32_t max_depth;
    /// The most sums that one addition takes. On a GPU each further round costs a launch.
    std::uint32_t max_sums;
    /// The most entries in a piece. Short ones leave a GPU less to wait for at the end.
    std::uint32_t piece_length;
    /// Pieces are sorted in windows of this many, which keeps their reads and writes close together.
    std::uint32_t window;
    /// The last window has at least this many: more than a GPU runs at once, so that it ends on short pieces.
    std::uint32_t last_window;
};

inline constexpr sparse_tuning gpu_sparse_tuning = {.height = 32,
                                                    .max_depth = 64,
                                                    .max_sums = 32768,
                                                    .piece_length = 32,
                                                    .window = 8192,
                                                    .last_window = 1 << 19};
inline constexpr sparse_tuning cpu_sparse_tuning = {
    .height = 8, .max_depth = 256, .max_sums = 256, .piece_length = 256, .window = 8192, .last_window = 0};

/// The entries `first`, `first + step` and so on of one row, whose sum goes to `destination`.
struct row_piece {
    std::uint64_t first = 0;
    std::uint32_t step = 1;
    std::uint32_t length = 0;
    std::uint32_t destination = 0;
};

/// Adds `count` neighbouring sums of pieces from `first` on. The kernel reads it as a uint4.
struct piece_addition {
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t destination;
    std::uint32_t unused = 0;
};

/// Whether the items of a group share it.
inline bool is_long(const piece_addition& addition) { return addition.count > 32; }

/// A short column is its distance from the row, plus this.
inline constexpr std::uint32_t short_column_bias = 32767;

/// `Arrays` are `csr_arrays` that passed their check.
template <class Arrays>
class sparse_layout {
public:
    sparse_layout(const Arrays& arrays, const sparse_tuning& tuned) : arrays_(arrays), tuned_(tuned) {
        is_regular = try_regular();
        if (!is_regular) cut_into_pieces();
    }

    bool is_regular = false;
    bool has_short_columns = false;
    /// The depth of every slice, or 0 if they differ.
    std::uint32_t common_depth = 0;
    /// The depth of all slices before each, and last that of all.
    std::vector<std::uint32_t> slice_starts;
    /// Of each lane, unless the matrix is regular.
    std::vector<std::uint32_t> destinations;
    /// Each round reads only what earlier ones wrote. It has its long additions first, and ends with an empty
    /// one for the items that are left over.
    std::vector<std::vector<piece_addition>> rounds;
    /// The rows' sums, then those of pieces.
    std::uint64_t sum_count = 0;

    /// Calls `visit(lane, entry, slot)`, where the slot is the entry's place in the stored tables.
    template <class Visit>
    void for_each_entry(const Visit& visit) const {
        const std::uint64_t height = tuned_.height;
        for (std::uint64_t lane = 0; lane < lane_count(); ++lane) {
            const row_piece piece = piece_in(lane);
            const std::uint64_t top = slice_starts[lane / height] * height + lane % height;
            for (std::uint64_t j = 0; j < piece.length; ++j)
                visit(lane, piece.first + j * piece.step, top + j * height);
        }
    }

    /// Padding has the highest code.
    template <std::unsigned_integral Code>
    std::vector<Code> column_codes() const {
        return interleave(std::numeric_limits<Code>::max(), [&](std::uint64_t lane, std::uint64_t entry) {
            return arrays_.column(entry) + (has_short_columns ? short_column_bias - lane : 0);
        });
    }

    template <class T>
    std::vector<T> values() const {
        return interleave(T(),
                          [&](std::uint64_t /*lane*/, std::uint64_t entry) { return arrays_.values[entry]; });
    }

    /// For a CPU: the first lane of each chunk, and last the number of lanes. Chunks cost about the same, and
    /// fit the loop budget of Mesa even when taken lane by lane.
    std::vector<std::uint32_t> chunk_starts() const {
        constexpr std::uint64_t chunk_cost = 1024;
        const auto cost_before = [&](std::size_t slice) {
            return std::uint64_t{slice_starts[slice]} + slice;
        };
        std::vector<std::uint32_t> starts = {0};
        for (std::size_t slice = 1; slice < slice_starts.size(); ++slice) {
            const std::uint64_t cost = cost_before(slice) - cost_before(starts.back() / tuned_.height);
            if (cost >= chunk_cost || slice + 1 == slice_starts.size())
                starts.push_back(narrow(slice * tuned_.height));
        }
        return starts;
    }

private:
    std::uint64_t lane_count() const { return is_regular ? arrays_.rows : pieces_.size(); }

    row_piece piece_in(std::uint64_t lane) const {
        if (!is_regular) return pieces_[lane];
        return {.first = arrays_.start(lane), .length = static_cast<std::uint32_t>(arrays_.length(lane))};
    }

    template <class T, class Source>
    std::vector<T> interleave(T padding, const Source& source) const {
        std::vector<T> stored(host_size(std::uint64_t{slice_starts.back()} * tuned_.height), padding);
        for_each_entry([&](std::uint64_t lane, std::uint64_t entry, std::uint64_t slot) {
            stored[slot] = static_cast<T>(source(lane, entry));
        });
        return stored;
    }

    static std::uint32_t narrow(std::uint64_t count) {
        constexpr std::uint32_t limit = std::numeric_limits<std::uint32_t>::max();
        if (count <= limit) return static_cast<std::uint32_t>(count);
        throw size_error(concat("vexlite: a CSR matrix needs a table of ", count,
                                " places, and the limit is ", limit, "; split it"));
    }

    /// Sets `slice_starts`, and returns the greatest depth.
    std::uint32_t measure_slices() {
        slice_starts.assign(1, 0);
        std::uint32_t deepest = 0;
        for (std::uint64_t first = 0; first < lane_count(); first += tuned_.height) {
            std::uint32_t depth = 0;
            for (std::uint64_t lane = first; lane < std::min(first + tuned_.height, lane_count()); ++lane)
                depth = std::max(depth, piece_in(lane).length);
            slice_starts.push_back(narrow(std::uint64_t{slice_starts.back()} + depth));
            deepest = std::max(deepest, depth);
        }
        return deepest;
    }

    bool try_regular() {
        for (std::uint64_t row = 0; row < arrays_.rows; ++row) {
            if (arrays_.length(row) > tuned_.max_depth) return false;
        }
        is_regular = true;
        const std::uint32_t deepest = measure_slices();
        const std::uint64_t depth = slice_starts.back();
        // Pieces would cost a launch, and as much traffic as two entries for each row.
        constexpr std::uint64_t launch_entries = 4096;
        const std::uint64_t entries = arrays_.values.size();
        if (depth * tuned_.height > entries + entries / 8 + 2 * arrays_.rows + launch_entries) return false;

        // A little more padding buys a loop of known length, and a first load that waits for no other.
        const std::uint64_t even_depth = deepest * (slice_starts.size() - 1);
        if (even_depth <= depth + depth / 16) {
            common_depth = deepest;
            for (std::size_t slice = 0; slice < slice_starts.size(); ++slice)
                slice_starts[slice] = narrow(slice * deepest);
        }
        has_short_columns = is_banded();
        return true;
    }

    bool is_banded() const {
        for (std::uint64_t row = 0; row < arrays_.rows; ++row) {
            for (std::uint64_t entry = arrays_.start(row); entry < arrays_.start(row + 1); ++entry) {
                if (arrays_.column(entry) + short_column_bias - row > 2 * short_column_bias) return false;
            }
        }
        return true;
    }

    void cut_into_pieces() {
        sum_count = arrays_.rows;
        for (std::uint64_t row = 0; row < arrays_.rows; ++row) cut_row(row);
        for (std::vector<piece_addition>& round : rounds) {
            std::stable_partition(round.begin(), round.end(), is_long);
            round.emplace_back();
        }
        // Whole slices spare the kernel a test. The lanes that fill the last one write to spare sums.
        while (pieces_.size() % tuned_.height != 0) pieces_.push_back({.destination = reserve_sums(1)});
        for (std::size_t first = 0, last = 0; first < pieces_.size(); first = last) {
            last = pieces_.size() - first > tuned_.window + tuned_.last_window ? first + tuned_.window
                                                                               : pieces_.size();
            std::sort(pieces_.begin() + first, pieces_.begin() + last,
                      [](const row_piece& a, const row_piece& b) {
                          return a.length != b.length ? a.length > b.length : a.destination < b.destination;
                      });
        }
        for (const row_piece& piece : pieces_) destinations.push_back(piece.destination);
        measure_slices();
    }

    /// The pieces take the row's entries in turn, so neighbouring lanes read neighbouring columns.
    void cut_row(std::uint64_t row) {
        const std::uint64_t length = arrays_.length(row);
        const std::uint32_t count =
            narrow(std::max<std::uint64_t>(divide_up(length, tuned_.piece_length), 1));
        const std::uint32_t first = place_sums(narrow(row), count, 0);
        for (std::uint32_t piece = 0; piece < count; ++piece) {
            pieces_.push_back(
                {arrays_.start(row) + piece, count, narrow(divide_up(length - piece, count)), first + piece});
        }
    }

    /// Where `count` sums that `round` may read must go, for their total to reach `row`.
    std::uint32_t place_sums(std::uint32_t row, std::uint32_t count, std::size_t round) {
        if (count == 1) return row;
        if (rounds.size() == round) rounds.emplace_back();
        const std::uint32_t first = reserve_sums(count);
        const std::uint32_t totals = narrow(divide_up(count, tuned_.max_sums));
        const std::uint32_t destination = place_sums(row, totals, round + 1);
        for (std::uint32_t total = 0; total < totals; ++total) {
            const std::uint32_t skipped = total * tuned_.max_sums;
            rounds[round].push_back({narrow(first + skipped - arrays_.rows),
                                     std::min(count - skipped, tuned_.max_sums), destination + total});
        }
        return first;
    }

    std::uint32_t reserve_sums(std::uint32_t count) { return narrow(sum_count += count) - count; }

    const Arrays& arrays_;
    sparse_tuning tuned_;
    std::vector<row_piece> pieces_;
};

}  // namespace vexlite::detail
