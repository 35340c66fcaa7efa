#pragma once

// Shaping, building and launching the passes of a sort.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vexlite/algorithm/scan_team_text.hpp>
#include <vexlite/algorithm/sort_text.hpp>
#include <vexlite/algorithm/sort_tile_text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/execute.hpp>

namespace vexlite::detail {

inline constexpr statement_identity sort_identity = {};

struct sort_shape {
    std::size_t group_size = 1;
    std::size_t team = 1;
    int digit_bits = 8;
    /// The keys that an item holds at once.
    std::size_t unroll = 1;
    std::uint64_t groups_per_unit = 1;
    /// The fewest keys that are worth a group.
    std::uint64_t min_chunk = 1;
    /// The loop trips of an item for one tile, at most.
    std::uint64_t tile_trips = 1;

    std::uint64_t tile() const { return group_size * unroll; }
    std::uint64_t digits() const { return std::uint64_t{1} << digit_bits; }
};

/// `value_bytes` is 0 without values. Measured on an H100 and with PoCL.
inline sort_shape choose_sort_shape(const context_state& home, std::size_t group_limit, std::size_t key_bytes,
                                    std::size_t value_bytes) {
    constexpr sort_shape alone = {
        .digit_bits = 8, .groups_per_unit = 4, .min_chunk = 1 << 15, .tile_trips = 2};
    if (!home.tuned.is_gpu_shaped) return alone;
    const device_facts& device = home.device.facts();
    const std::size_t bytes = std::max<std::size_t>({key_bytes, value_bytes, 4});
    if (has_warps(device) && group_limit >= 256) {
        return {.group_size = 256,
                .team = warp_size,
                .digit_bits = 8,
                .unroll = (value_bytes > 0 ? 96 : 128) / bytes,
                .groups_per_unit = 4};
    }
    // An item's share of the tile is odd, which spreads the items over the banks.
    const std::size_t unroll = 32 / bytes + 1;
    constexpr std::size_t local_bytes_per_item = 128;
    const std::size_t group = std::bit_floor(
        std::min<std::uint64_t>({128, group_limit, device.local_memory / local_bytes_per_item}));
    const sort_shape tiled = {
        .group_size = group, .digit_bits = 4, .unroll = unroll, .groups_per_unit = 16, .tile_trips = 256};
    return group >= tiled.digits() ? tiled : alone;
}

class sort_runner {
public:
    /// `values` may be null. The context's mutex is held.
    sort_runner(context_state& home, const argument& keys, const argument* values)
        : home_(home), key_type_(keys.memory->element), size_(keys.size), keys_(with_copy(keys)) {
        if (values != nullptr) values_ = with_copy(*values);
    }

    /// The vectors always hold their elements in some order, so a sort can start again after any pass.
    void run() {
        for (;;) {
            const std::size_t limit = group_limit_of(home_, home_.statements[sort_identity]);
            shape_ = choose_sort_shape(home_, limit, keys_.bytes, values_.bytes);
            try {
                if (shape_.team > 1 ? try_sweeps() : try_passes()) return;
            } catch (const outdated_plan&) {
                home_.forget_kernels();
                continue;
            } catch (const build_error&) {
                // The PTX is only a shortcut; smaller groups do without it.
                if (shape_.team == 1) throw;
            }
            note_refused_group(home_, home_.statements[sort_identity], shape_.group_size);
        }
    }

private:
    /// The user's elements, and the scratch that every other pass moves them to.
    struct column {
        const argument* own = nullptr;
        const numbered_buffer* copy = nullptr;
        std::size_t bytes = 0;
    };

    column with_copy(const argument& elements) {
        const std::size_t bytes = bytes_of(elements.memory->element);
        long_indices_ |= elements.memory->size >= short_index_limit;
        is_strided_ |= elements.step != 1;
        return {&elements, &home_.memory.borrow(size_, bytes), bytes};
    }

    static std::string_view bits_name(std::size_t bytes) {
        return bytes == 16 ? "ulong2" : name_of(integer_of(bytes, false));
    }

    std::string settings() const {
        std::string text =
            concat("#define VX_GROUP_SIZE ", shape_.group_size, "\n#define VX_TEAM ", shape_.team,
                   "\n#define VX_UNROLL ", shape_.unroll, "\n#define VX_DIGIT_BITS ", shape_.digit_bits,
                   "\n#define VX_STRIDED ", is_strided_, "\n#define KEY ", bits_name(keys_.bytes),
                   "\n#define WORD ", keys_.bytes == 8 ? "ulong" : "uint", "\n#define WIDEST ",
                   bits_name(std::max(keys_.bytes, values_.bytes)), "\n");
        if (values_.own != nullptr) text += concat("#define VALUE ", bits_name(values_.bytes), "\n");
        if (key_type_ == type::f32) text += "#define VX_INFINITY 0x7f800000U\n";
        if (key_type_ == type::f64) text += "#define VX_INFINITY 0x7ff0000000000000UL\n";
        return text;
    }

    /// The kernels `names` of the program that ends in `texts`.
    std::array<built_kernel*, 3> build(const std::array<const char*, 3>& names,
                                       const std::array<std::string_view, 3>& texts) {
        auto& variants = home_.statements[sort_identity].variants;
        const std::string macros = settings();
        const auto key = [&](const char* name) { return concat(name, long_indices_, macros); };
        if (!variants.contains(key(names.back()))) {
            const std::string text =
                concat(sort_sum_text, scan_team_text, sort_common_text, texts[0], texts[1], texts[2]);
            const built_program program = home_.compiler.build({text, {1, long_indices_}, macros});
            for (const char* name : names)
                variants.emplace(key(name),
                                 statement_build{{program, name, home_.device.handle().id()}, nullptr});
        }
        const auto named = [&](const char* name) { return &variants.at(key(name)).evaluate; };
        return {named(names[0]), named(names[1]), named(names[2])};
    }

    /// Whole tiles, few enough for 32-bit counters and for a driver that limits loops.
    std::uint64_t chunk_size() const {
        const std::uint64_t wanted_groups = shape_.groups_per_unit * home_.device.facts().compute_units;
        const std::uint64_t wanted =
            std::clamp(divide_up(size_, wanted_groups), shape_.min_chunk, short_index_limit / 2);
        return shape_.tile() *
               std::min<std::uint64_t>(divide_up(wanted, shape_.tile()),
                                       home_.compiler.habits().loop_budget / shape_.tile_trips);
    }

    void add_column(built_kernel& kernel, const column& elements, bool is_copy) const {
        kernel.add(is_copy ? *elements.copy : elements.own->memory->buffer);
        kernel.add_index(is_copy ? 0 : elements.own->start, long_indices_);
        kernel.add_index(is_copy ? 1 : elements.own->step, long_indices_);
    }

    /// The last pass must end in the vectors, so a single byte gets a second one.
    std::uint64_t passes() const { return std::max<std::uint64_t>(8 * keys_.bytes / shape_.digit_bits, 2); }

    void borrow_table(std::uint64_t entries) {
        table_ = &home_.memory.borrow(entries, long_indices_ ? 8 : 4);
    }

    bool try_on_table(built_kernel& kernel, std::uint64_t count, std::uint64_t groups) {
        kernel.rewind();
        kernel.add_index(count, long_indices_);
        kernel.add(*table_);
        return home_.commands.try_launch_groups(kernel, groups, shape_.group_size);
    }

    enum class effect : std::uint8_t { reads, moves };

    bool try_on_keys(built_kernel& kernel, effect does, std::uint64_t pass, std::uint64_t chunk) {
        const std::uint64_t groups = divide_up(size_, chunk);
        const bool is_signed = is_signed_integer(key_type_) || is_floating(key_type_);
        const bool is_in_copy = pass % 2 == 1;
        kernel.rewind();
        for (const std::uint64_t index : {size_, chunk, groups}) kernel.add_index(index, long_indices_);
        kernel.add_uint(pass * shape_.digit_bits);
        kernel.add_index(is_signed ? std::uint64_t{1} << (8 * keys_.bytes - 1) : 0, keys_.bytes == 8);
        kernel.add(*table_);
        add_column(kernel, keys_, is_in_copy);
        if (does == effect::moves) add_column(kernel, keys_, !is_in_copy);
        if (does == effect::moves && values_.own != nullptr) {
            add_column(kernel, values_, is_in_copy);
            add_column(kernel, values_, !is_in_copy);
        }
        return home_.commands.try_launch_groups(kernel, groups, shape_.group_size);
    }

    bool try_passes() {
        const bool is_alone = shape_.group_size == 1;
        const auto [count, accumulate, scatter] = build(
            {"count", "accumulate", "scatter"},
            {sort_table_text, is_alone ? "" : sort_tile_text, is_alone ? sort_alone_text : sort_chunks_text});
        const std::uint64_t chunk = chunk_size();
        const std::uint64_t groups = divide_up(size_, chunk);
        borrow_table(shape_.digits() * (groups + 1));
        for (std::uint64_t pass = 0; pass < passes(); ++pass) {
            if (!try_on_keys(*count, effect::reads, pass, chunk) ||
                !try_on_table(*accumulate, groups, shape_.digits()) ||
                !try_on_keys(*scatter, effect::moves, pass, chunk)) {
                return false;
            }
        }
        return true;
    }

    bool try_sweeps() {
        // An entry spends two bits on its state, and the last tile also counts its filling.
        long_indices_ |= size_ + shape_.tile() >= short_index_limit / 2;
        const auto [clear, survey, sweep] =
            build({"clear", "survey", "sweep"}, {sort_tile_text, sort_sweep_text});
        const std::uint64_t entries = shape_.digits() * (passes() + 1 + divide_up(size_, shape_.tile()));
        borrow_table(entries);
        if (!try_on_table(*clear, entries, divide_up(entries, shape_.group_size)) ||
            !try_on_keys(*survey, effect::reads, 0, chunk_size())) {
            return false;
        }
        for (std::uint64_t pass = 0; pass < passes(); ++pass) {
            if (!try_on_keys(*sweep, effect::moves, pass, shape_.tile())) return false;
        }
        return true;
    }

    context_state& home_;
    type key_type_;
    std::uint64_t size_;
    bool long_indices_ = false;
    bool is_strided_ = false;
    column keys_;
    column values_;
    sort_shape shape_;
    const numbered_buffer* table_ = nullptr;
};

inline void sort_elements(const argument& keys, const argument* values) {
    if (values != nullptr && values->size != keys.size) {
        throw size_error(concat("vexlite: sort_by_key has ", keys.size, " keys and ", values->size,
                                " values; the sizes must be equal"));
    }
    if (keys.size == 0) return;
    const argument both[] = {keys, values == nullptr ? keys : *values};
    context_state& home = *find_home(both);
    if (values != nullptr && overlap(keys, *values)) {
        throw argument_error(
            "vexlite: the keys and values of sort_by_key overlap; give each its own elements");
    }
    const statement_scope scope(home);
    std::uint64_t suspects = 0;
    for (const argument& each : both) {
        for (const access use : {access::kernel_read, access::kernel_write}) each.memory->check_allows(use);
        suspects |= each.memory->checked_suspects();
    }
    if (keys.size == 1) return;
    sort_runner(home, keys, values).run();
    for (const argument& each : both) each.memory->mark_written(suspects);
}

}  // namespace vexlite::detail
