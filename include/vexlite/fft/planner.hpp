#pragma once

// Putting passes together. Nothing here knows of devices or of kernel text.
//
// A long axis is cut into digits, one for each pass. The first pass moves every digit to the place of its
// output, so all later passes work in place and nothing is transposed by itself.

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <vexlite/fft/factors.hpp>
#include <vexlite/fft/geometry.hpp>
#include <vexlite/fft/pass.hpp>

namespace vexlite::detail {

/// Stable. With libstdc++ 12, std::stable_sort makes clang 19 warn in every program.
template <class Axis, std::invocable<const Axis&> Stride>
void sort_axes(std::vector<Axis>& axes, const Stride& stride_of) {
    for (std::size_t next = 1; next < axes.size(); ++next) {
        for (std::size_t at = next; at > 0 && stride_of(axes[at]) < stride_of(axes[at - 1]); --at)
            std::swap(axes[at], axes[at - 1]);
    }
}

/// The longest lines that fit on chip.
struct fft_limits {
    std::uint64_t contiguous;
    /// Shorter, because several neighbouring lines must be on chip together to use whole cache lines.
    std::uint64_t strided;
    /// The lines that a CPU transforms side by side; 1 where a group shares each line.
    std::uint64_t lanes = 8;
};

/// Puts first the dimension along which a pass should take neighbouring lines, and joins dimensions that
/// continue each other.
VEXLITE_LAZY void order_dimensions(fft_pass& pass) {
    auto& dimensions = pass.dimensions;
    std::erase_if(dimensions, [](const line_dimension& each) { return each.extent == 1; });
    const auto sort_by = [&](const port& end) {
        sort_axes(dimensions, [&](const line_dimension& each) { return pass.stride_of(each, end); });
    };
    sort_by(pass.in);
    if (!pass.is_strided(pass.in)) sort_by(pass.out);
    merge_axes(dimensions, [](const line_dimension& inner, const line_dimension& outer) {
        return inner.is_on_axis == outer.is_on_axis && outer.in_step == inner.in_step * inner.extent &&
               outer.out_step == inner.out_step * inner.extent &&
               outer.next_weight == inner.next_weight * inner.extent &&
               outer.done_weight == inner.done_weight * inner.extent &&
               outer.response_weight == inner.response_weight * inner.extent;
    });
}

/// One end of some passes.
struct tensor {
    port end;
    extents strides;
};

/// Each `add` appends the passes from one tensor to another.
VEXLITE_LAZY class fft_planner {
public:
    explicit fft_planner(const fft_limits& limits) : limits_(limits) {}

    /// A buffer whose axes lie in the order of `like`. It is dense, unless a pass is to store lines along
    /// `aligned`: then neighbouring lines that start a sector at one position do so at all.
    tensor new_tensor(const extents& shape, const extents& like, bool holds_reals = false,
                      std::size_t aligned = max_rank + 1) {
        std::vector<std::size_t> order;
        for (std::size_t axis = shape.size(); axis-- > 0;) order.push_back(axis);
        sort_axes(order, [&](std::size_t axis) { return like[axis]; });
        tensor made = {{.buffer = static_cast<int>(chain_.buffer_sizes.size()), .holds_reals = holds_reals},
                       extents(shape.size())};
        std::uint64_t size = 1;
        for (const std::size_t axis : order) {
            constexpr std::uint64_t sector = 8;
            const std::uint64_t odd =
                axis == aligned && size > 8 * sector && limits_.lanes == 1 ? size % sector : 0;
            made.strides[axis] = size + (sector - odd) % sector;
            size = made.strides[axis] * shape[axis] + odd;
        }
        chain_.buffer_sizes.push_back(holds_reals ? divide_up(size, 2) : size);
        return made;
    }

    /// Buffers are numbered as they are planned, which is not always the order of their use.
    pass_chain finish() {
        extents sizes;
        int previous = outside;
        for (fft_pass& pass : chain_.passes) {
            if (pass.in.buffer != outside) pass.in.buffer = static_cast<int>(sizes.size()) - 1;
            if (pass.out.buffer == outside) continue;
            if (std::exchange(previous, pass.out.buffer) != pass.out.buffer) {
                sizes.push_back(chain_.buffer_sizes[pass.out.buffer]);
            }
            pass.out.buffer = static_cast<int>(sizes.size()) - 1;
        }
        return {std::move(chain_.passes), sizes};
    }

    void add_complex(const extents& shape, std::vector<std::size_t> axes, tensor from, tensor to,
                     bool is_inverse = false) {
        from.end.conjugates = to.end.conjugates = is_inverse;
        // The axis that is contiguous in the output goes first: that pass can transpose as it stores.
        std::sort(axes.begin(), axes.end(),
                  [&](std::size_t a, std::size_t b) { return to.strides[a] < to.strides[b]; });
        for (std::size_t i = 0; i < axes.size();) {
            if (!split(shape, axes[i], from, to).empty()) {
                ++i;
                continue;
            }
            if (axes.size() == 1) return add_long_bluestein(shape, axes[0], from, to);
            const tensor middle = new_tensor(shape, to.strides);
            add_long_bluestein(shape, axes[i], from, middle);
            axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
            from = middle;
        }
        add_passes(shape, axes, from, to);
    }

    /// An even length is transformed as half as many complex values; an odd one as complex values.
    void add_real(extents shape, std::size_t axis, tensor from, tensor to, bool is_inverse) {
        const std::uint64_t length = shape[axis];
        from.end.real_length = to.end.real_length = length;
        (is_inverse ? to : from).end.holds_reals = true;
        if (length % 2 == 1) {
            from.end.form = is_inverse ? port_form::half : port_form::real;
            to.end.form = is_inverse ? port_form::real : port_form::half;
            return add_complex(shape, {axis}, from, to, is_inverse);
        }
        shape[axis] = length / 2;
        from.end.form = is_inverse ? port_form::tangled : port_form::pairs;
        if (is_inverse) to.end.form = port_form::pairs;
        const extents factors = split(shape, axis, from, to);
        const bool is_on_chip = factors.size() == 1;
        if (factors.size() == 2 && limits_.lanes == 1 && is_smooth(length) &&
            from.end.sequence == port_sequence::plain)
            return add_real_matrix(shape, axis, factors[0], from, to, is_inverse);
        if (is_inverse || is_on_chip) {
            add_complex(shape, {axis}, from, to, is_inverse);
            chain_.passes.back().untangles = !is_inverse;
            if (is_inverse && is_on_chip) mirror_on_chip(chain_.passes.back());
            return;
        }
        tensor middle = new_tensor(shape, to.strides);
        add_complex(shape, {axis}, from, middle);
        middle.end.form = port_form::untangled;
        middle.end.real_length = length;
        shape[axis] += 1;
        append(make_pass(with_other_axes({{axis, 1, 1, 1}, {axis, shape[axis], 1, 1}}, shape), 0, middle, to,
                         false));
    }

    /// A convolution with the response. What `to` stores is the conjugate of the result. A long one goes down
    /// its digits in place, filters the last, and comes up again, so that nothing is put in order between.
    void add_filtering(const extents& shape, std::size_t axis, const tensor& from, const tensor& to) {
        if (split(shape, axis, from, to).size() == 1) {
            add_passes(shape, {axis}, from, to);
            chain_.passes.back().filters = true;
            return;
        }
        tensor work = new_tensor(shape, to.strides);
        work.end.chirp_length = from.end.chirp_length;
        work.end.padded_length = from.end.padded_length;
        const std::uint64_t columns = std::gcd(shape[axis], filtered_length(shape, axis, work));
        const std::uint64_t rows = shape[axis] / columns;
        std::vector<digit> digits = {{axis, columns, 1, 1}};
        for (const std::uint64_t size : split_into_passes(rows, limits_.strided, limits_.strided)) {
            const std::uint64_t weight = digits.back().size * digits.back().in_weight;
            digits.push_back({axis, size, weight, weight});
        }
        const auto top = std::ssize(digits) - 1;
        digits = with_other_axes(digits, shape);
        // Lanes read the response across its lines, and a group along them.
        const bool is_by_rows = limits_.lanes == 1;
        for (auto step = -top; step <= top; ++step) {
            const std::size_t own = std::abs(step);
            fft_pass pass =
                make_pass(digits, own, step == -top ? from : work, step == top ? to : work, false);
            if (step < 0) {
                pass.next_length = std::exchange(pass.done_length, 1);
                for (std::size_t d = 0; d < own; ++d) pass.dimensions[d].next_weight = digits[d].in_weight;
            } else {
                add_twiddle(pass, digits, own);
            }
            pass.filters = step == 0;
            pass.response_rows = is_by_rows ? rows : 1;
            pass.response_step = is_by_rows ? 1 : rows;
            for (auto d = top; d > 0 && pass.filters; --d)
                pass.dimensions[d - 1].response_weight =
                    shape[axis] / (digits[d].size * digits[d].in_weight) * (is_by_rows ? columns : 1);
            append(std::move(pass));
        }
    }

private:
    struct digit {
        std::size_t axis;
        std::uint64_t size;
        /// Its weight in the position before the transform, and after.
        std::uint64_t in_weight;
        std::uint64_t out_weight;
    };

    static std::vector<digit> with_other_axes(std::vector<digit> digits, const extents& shape) {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (std::none_of(digits.begin(), digits.end(),
                             [&](const digit& each) { return each.axis == axis; }))
                digits.push_back({axis, shape[axis], 1, 1});
        }
        return digits;
    }

    void append(fft_pass pass) {
        order_dimensions(pass);
        chain_.passes.push_back(std::move(pass));
    }

    std::uint64_t single_pass_limit(const extents& shape, std::size_t axis, const tensor& from,
                                    const tensor& to) const {
        for (std::size_t other = 0; other < shape.size(); ++other) {
            const bool is_closer =
                from.strides[other] < from.strides[axis] || to.strides[other] < to.strides[axis];
            if (shape[other] > 1 && is_closer) return limits_.strided;
        }
        return limits_.contiguous;
    }

    extents split(const extents& shape, std::size_t axis, const tensor& from, const tensor& to) const {
        return split_into_passes(shape[axis], single_pass_limit(shape, axis, from, to), limits_.strided);
    }

    /// The lines of a long convolution's middle pass: long, so that the strided passes are short, but not so
    /// long that rounding up to whole lines would add much.
    std::uint64_t filtered_length(const extents& shape, std::size_t axis, const tensor& work) const {
        constexpr std::uint64_t short_strided = 256;
        const std::uint64_t least = std::clamp<std::uint64_t>(
            std::bit_floor(shape[axis] / (8 * limits_.lanes)), 8, limits_.lanes == 1 ? 2048 : 1024);
        // Beyond 4,096 points only one group fits a compute unit, which is worth it only to save two passes.
        const std::uint64_t wanted = std::max(
            {least, std::min<std::uint64_t>(std::bit_ceil(divide_up(shape[axis], short_strided)), 4096),
             std::bit_ceil(divide_up(shape[axis], limits_.strided))});
        return std::min(wanted, std::bit_floor(single_pass_limit(shape, axis, work, work)));
    }

    /// Long reals as a matrix. Real transforms of its columns leave half the rows, and those hold each
    /// frequency or its mirror image, so separating the spectrum takes no pass. `shape` counts pairs.
    void add_real_matrix(extents shape, std::size_t axis, std::uint64_t columns, tensor from, tensor to,
                         bool is_inverse) {
        const std::uint64_t pairs = shape[axis] / columns;
        tensor& signal = is_inverse ? to : from;
        (is_inverse ? from : to).end.form = is_inverse ? port_form::half : port_form::reflected;
        from.end.conjugates = to.end.conjugates = is_inverse;
        shape[axis] = (pairs + 1) * columns;
        const tensor work = new_tensor(shape, to.strides);
        tensor matrix = work;
        for (tensor* each : {&signal, &matrix})
            each->strides.push_back(std::exchange(each->strides[axis], each->strides[axis] * columns));

        std::vector<digit> digits = {{axis, columns, 1, 2 * pairs}, {axis, pairs + 1, columns, 1}};
        for (digit& each : digits) {
            if (is_inverse) std::swap(each.in_weight, each.out_weight);
        }
        fft_pass along = make_pass(with_other_axes(digits, shape), 0, is_inverse ? from : work,
                                   is_inverse ? work : to, true);
        fft_pass down =
            make_pass(with_other_axes({{axis, pairs, 1, 1}, {shape.size(), columns, 1, 1}}, shape), 0,
                      is_inverse ? matrix : from, is_inverse ? to : matrix, false);
        (is_inverse ? down.tangles : down.untangles) = true;
        fft_pass& first = is_inverse ? along : down;
        first.next_length = 2 * pairs * columns / first.length;
        first.dimensions[0].next_weight = 1;
        append(first);
        append(is_inverse ? down : along);
    }

    /// A tangled port reads each value twice, and an `even_odd` one stores every other real.
    static void mirror_on_chip(fft_pass& pass) {
        if (pass.is_bluestein()) return;
        pass.tangles = true;
        pass.in.form = port_form::complex;
        if (pass.out.sequence != port_sequence::even_odd || pass.is_strided(pass.out)) return;
        pass.interleaves = true;
        pass.out.sequence = port_sequence::plain;
        pass.out.conjugates = pass.out.is_sine;
    }

    void add_long_bluestein(extents shape, std::size_t axis, tensor from, tensor to) {
        const std::uint64_t length = shape[axis];
        shape[axis] = 2 * length - 1;
        const std::uint64_t unit = filtered_length(shape, axis, to) * limits_.lanes;
        shape[axis] = unit * fast_lengths_from(divide_up(shape[axis], unit))[0];
        from.end.chirp = port_chirp::pad;
        to.end.chirp = port_chirp::crop;
        from.end.chirp_length = to.end.chirp_length = length;
        from.end.padded_length = to.end.padded_length = shape[axis];
        add_filtering(shape, axis, from, to);
    }

    /// Makes the first two of `axes` one if they are a plane that fits a pass, and returns its rows.
    std::uint64_t join_plane(extents& shape, std::vector<std::size_t>& axes, const tensor& from,
                             const tensor& to) const {
        if (axes.size() < 2) return 1;
        const std::uint64_t columns = shape[axes[0]], rows = shape[axes[1]];
        const auto is_dense = [&](const tensor& side) {
            return side.strides[axes[0]] == 1 && side.strides[axes[1]] == columns;
        };
        const std::uint64_t most = limits_.lanes > 1 ? 0 : single_pass_limit(shape, axes[0], from, to);
        if (rows * columns > most || !is_smooth(rows * columns) || !is_dense(from) || !is_dense(to)) return 1;
        shape[axes[0]] *= std::exchange(shape[axes[1]], 1);
        axes.erase(axes.begin() + 1);
        return rows;
    }

    /// The pass that transforms digit `own`. With `moves`, it reads every digit at its weight in the input.
    static fft_pass make_pass(const std::vector<digit>& digits, std::size_t own, const tensor& from,
                              const tensor& to, bool moves) {
        const digit& line = digits[own];
        fft_pass pass = {.length = line.size, .work_length = line.size, .in = from.end, .out = to.end};
        pass.in.axis_stride = from.strides[line.axis];
        pass.in.step = moves ? line.in_weight : line.out_weight;
        pass.out.axis_stride = to.strides[line.axis];
        pass.out.step = pass.done_length = line.out_weight;
        for (std::size_t d = 0; d < digits.size(); ++d) {
            if (d == own) continue;
            const digit& other = digits[d];
            const bool is_on_axis = other.axis == line.axis;
            pass.dimensions.push_back(
                {other.size,
                 (moves ? other.in_weight : other.out_weight) * (is_on_axis ? 1 : from.strides[other.axis]),
                 other.out_weight * (is_on_axis ? 1 : to.strides[other.axis]), is_on_axis});
        }
        return pass;
    }

    /// Marks the digits that the twiddle after digit `own` depends on, if another digit of its axis follows.
    static void add_twiddle(fft_pass& pass, const std::vector<digit>& digits, std::size_t own) {
        if (own + 1 == digits.size() || digits[own + 1].axis != digits[own].axis) return;
        pass.next_length = digits[own + 1].size;
        pass.dimensions[own].next_weight = 1;
        for (std::size_t d = 0; d < own; ++d) {
            if (digits[d].axis == digits[own].axis) pass.dimensions[d].done_weight = digits[d].out_weight;
        }
    }

    void add_passes(extents shape, std::vector<std::size_t> axes, const tensor& from, const tensor& to) {
        const std::uint64_t plane_rows = join_plane(shape, axes, from, to);
        std::vector<digit> digits;
        extents limits;
        for (const std::size_t axis : axes) {
            const extents factors = split(shape, axis, from, to);
            std::uint64_t done = 1;
            for (const std::uint64_t factor : factors) {
                digits.push_back({axis, factor, shape[axis] / done / factor, done});
                limits.push_back(factors.size() == 1 ? single_pass_limit(shape, axis, from, to)
                                                     : limits_.strided);
                done *= factor;
            }
        }
        const std::size_t count = digits.size();
        digits = with_other_axes(digits, shape);

        tensor work = {{.buffer = to.end.buffer}, to.strides};
        if (count > 1 && (to.end.buffer == outside || !to.end.is_plain())) {
            const bool stays_in_input = from.end.buffer != outside && count == axes.size();
            work = stays_in_input ? tensor{{.buffer = from.end.buffer}, from.strides}
                                  : new_tensor(shape, to.strides);
        }
        for (std::size_t d = 0; d < count; ++d) {
            fft_pass pass = make_pass(digits, d, d == 0 ? from : work, d + 1 == count ? to : work, d == 0);
            pass.work_length = work_length(pass.length, limits[d]);
            if (d == 0) pass.plane_rows = plane_rows;
            add_twiddle(pass, digits, d);
            append(std::move(pass));
        }
    }

    fft_limits limits_;
    pass_chain chain_;
};

}  // namespace vexlite::detail
