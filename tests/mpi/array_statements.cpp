#include "arrays.hpp"

BOOST_AUTO_TEST_SUITE(array_statements)

using namespace mpi_test;
using vx::range;

BOOST_AUTO_TEST_CASE(element_wise_statements_send_nothing) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        twins<float> a(world, {3, 4, 5});
        const vx::array<float> column(world, {3, 1, 1}, {1, 2, 3});
        const vx::vector<float> row(world, {1, 2, 3, 4, 5});
        const auto change = [&](auto& u) {
            u = u * column + row + vx::cast<float>(vx::coordinate(0) * vx::coordinate(2)) +
                vx::random::uniform<float>(3);
            u(range(), 0) = vx::flip(u, 2)(range(), -1);
            u(-1) = 7;
        };
        BOOST_TEST(traffic_of(world, [&] { BOOST_TEST(same_effect(a, change)); }).collectives == 0U);
        BOOST_TEST(
            (a.spread.to_host() == a.plain.to_host() && a.spread.at({1, 2, 3}) == a.plain.at({1, 2, 3})));
        BOOST_TEST(same_effect(a, [](auto& u) { u.set({1, 1, 1}, 5); }));
    });
}

BOOST_AUTO_TEST_CASE(random_views_are_read_and_assigned) {
    on_worlds(some_worlds, [](const vx::mpi::context& world) {
        dice roll;
        for (int trial = 0; trial < 40; ++trial) {
            const int side = roll(1, 7), count = roll(1, side);
            const auto some = [&] {
                const int step = count > 1 && roll(0, 1) == 0 ? (side - 1) / (count - 1) : 1,
                          first = roll(0, side - 1 - (count - 1) * step);
                const int last = first + (count - 1) * step;
                return roll(0, 2) > 0 ? range(first, last + 1, step) : range(last, first - side - 1, -step);
            };
            const range parts[] = {some(), some(), some(), some(), some(), some()};
            const vx::integer_list<std::ptrdiff_t> orders[] = {{0, 1, 2}, {1, 0, 2}, {2, 0, 1}, {0, 2, 1}};
            const auto &to = orders[roll(0, 3)], &from = orders[roll(0, 3)];
            const int i = roll(0, side - 1), j = roll(0, side - 1);
            twins<short> a(world, {side, side, side}, trial);
            BOOST_TEST_CONTEXT("trial " << trial) {
                BOOST_TEST(same_effect(a, [&](auto& u) {
                    vx::transpose(u, to)(parts[0], parts[1], parts[2]) =
                        vx::transpose(u, from)(parts[3], parts[4], parts[5]) - u(parts[0], j, parts[2]);
                }));
                BOOST_TEST(same_effect(a, [&](auto& u) { u(i) = u(range(), j); }));
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(views_of_expressions_and_reshapes) {
    on_worlds(some_worlds, [](const vx::mpi::context& world) {
        twins<float> a(world, {7, 6});
        BOOST_TEST(same_value(a, [](const auto& u) { return (u + 1)(range(5, 0, -2), range(1, {})); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return vx::transpose(u + 1); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return vx::reshape(vx::transpose(u), {3, 14}); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return vx::flatten(u(range(1, {}), range(2, {}))); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return vx::diagonal(u); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return u(3, 2); }));
        BOOST_TEST(same_value(a, [](const auto& u) { return u(range(0, 0)); }));
        BOOST_TEST(same_effect(a, [](auto& u) { swap(u(1), u(-2)); }));
        twins<float> empty(world, {0, 3});
        BOOST_TEST(same_effect(empty, [&](auto& u) { u = a.plain(0, 0); }));
        BOOST_TEST(same_effect(a, [](auto& u) { vx::tie(u(0), u(-1)) = std::tuple(u(-1), u(0) + u(3)); }));
    });
}

BOOST_AUTO_TEST_CASE(random_shifts_pads_and_stencils) {
    on_worlds(some_worlds, [](const vx::mpi::context& world) {
        dice roll;
        for (int trial = 0; trial < 25; ++trial) {
            vx::extents shape = {roll(1, 11), 3, 2, 2};
            shape.resize(trial % 4 + 1);
            twins<float> a(world, shape, trial);
            const vx::boundary edge = roll.edge();
            const int by = roll(-12, 12) / roll(1, 6), axis = trial % 5 == 0 ? -1 : 0;
            const std::vector<vx::padding> widths = {{roll(0, 4), roll(0, 4)}};
            vx::window_options options = {
                .window = {roll(1, 5), 2, 1}, .center = {0, 1, 0}, .boundary = edge};
            options.center[0] = roll(0, static_cast<int>(options.window[0]) - 1);
            options.window.resize(std::min<std::size_t>(shape.size(), trial % 7 == 0 ? 1 : 3));
            options.center.resize(options.window.size());
            const auto taps =
                support::random_values<float>(options.window[0] * (options.window.size() > 1 ? 2 : 1), trial);
            BOOST_TEST_CONTEXT("trial " << trial << " on " << shape << ", edge " << static_cast<int>(edge)) {
                BOOST_TEST(same_value(a, [&](const auto& u) { return vx::pad(u, widths, edge); }));
                BOOST_TEST(same_value(
                    a,
                    [&](const auto& u) {
                        return vx::stencil(u + vx::cast<float>(vx::coordinate(0)), taps, options);
                    },
                    1e-5));
                BOOST_TEST(same_value(
                    a, [&](const auto& u) { return vx::stencil(u, taps, options); }, 1e-5));
                BOOST_TEST(same_effect(a, [&](auto& u) { u -= vx::shift(u, by, axis, edge); }));
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(only_halos_move_and_once) {
    on_worlds({four_ranks}, [](const vx::mpi::context& world) {
        vx::mpi::array<float> u = vx::mpi::full(world, {16, 10}, 1.0F), next = u;
        const std::uint64_t neighbours = world.rank() % 3 == 0 ? 1 : 2, row = 10 * sizeof(float);
        const auto sends = [&](const std::function<void()>& statement, std::uint64_t messages,
                               std::uint64_t bytes) {
            const vx::mpi::traffic sent = traffic_of(world, statement);
            if (sent.collectives == 1 && sent.messages == messages && sent.bytes == bytes)
                return support::verdict(true);
            return support::failure(sent.collectives, " rounds, ", sent.messages, " messages, ", sent.bytes,
                                    " bytes");
        };
        const range mid(1, -1), low(0, -2), high(2, {});
        BOOST_TEST(sends(
            [&] {
                next(mid, mid) =
                    u(low, mid) + u(high, mid) + u(low, low) + u(high, high) + u(low, high) + u(high, low);
            },
            neighbours, neighbours * row));
        BOOST_TEST(sends(
            [&] {
                u = vx::roll(u, 1, 0) + vx::roll(u, -1, 0) + vx::roll(u, {1, 1}, {0, 1});
            },
            2, 2 * row));
        BOOST_TEST(sends(
            [&] {
                next = vx::shift(u, 1, 0) + vx::stencil(u, {1, 2, 1}, {.window = {3, 1}});
            },
            neighbours, neighbours * row));
        BOOST_TEST(traffic_of(world, [&] {
                       vx::tie(u(0), u(-1)) = std::tuple(u(1), u(-2) + u(-3));
                   }).collectives == 0U);

        vx::mpi::array<float> square = vx::mpi::zeros<float>(world, {16, 16});
        BOOST_TEST(sends([&] { square = vx::transpose(square); }, 3, sizeof(float) * 3 * 4 * 4));
        BOOST_TEST(traffic_of(world, [&] { u(range(), 3).to_host(); }).bytes == sizeof(float) * 3 * 4);
    });
}

BOOST_AUTO_TEST_CASE(mistakes_are_thrown_on_all_ranks) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        using support::throws;
        vx::mpi::array<float> u = vx::mpi::full(world, {6, 4}, 2.0F), other = u(range(1, {}));
        BOOST_TEST(throws<vx::size_error>([&] { u = other; }, {"{5, 4}", "{6, 4}"}));
        const vx::mpi::array<float> none;
        BOOST_TEST(none.to_host().empty());
        BOOST_TEST(throws<vx::size_error>([&] { u = none; }, {"{0}"}));
        vx::scalar<float> total(world.local());
        BOOST_TEST(throws<vx::size_error>([&] { vx::tie(u, total) = std::tuple(u + 1, max_of(u(0))); },
                                          {"must be equal"}));
        BOOST_TEST(throws<vx::argument_error>([&] { vx::tie(u(0), u(range(0, 4), 0)) = 1; }, {"overlap"}));
        const auto both = [](const auto& name) { return std::tuple(name, -name); };
        BOOST_TEST(throws<vx::unsupported_error>([&] { vx::tie(u(0), u(-1)) = vx::let(u(1) * 2, both); },
                                                 {"vx::let"}));
        BOOST_TEST(throws<vx::unsupported_error>([&] { vx::reshape(u, {4, 6}) = 1; }, {"reshape the value"}));
        BOOST_TEST(throws<vx::size_error>(
            [&] {
                vx::mpi::zeros<float>(world, {6, 4 + world.rank()});
            },
            {"rank 1"}));
        BOOST_TEST(throws<vx::argument_error>(
            [&] { other = u(range(world.rank() == 1 ? 1 : 0, {}))(range(0, 5)); }, {"different calls"}));
        BOOST_TEST(throws<vx::execution_error>([&] { vx::sum(other); }, {"lost"}));
        other = 1;
        BOOST_TEST(vx::sum(other) + vx::sum(u) == 68);
    });
}

BOOST_AUTO_TEST_SUITE_END()
