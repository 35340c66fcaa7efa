#include <vexlite/axes/schedule.hpp>

#include "core/common.hpp"

BOOST_AUTO_TEST_CASE(schedules_cover_their_shape_within_the_budget) {
    namespace detail = vx::detail;
    std::mt19937_64 engine(11);
    const auto up_to_bits = [&](int bits) {
        return 1 + engine() % (std::uint64_t{1} << engine() % (bits + 1));
    };
    for (int round = 0; round < 20'000; ++round) {
        const vx::axis_options along = {.shape = {up_to_bits(12), up_to_bits(16), up_to_bits(12)},
                                        .axes = {static_cast<int>(engine() % 3)}};
        const detail::axis_layout layout = detail::lay_out({along, "the test"});
        const bool is_gpu = engine() % 2 == 0;
        const bool is_capped = engine() % 4 == 0;
        const detail::axis_budget budget = {.is_gpu_shaped = is_gpu,
                                            .width = 1 << engine() % 4,
                                            .unroll = 4,
                                            .group_size = is_gpu ? up_to_bits(8) : 1,
                                            .wanted_groups = up_to_bits(11),
                                            .max_iterations = is_capped ? 8U : 8192U,
                                            .counts_iterations = is_capped,
                                            .state_bytes = 8};
        const detail::axis_schedule plan = detail::schedule_axes(layout, budget);
        const std::uint64_t lanes = layout.along_rows ? budget.width : 1;
        BOOST_REQUIRE(plan.team * plan.teams <= budget.group_size);
        BOOST_REQUIRE(plan.blocks * plan.teams * plan.turns >= plan.tasks);
        BOOST_REQUIRE(plan.chunks * plan.chunk >= layout.length);
        BOOST_REQUIRE((plan.chunks - 1) * plan.chunk < layout.length);
        BOOST_REQUIRE(plan.chunk <= budget.max_iterations * plan.team * lanes);
        // Otherwise the passes that combine the chunks would never end.
        BOOST_REQUIRE(plan.chunks == 1 || plan.chunks < layout.length);
    }
}
