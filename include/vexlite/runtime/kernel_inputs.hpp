#pragma once

// All that a launch adds to a constant text: macros and parameters. Each is stated once, and the prelude, the
// kernel's arguments and the key of the cache all follow from that. Text is made only for a build.

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

/// A constant pattern, for `fill_node`. $a, $b and $c are the numbers that come with it.
struct pattern {
    consteval pattern(const char* given) : text(given), hash(text_hash(text)) {}
    std::string_view text;
    std::uint64_t hash;
};

/// An argument: a buffer, which may be null if it is not used; an integer, as a vx_index; or bytes.
struct kernel_value {
    kernel_value(const numbered_buffer* given) : holds(held::buffer), pointer(given) {}
    kernel_value(const numbered_buffer& given) : kernel_value(&given) {}
    template <std::integral T>
    kernel_value(T index) : bits{static_cast<std::uint64_t>(index)} {}
    /// They must outlive the launch.
    explicit kernel_value(std::span<const std::byte> given)
        : holds(held::bytes), pointer(given.data()), bytes(given.size()) {}

    kernel_value(const host_number& number, type as) : holds(held::bytes), bytes(bytes_of(as)) {
        encode(number, as);
    }

    void encode(const host_number& number, type as) {
        const auto put = [&]<class T>(T real, T imaginary = 0) {
            std::memcpy(bits.data(), std::array{real, imaginary}.data(), bytes);
        };
        const auto put_floating = [&]<class T>(T real) {
            if (number.holds == host_number::held::as_signed)
                real = static_cast<T>(static_cast<std::int64_t>(number.integer));
            if (number.holds == host_number::held::as_unsigned) real = static_cast<T>(number.integer);
            put(real, static_cast<T>(number.value.imag()));
        };
        const bool is_true = number.integer != 0 || class_of(number.value) != number_class::zero;
        if (as == type::boolean) return put(std::uint32_t{is_true});
        if (as == type::flag) return put(std::uint8_t{is_true});
        if (as == type::f16) return put(half(number.as<double>()).bits());
        if (as == type::bf16) return put(bfloat16(number.as<double>()).bits());
        if (real_of(as) == type::f32) return put_floating(static_cast<float>(number.value.real()));
        if (real_of(as) == type::f64) return put_floating(number.value.real());
        if (bytes == 1) return put(static_cast<std::uint8_t>(number.integer));
        if (bytes == 2) return put(static_cast<std::uint16_t>(number.integer));
        bytes == 4 ? put(static_cast<std::uint32_t>(number.integer)) : put(number.integer);
    }

    const void* data() const { return pointer != nullptr ? pointer : bits.data(); }

    enum class held : std::uint8_t { buffer, index, bytes } holds = held::index;
    const void* pointer = nullptr;
    std::array<std::uint64_t, 2> bits = {};
    std::size_t bytes = 8;
};

/// How one program's kernels go through their elements.
struct program_shape {
    /// The elements of a pack.
    int width = 1;
    /// 0 for the usual: 1 on a CPU, and 128 on a GPU if the driver allows.
    std::size_t group_size = 0;
    int unroll = 1;
    /// Set in any case where the statement's sizes need it.
    bool long_indices = false;
    /// Whether the packs that it stores, and those that it reads from a stage's operands, start at multiples
    /// of the width.
    bool results_aligned = true, operands_aligned = true;
    /// Whether vectors on that side that are too large for a CPU's caches should pass them by.
    bool streams_results = false, streams_operands = false;
    /// Whether index maps are constants, for a program that is built for each size anyway.
    bool fixes_maps = false;
    /// For a loop over tiles: the length of their rows, and the positions from one row to the next.
    std::uint64_t tile_columns = 0, tile_pitch = 0;
    /// Whether it goes down the rows rather than along them.
    bool walks_down = false;
};

class kernel_inputs {
public:
    struct entry {
        /// For a parameter, its type. Otherwise a pattern around $name.
        std::string_view form, name;
        int k;
        std::int64_t a, b, c;
        kernel_value value = 0;
    };

    void start(const digest& text, const program_shape& given) {
        shape = given;
        key = text;
        key << shape.width << shape.long_indices;
        lines_.clear();
        parameters_.clear();
        carried_.clear();
    }

    kernel_inputs& write(pattern text, std::int64_t a = 0, std::int64_t b = 0, std::int64_t c = 0) {
        return add(lines_, "$name", text, a, b, c);
    }
    kernel_inputs& define(pattern name, std::int64_t value) {
        return add(lines_, "#define $name $c\n", name, 0, 0, value);
    }

    /// Adds a variable of the kernel to VX_PARAMETERS. The kernel itself then takes VX_INPUTS.
    kernel_inputs& carry(pattern type, pattern name) { return add(carried_, type, name, 0, 0, 0); }

    /// Adds to VX_PARAMETERS, which all of a statement's kernels and functions take.
    kernel_inputs& pass(pattern type, pattern name, const kernel_value& value, std::int64_t a = 0,
                        std::int64_t b = 0) {
        add(parameters_, type, name, a, b, 0).parameters_.back().value = value;
        return *this;
    }

    /// Defines VX_MAP_k_`which`(i), the offset of element i of `map`. With VX_QUOTIENT_k_`which`_r(i), the
    /// count of whole blocks of the r innermost axes before i, that is a sum of products.
    VEXLITE_LAZY void define_map(int which, const layout& map) {
        if (shape.fixes_maps) return define_fixed_map(which, map);
        const auto factor = [&](std::int64_t r, std::int64_t value, bool is_constant) {
            is_constant ? add(lines_, "#define $name ((vx_index)$c)\n", "factor$k_$a_$b", which, r, value)
                        : pass("const vx_index", "factor$k_$a_$b", value, which, r);
        };
        const std::int64_t rank = std::ssize(map.axes), step = map.axes.back().stride;
        factor(rank, static_cast<std::int64_t>(map.offset), false);
        factor(0, step, step >= -1 && step <= 1);
        std::uint64_t block = 1;
        for (std::int64_t r = 1; r < rank; ++r) {
            const axis& inner = map.axes[rank - r];
            define_quotient(which, r, block *= inner.extent);
            factor(r, map.axes[rank - r - 1].stride - static_cast<std::int64_t>(inner.extent) * inner.stride,
                   false);
        }
        write("#define VX_MAP_$k_$a(i) (factor$k_$a_$b + (i) * factor$k_$a_0", which, rank);
        for (std::int64_t r = 1; r < rank; ++r)
            write(" + VX_QUOTIENT_$k_$a_$b(i) * factor$k_$a_$b", which, r);
        write(")\n");
    }

    /// Defines VX_QUOTIENT_k_`which`_r(i). Dividing by a variable costs more than a load, so indices below
    /// 2^31 are multiplied by a reciprocal (Granlund and Montgomery, 1994). Equal divisors are one parameter,
    /// so that the compiler divides once.
    VEXLITE_LAZY void define_quotient(int which, std::int64_t r, std::uint64_t divisor,
                                      bool may_share = true) {
        divisor = std::max<std::uint64_t>(divisor, 1);
        write("#define VX_QUOTIENT_$k_$a_$b(i) ", which, r);
        if (shape.fixes_maps) return void(write("((i) / (vx_index)$a)\n", divisor));
        const int shift = std::min(31 + static_cast<int>(std::bit_width(divisor - 1)), 62);
        const std::uint64_t factor =
            shape.long_indices ? divisor : divide_up(std::uint64_t{1} << shift, divisor);
        std::size_t at = may_share ? 0 : parameters_.size();
        // Two spellings of one name, of which the search finds only the first.
        const pattern name = may_share ? pattern("divisor$a") : pattern("divisor${a}");
        while (at < parameters_.size() &&
               (parameters_[at].name != "divisor$a" || parameters_[at].value.bits[0] != factor ||
                parameters_[at + 1].value.bits[0] != static_cast<std::uint64_t>(shift)))
            ++at;
        if (at == parameters_.size())
            pass("const vx_index", name, factor, at).pass("const vx_index", "shift$a", shift, at);
        shape.long_indices ? write("(") : write("vx_quotient_index(");
        // What is the same along a tile's row can then leave its loop.
        stays_in_row&& divisor % shape.tile_columns == 0 ? write("row_start") : write("(i)");
        shape.long_indices ? write(" / divisor$a)\n", at) : write(", divisor$a, shift$a)\n", at);
    }

    std::span<const entry> parameters() const { return parameters_; }

    std::string prelude(node_list nodes) const {
        std::string text;
        text_writer out(text);
        const auto fill = [&](const entry& each, std::string_view form) {
            fill_node(
                out, form, nodes, each.k, lanes::one,
                {{"form", each.form}, {"name", each.name}, {"a", each.a}, {"b", each.b}, {"c", each.c}});
        };
        for (const entry& each : lines_) fill(each, "$form");
        for (const entry& each : parameters_)
            fill(each,
                 &each == parameters_.data() ? "#define VX_INPUTS $form $name" : ", \\\n    $form $name");
        out << "\n#define VX_PARAMETERS VX_INPUTS";
        for (const entry& each : carried_) fill(each, ", $form $name");
        for (const entry& each : parameters_)
            fill(each, &each == parameters_.data() ? "\n#define VX_ARGUMENTS $name" : ", $name");
        for (const entry& each : carried_) fill(each, ", $name");
        return text + "\n\n";
    }

    program_shape shape;
    /// The node whose kernels these are, and the one that patterns are filled for.
    int owner = 0, k = 0;
    /// Whether that node is asked only for positions in the row at which a loop over tiles is.
    bool stays_in_row = false;
    /// Of all that the program's text depends on.
    digest key;

private:
    kernel_inputs& add(std::vector<entry>& list, pattern form, pattern name, std::int64_t a, std::int64_t b,
                       std::int64_t c) {
        key << form.hash + 3 * name.hash + k << a;
        if ((b | c) != 0) key << b << c;
        list.push_back({form.text, name.text, k, a, b, c});
        return *this;
    }

    /// As digits, which a compiler can cancel against the way that `i` was put together.
    VEXLITE_LAZY void define_fixed_map(int which, const layout& map) {
        define_quotient(which, 1, map.axes.back().extent);
        write("#define factor$k_$a_0 ((vx_index)$b)\n", which, map.axes.back().stride);
        write("#define VX_MAP_$k_$a(i) ((vx_index)$c", which, 0, map.offset);
        std::uint64_t block = 1;
        for (auto each = map.axes.rbegin(); each != map.axes.rend() && each->extent > 0;
             block *= each++->extent) {
            if (each->stride != 0)
                write(" + (i) / (vx_index)$a % (vx_index)$b * (vx_index)$c", block, each->extent,
                      each->stride);
        }
        write(")\n");
    }

    std::vector<entry> lines_, parameters_, carried_;
};

}  // namespace vexlite::detail
