#pragma once

// A stage reads its operands at any positions: a view, a scan, a stencil, an FFT. It is a `stage_text`, known
// at compile time, and a `stage`, which an expression holds. See docs/architecture.md.

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail {

/// When a stage's kernels may evaluate the rest of the statement as they store, which saves a pass.
enum class fusion : std::uint8_t {
    never,
    /// If no operand shares memory with a target.
    apart,
    /// Also if an operand is the target: it has done with a position before it stores that.
    in_step,
    /// It looks after overlaps itself.
    always,
    /// And it may take in a stage of this kind from its own operand.
    chained,
};

constexpr void write_nothing(text_writer& /*out*/, node_list /*nodes*/, int /*k*/) {}

/// One for each class of `stage`. Its text reads operand 0 through `frameK` and `frameKn`, operand 1 through
/// `frameK_1` and `frameK_1n`, and so on. All take (VX_PARAMETERS, const vx_index i).
struct stage_text {
    using writer = void (*)(text_writer& out, node_list nodes, int k);

    /// Its own kernels. They store through VX_WRITE(i, x) and VX_WRITE_PACK(i, x).
    writer write_kernels = write_nothing;
    /// For use inline: defines `stageK` and `stageKn`, with the parameters of a frame function.
    std::optional<writer> write_functions = {};
    fusion fuses = fusion::apart;
    /// Whether it is only its operand, read through a map.
    bool is_view = false;
    /// The operand that is a function of two values. Its frame function also takes `left` and `right`.
    int combining_operand = -1;
};

/// With -fsanitize=undefined, g++ takes no comparison of addresses for a constant.
template <const stage_text* A, const stage_text* B>
inline constexpr bool is_same_text = false;

template <const stage_text* A>
inline constexpr bool is_same_text<A, A> = true;

/// Specialised for a stage whose kernels are one constant for all statements, and follow its own text.
template <const stage_text* Text, class Lazy>
struct shared_text {
    static constexpr void write(text_writer& /*out*/) {}
};

/// The stage whose last kernel can evaluate `frame` as it stores, or -1.
constexpr int fusable_stage(node_list nodes, int frame) {
    const auto fuses = [&](int k) {
        return nodes[k].kind == node_kind::stage ? nodes[k].stage->fuses : fusion::never;
    };
    if (frame == main_frame ? has_final_frame(nodes) : fuses(frame) != fusion::chained) return -1;
    int last = -1;
    for (int k = length_of(nodes) - 1; k >= 0; --k) {
        if (nodes[k].frame != frame || nodes[k].kind != node_kind::stage) continue;
        if (fuses(k) == fusion::chained) return k;
        if (last < 0 && frame == main_frame && fuses(k) != fusion::never) last = k;
    }
    return last;
}

/// Writes a pattern for node `k`. For a node of floats, written for packs, the placeholders are:
///
///   $k  its number     $scalar  float     $type  floatn, or for one element float     $n  n, or nothing
///   $T  vx_$type       $pack    floatn    $work  the type that it works on
constexpr void fill_node(text_writer& out, text_view pattern, node_list nodes, int k,
                         lanes width = lanes::one, std::initializer_list<placeholder> more = {}) {
    const placeholder own[] = {{"k", k},
                               {"n", width == lanes::pack ? "n" : ""},
                               {"scalar", name_of(nodes[k].result)},
                               {"type", "$scalar$n"},
                               {"pack", "${scalar}n"},
                               {"T", "vx_$type"},
                               {"work", name_of(nodes[k].works_on)}};
    out.expand(pattern, own, {more.begin(), more.size()});
}

/// A writer that only fills a pattern.
template <const std::string_view& Pattern>
constexpr void write_pattern(text_writer& out, node_list nodes, int k) {
    fill_node(out, Pattern, nodes, k);
}

/// Ends a stage's function for packs, for one that it has to put together from single elements.
inline constexpr std::string_view lane_by_lane_end = R"(#define GATHERED_$k(lane) gathered[0x##lane]
    $T gathered[VX_WIDTH];
    vx_rolled for (uint lane = 0; lane < VX_WIDTH; ++lane) gathered[lane] = stage$k(VX_ARGUMENTS, i + lane);
    return vx_lanes_$pack(GATHERED_$k);
}
)";

inline std::uint64_t common_size(std::uint64_t a, std::uint64_t b) {
    if (a != b && a != unsized && b != unsized)
        throw size_error(
            concat("vexlite: sizes ", a, " and ", b, " meet in one statement; they must be equal"));
    return a == unsized ? b : a;
}

/// How an inline stage reads its operands when it is asked for a pack: in packs that are as aligned as that
/// one; anywhere; or anywhere, so that a GPU does better to ask for single elements.
enum class pack_reading : std::uint8_t { aligned, scattered, singly };

struct bound_statement;
struct node_plan;
class kernel_inputs;
class launcher;

/// In all of these `k` is the stage's node.
struct stage {
    virtual ~stage() = default;

    /// Checks the sizes of the operands, sets those that are `unsized`, and returns that of the result.
    virtual std::uint64_t size(std::span<std::uint64_t> operands) const {
        const std::uint64_t common = std::accumulate(operands.begin(), operands.end(), unsized, common_size);
        std::fill(operands.begin(), operands.end(), common);
        return common;
    }

    /// What a profile and the names of kernels call it. Empty for one that only passes its operand on.
    virtual std::string_view name() const { return "stage"; }

    /// The bytes that it reads beside its operands, for a profile.
    virtual std::uint64_t table_bytes() const { return 0; }

    /// For a view that depends on the size of its operand.
    virtual map_handle map_over(std::uint64_t /*operand*/) const { return {}; }
    /// What it gives an operand that has no shape of its own.
    virtual const extents* operand_shape() const { return nullptr; }

    /// Whether it gives the same result for the same operands. `other` is of the same class.
    virtual bool equals(const stage& other) const { return this == &other; }

    /// Adds to `key` all that it depends on, and says so, if a launch with it may simply be repeated.
    virtual bool identify(digest& /*key*/) const { return false; }

    /// Whether its users call its functions, rather than load its result.
    virtual bool is_inline() const { return false; }
    virtual pack_reading reads_packs(const node_plan& /*plan*/, int /*width*/) const {
        return pack_reading::scattered;
    }

    /// Whether an inline stage reads the rows around a position, and so gains from tiles.
    virtual bool reads_nearby_rows() const { return false; }

    /// Comes before any kernel is built, for outer stages first.
    virtual void plan(bound_statement& /*statement*/, int /*k*/) const {}

    /// Adds the macros and parameters that its text uses.
    virtual void describe(kernel_inputs& /*inputs*/, const bound_statement& /*statement*/, int /*k*/) const {}

    /// Launches its kernels, after those of inner stages, and only for a result that has elements. It starts
    /// again if the driver refuses a group's size. An inline stage is asked only if it may store the targets.
    virtual void run(launcher& /*kernels*/) const {}
    /// Launches the statement's own kernel, if `plan` has made this stage its leader.
    virtual void lead(launcher& /*kernels*/) const {}
};

/// A stage that its options describe wholly.
template <std::equality_comparable Options>
struct stage_with : stage {
    explicit stage_with(Options given) : options(std::move(given)) {}
    bool equals(const stage& other) const final {
        return options == static_cast<const stage_with&>(other).options;
    }

    const Options options;
};

/// The last child of a stage's node in an expression.
struct stage_setting {
    std::shared_ptr<const stage> request;
    /// For a stage that owns device memory: its context, which the stage keeps alive.
    context_state* context = nullptr;
    /// The shape of the result, or a view of that. Without one the result is flat.
    map_handle map = {};

    void bind(binding& to) const {
        to.request = request.get();
        to.context = context;
        to.map = map.get();
    }
};

}  // namespace vexlite::detail
