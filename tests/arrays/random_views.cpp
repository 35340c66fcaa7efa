// Random chains of views. The model of a view is the table of the positions that it names.

#include <algorithm>
#include <optional>
#include <set>

#include "model.hpp"

/// A value on the device, and its model. Its views have its own type.
template <class View>
struct both {
    std::optional<View> device;
    table host;

    template <class Change>
    void apply(const View& changed, const vx::extents& shape, const Change& source_of) {
        device.emplace(changed);
        host = tabulate(shape, [&](place at) { return source_of(at), host(at); });
    }

    void reshape(const vx::extents& shape) {
        device.emplace(vx::reshape(*device, shape));
        host.shape = shape;
    }

    void transpose(const std::vector<std::size_t>& order) {
        vx::extents shape;
        for (const std::size_t a : order) shape.push_back(host.shape[a]);
        apply(vx::transpose(*device, order), shape, [&](place& at) {
            const place own = at;
            for (std::size_t a = 0; a < order.size(); ++a) at[order[a]] = own[a];
        });
    }

    void swap_axes(std::size_t a, std::size_t b) {
        std::vector<std::size_t> order(host.shape.size());
        std::iota(order.begin(), order.end(), 0);
        std::swap(order[a], order[b]);
        transpose(order);
    }

    /// Python's rule for a slice, applied to one axis.
    void cut(std::size_t axis, std::optional<std::int64_t> start, std::optional<std::int64_t> stop,
             std::int64_t step) {
        swap_axes(0, axis);
        const auto n = static_cast<std::int64_t>(host.shape[0]);
        const auto from_end = [&](std::int64_t i) { return i < 0 ? i + n : i; };
        place taken;
        for (std::int64_t k = 0; k < n; ++k) {
            const std::int64_t i = step > 0 ? k : n - 1 - k;
            if ((!start || (i - from_end(*start)) * step >= 0) && (!stop || (from_end(*stop) - i) * step > 0))
                taken.push_back(i);
        }
        vx::extents shape = host.shape;
        shape[0] = (taken.size() + std::abs(step) - 1) / std::abs(step);
        const auto end = [](std::optional<std::int64_t> given) {
            return given ? vx::range::end(*given) : vx::range::end();
        };
        apply((*device)(vx::range(end(start), end(stop), step)), shape,
              [&](place& at) { at[0] = taken[at[0] * std::abs(step)]; });
        swap_axes(0, axis);
    }
};

struct with_views : with_dice {
    static constexpr std::size_t room = 60000;

    template <class View>
    void change_once(both<View>& view) {
        vx::extents shape = view.host.shape;
        const auto rank = static_cast<std::int64_t>(shape.size());
        const std::int64_t axis = between(0, std::max<std::int64_t>(rank - 1, 0)),
                           n = rank == 0 ? 0 : shape[axis];
        const auto end = [&] { return one_in(2) ? std::nullopt : std::optional(between(-n - 2, n + 2)); };
        const std::int64_t choice = rank == 0 ? 0 : between(rank < 5 ? 0 : 3, 9);
        if (choice == 0) {
            shape.insert(shape.begin(), 1);
            view.apply((*view.device)(vx::newaxis), shape, [](place&) {});
        } else if (choice == 1) {
            for (std::size_t& length : shape) length = length == 1 ? between(1, 3) : length;
            shape.insert(shape.begin(), between(1, 2));
            view.apply(vx::broadcast_to(*view.device, shape), shape, [](place&) {});
        } else if (choice == 2 && shape.back() > 0) {
            const std::size_t length = between(1, std::min<std::size_t>(shape.back(), 9)),
                              hop = between(1, 4);
            shape.back() = (shape.back() - length) / hop + 1;
            shape.push_back(length);
            view.apply(vx::windows(*view.device, length, hop), shape, [&](place& at) {
                at[rank - 1] = at[rank - 1] * hop + at.back();
                at.pop_back();
            });
        } else if (choice == 3 && shape[0] > 0) {
            const std::int64_t first = shape[0], index = between(-first, first - 1);
            shape.erase(shape.begin());
            view.apply((*view.device)(index), shape,
                       [&](place& at) { at.insert(at.begin(), (index + first) % first); });
        } else if (choice == 4 && rank > 1) {
            shape.push_back(std::min(shape[0], shape[1]));
            shape.erase(shape.begin(), shape.begin() + 2);
            view.apply(vx::diagonal(*view.device), shape, [&](place& at) {
                at.insert(at.begin(), 2, place(at).back());
                at.pop_back();
            });
        } else if (choice == 5) {
            view.apply(vx::flip(*view.device, axis - rank), shape,
                       [&](place& at) { at[axis] = n - 1 - at[axis]; });
        } else if (choice == 6) {
            std::shuffle(shape.begin(), shape.end(), engine);
            view.reshape(one_in(3) ? vx::extents{model::size_of(shape)} : shape);
        } else if (choice == 7) {
            view.swap_axes(axis, between(0, rank - 1));
        } else {
            const auto start = end(), stop = end();
            view.cut(axis, start, stop, one_in(2) ? 1 : one_in(2) ? between(-3, -1) : between(2, 3));
        }
    }

    /// A view of this shape anywhere in `memory`: the transpose of some ranges of a larger array.
    both<vx::array_view<int>> carve(vx::array<int>& memory, const vx::extents& shape) {
        std::vector<std::size_t> order(shape.size());
        std::iota(order.begin(), order.end(), 0);
        if (one_in(2)) std::shuffle(order.begin(), order.end(), engine);
        vx::extents outer = shape;
        place steps(shape.size(), 1), margins(shape.size());
        for (std::size_t a = 0; a < shape.size(); ++a) {
            const bool has_room = model::size_of(outer) * 3 < room / 4 && model::size_of(shape) > 0;
            if (has_room && one_in(4)) steps[a] = one_in(2) ? -1 : 2;
            if (has_room && one_in(3)) margins[a] = one_in(2) ? 1 : 8;
            outer[a] = shape[a] * std::abs(steps[a]) + margins[a];
        }
        vx::extents stored = outer;
        for (std::size_t a = 0; a < shape.size(); ++a) stored[order[a]] = outer[a];
        const std::size_t size = model::size_of(stored),
                          first = one_in(2) ? 0 : between(0, std::min(room - size, 2 * size));
        both<vx::array_view<int>> view = {memory(vx::range(first, first + size)),
                                          tabulate({size}, [&](const place& at) { return first + at[0]; })};
        view.reshape(stored);
        view.transpose(order);
        for (std::size_t a = 0; a < shape.size(); ++a)
            view.cut(a, steps[a] > 0 ? margins[a] : static_cast<std::int64_t>(shape[a]) - 1, {}, steps[a]);
        return view;
    }

    vx::extents broadcasting_to(vx::extents shape) {
        shape.erase(shape.begin(), shape.begin() + (one_in(3) ? between(0, shape.size()) : 0));
        for (std::size_t& length : shape) length = one_in(4) ? 1 : length;
        return shape;
    }

    vx::extents small_shape() {
        for (;;) {
            if (vx::extents shape = random_shape(between(0, 4)); model::size_of(shape) < room / 12)
                return shape;
        }
    }
};

BOOST_FIXTURE_TEST_SUITE(random_views, with_views)

BOOST_AUTO_TEST_CASE(chains_are_read_and_written, *boost::unit_test::label("portable")) {
    for (int round = 0; round < rounds(14); ++round) {
        const vx::extents shape = small_shape();
        table counting = {shape, std::vector<long double>(model::size_of(shape))};
        std::iota(counting.values.begin(), counting.values.end(), 0);
        vx::array<int> whole = counting.on<int>(ctx);
        both<vx::array_view<int>> view = {whole(), counting};
        for (std::int64_t changes = between(1, 4); changes > 0; --changes) change_once(view);
        BOOST_TEST_CONTEXT("round " << round << ", " << shape << " to " << view.host.shape) {
            BOOST_TEST(equals(*view.device, view.host));
            const std::set<long double> named(view.host.values.begin(), view.host.values.end());
            try {
                *view.device = -1 - *view.device;
                BOOST_TEST(named.size() == view.host.values.size());
                for (const long double position : named)
                    counting.values[static_cast<std::size_t>(position)] = -1 - position;
            } catch (const vx::argument_error&) {
                BOOST_TEST(named.size() < view.host.values.size());
            }
            BOOST_TEST(equals(whole, counting));
        }
    }
}

BOOST_AUTO_TEST_CASE(chains_on_expressions_are_read_and_summed, *boost::unit_test::label("each_shape")) {
    for (int round = 0; round < rounds(8); ++round) {
        const vx::extents shape = small_shape();
        const table a = random_table(shape), b = random_table(broadcasting_to(shape));
        const auto sum = (a.on<int>(ctx) + b.on<int>(ctx))();
        both<std::remove_const_t<decltype(sum)>> view = {
            sum, tabulate(shape, [&](const place& at) { return a(at) + b(at); })};
        for (std::int64_t changes = between(1, 3); changes > 0; --changes) change_once(view);
        BOOST_TEST_CONTEXT("round " << round << ", " << shape << " to " << view.host.shape) {
            BOOST_TEST(equals(*view.device, view.host));
            BOOST_TEST(vx::sum(*view.device) == model::total(view.host.values));
        }
    }
}

BOOST_AUTO_TEST_CASE(overlapping_statements_read_the_old_values, *boost::unit_test::label("portable")) {
    for (int round = 0; round < rounds(14); ++round) {
        const table old = random_table({room});
        vx::array<int> memory = old.on<int>(ctx);
        const vx::extents shape = small_shape();
        auto first = carve(memory, shape), second = carve(memory, shape);
        auto a = carve(memory, broadcasting_to(shape)), b = carve(memory, broadcasting_to(shape));
        std::set<long double> written(first.host.values.begin(), first.host.values.end());
        written.insert(second.host.values.begin(), second.host.values.end());
        const auto assign_both = [&] {
            vx::tie(*first.device, *second.device) =
                std::tuple(*a.device + 2 * *b.device, *first.device - *b.device);
        };
        const bool are_apart = written.size() == 2 * model::size_of(shape);
        BOOST_TEST_CONTEXT("round " << round << ", " << shape) {
            if (are_apart) {
                assign_both();
            } else {
                BOOST_TEST(throws<vx::argument_error>(assign_both, {"overlap"}));
                *first.device = *a.device + 2 * *b.device;
            }
            table expected = old;
            tabulate(shape, [&](const place& at) {
                const auto position = [&](const auto& view) {
                    return static_cast<std::size_t>(view.host(at));
                };
                if (are_apart)
                    expected.values[position(second)] = old.values[position(first)] - old.values[position(b)];
                return expected.values[position(first)] =
                           old.values[position(a)] + 2 * old.values[position(b)];
            });
            BOOST_TEST(equals(memory, expected));
        }
    }
}

BOOST_AUTO_TEST_CASE(transposes_of_every_size_and_alignment, *boost::unit_test::label("portable")) {
    for (const vx::extents& shape : {vx::extents{2, 72, 136}, {1, 67, 75}}) {
        const table a = random_table(shape), b = random_table({shape[2], shape[0], shape[1]});
        const table sum = tabulate(shape, [&](const place& at) { return a(at) + b({at[2], at[0], at[1]}); });
        BOOST_TEST(equals(a.on<float>(ctx) + vx::transpose(b.on<float>(ctx), {1, 2, 0}), sum));
    }
}

BOOST_AUTO_TEST_CASE(transposes_of_other_types_and_of_expressions, *boost::unit_test::label("each_shape")) {
    const table a = random_table({80, 48});
    const table turned = tabulate({48, 80}, [&](const place& at) { return a({at[1], at[0]}); });
    BOOST_TEST(equals(vx::transpose(a.on<std::int8_t>(ctx)), turned));
    BOOST_TEST(equals(vx::transpose(a.on<cfloat>(ctx)), turned));
    BOOST_TEST(equals(vx::transpose(a.on<std::int64_t>(ctx) * 3) / 3, turned));
}

BOOST_AUTO_TEST_SUITE_END()
