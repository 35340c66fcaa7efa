#include <cmath>
#include <optional>
#include <stdexcept>
#include <thread>

#include "harness.hpp"

using namespace mpi_test;

namespace {

VEXLITE_FUNCTION(float, misspelt, (float x), return x + no_such_name;);

/// A call of the user's own, in which a rank that had thrown would be missed.
void meet_in_own_barrier() { BOOST_TEST(same_on_all_ranks(1)); }

void check_context_works(const vx::mpi::context& world) {
    BOOST_TEST(vx::sum(vx::mpi::vector<float>(world, 10, 1)) == 10);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(errors)

BOOST_AUTO_TEST_CASE(a_missing_device_or_bad_weight_on_one_rank_is_an_error_on_all) {
    const bool is_odd_one = job_rank() == 2;
    const vx::device_filter wanted = is_odd_one ? vx::filter::name("abacus") : vx::filter::any;
    BOOST_TEST(support::throws<vx::no_device_error>([&] { vx::mpi::context(MPI_COMM_WORLD, wanted); },
                                                    {"on rank 2", "abacus"}));
    const auto with_weight = [](double weight) {
        return [=] { vx::mpi::context(MPI_COMM_WORLD, support::shared_context(), weight); };
    };
    BOOST_TEST(
        support::throws<vx::argument_error>(with_weight(is_odd_one ? NAN : 1), {"on rank 2", "weight"}));
    BOOST_TEST(support::throws<vx::argument_error>(with_weight(0), {"weight 0"}));
    BOOST_TEST(support::throws<vx::argument_error>([] { return vx::mpi::context(MPI_COMM_NULL); }, {"null"}));
}

BOOST_AUTO_TEST_CASE(only_the_main_thread_calls_mpi_when_it_is_funneled) {
    int level = 0;
    MPI_Query_thread(&level);
    BOOST_TEST_REQUIRE(level == MPI_THREAD_FUNNELED);
    std::optional<vx::mpi::context> world(std::in_place, MPI_COMM_WORLD, support::shared_context());
    support::verdict refusal = false;
    std::thread([&] {
        refusal = support::throws<vx::argument_error>([&] { world->finish(); }, {"MPI_THREAD_SERIALIZED"});
    }).join();
    BOOST_TEST(refusal);
    check_context_works(*world);
    const int tests = observed_tests();
    std::thread([&] { world.reset(); }).join();
    BOOST_TEST(observed_tests() == tests);
}

BOOST_AUTO_TEST_CASE(communicators_are_freed_together_and_do_not_pile_up) {
    constexpr int count = 20;
    const int at_start = observed_frees();
    for (int made = 0; made < count; ++made) {
        std::optional<vx::mpi::context> world(std::in_place, MPI_COMM_WORLD, support::shared_context());
        const int frees = observed_frees();
        world.reset();
        BOOST_TEST(observed_frees() == frees);
    }
    // Each context also frees the communicator of its machine.
    BOOST_TEST(observed_frees() - at_start >= count + count / 2);
    BOOST_TEST(same_on_all_ranks(observed_frees() - at_start));
}

BOOST_AUTO_TEST_CASE(a_failed_build_on_one_rank_is_thrown_by_the_next_collective_on_all) {
    on_worlds({one_busy_rank}, [](const vx::mpi::context& world) {
        vx::mpi::vector<float> x(world, 10, 1), y(world, 10, 2);
        x = misspelt(y);
        meet_in_own_barrier();
        try {
            vx::sum(y);
            BOOST_ERROR("nothing was thrown");
        } catch (const vx::build_error& thrown) {
            BOOST_TEST(std::string(thrown.what()).starts_with("vexlite: on rank 1: "));
            BOOST_TEST(thrown.log().find("no_such_name") != std::string::npos);
            BOOST_TEST(thrown.source().find("no_such_name") != std::string::npos);
        }
        BOOST_TEST(vx::sum(y) == 20);
        BOOST_TEST(support::throws<vx::execution_error>([&] { x.to_host(); }, {"on rank 1", "lost"}));
        x = y;
        BOOST_TEST(vx::sum(x) == 20);
    });
}

BOOST_AUTO_TEST_CASE(every_call_that_communicates_reports_an_earlier_failure) {
    on_worlds({one_rank, three_ranks}, [](const vx::mpi::context& world) {
        using complex = std::complex<float>;
        vx::mpi::vector<float> x(world, 12), damaged;
        vx::mpi::vector<complex> z(world, 12);
        vx::scalar<float> s(world, 5);
        const std::vector<std::function<void()>> calls = {
            [&] { world.finish(); },
            [&] { vx::mpi::vector<float>(world, 3); },
            [&] { vx::mpi::gather(x, 0); },
            [&] { vx::mpi::scatter(world, std::vector<float>(5), 0); },
            [&] { x.at(0); },
            [&] { s = vx::sum_of(x); },
        };
        for (const auto& call : calls) {
            damaged = vx::mpi::vector<float>(world, 12);
            if (world.rank() == world.size() - 1) damaged.local().resize(13);
            damaged -= x;
            BOOST_TEST(support::throws<vx::size_error>(call, {"local() has 13 elements"}));
        }
        BOOST_TEST(s.get() == 5);
        check_context_works(world);
    });
}

BOOST_AUTO_TEST_CASE(ranks_that_disagree_about_a_collective_all_throw) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        const bool is_odd_one = world.rank() == 1;
        BOOST_TEST(support::throws<vx::size_error>(
            [&] { vx::mpi::vector<float>(world, is_odd_one ? 11 : 10); }, {"10 on rank 0", "11 on rank 1"}));
        const vx::mpi::vector<float> x(world, 10), longer(world, 11);
        BOOST_TEST(
            support::throws<vx::size_error>([&] { vx::sum(is_odd_one ? longer : x); }, {"11 on rank 1"}));
        BOOST_TEST(support::throws<vx::size_error>([&] { vx::dot(x, is_odd_one ? longer : x); },
                                                   {"on rank 1", "sizes 10 and 11"}));
        BOOST_TEST(support::throws<vx::argument_error>([&] { is_odd_one ? vx::sum(x) : vx::prod(x); },
                                                       {"different calls"}));
        BOOST_TEST(support::throws<vx::argument_error>([&] { vx::mpi::gather(x, is_odd_one ? 3 : 0); },
                                                       {"no rank 3"}));
        BOOST_TEST(support::throws<vx::size_error>([&] { x.at(10); }, {"index 10"}));
        BOOST_TEST(support::throws<vx::size_error>([&] { vx::mpi::vector<float>(world, -1); }, {"limit"}));
        BOOST_TEST(support::throws<vx::size_error>([&] { vx::mpi::vector<float>(world, 1UL << 40); },
                                                   {"one buffer"}));
        check_context_works(world);
    });
}

BOOST_AUTO_TEST_CASE(a_statement_that_all_refuse_throws_at_once_and_changes_nothing) {
    on_worlds({one_rank, three_ranks}, [](const vx::mpi::context& world) {
        vx::mpi::vector<float> x(world, 10, 1), empty;
        const vx::mpi::vector<float> longer(world, 11);
        const vx::mpi::vector<float> foreign(vx::mpi::context(MPI_COMM_SELF, world.local()), 10);
        BOOST_TEST(support::throws<vx::size_error>([&] { x = longer; }, {"sizes 11 and 10"}));
        BOOST_TEST(support::throws<vx::argument_error>([&] { x -= foreign; }, {"two distributed contexts"}));
        BOOST_TEST(support::throws<vx::argument_error>([&] { vx::tie(x, x) = std::tie(x, x); }, {"overlap"}));
        BOOST_TEST(support::throws<vx::argument_error>([&] { empty = vx::element_index(5); },
                                                       {"element_index(world"}));
        BOOST_TEST(vx::sum(x) == 10);
    });
}

BOOST_AUTO_TEST_CASE(a_statement_that_one_rank_refuses_ends_the_context_on_all) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        vx::mpi::vector<float> x(world, 10);
        const vx::mpi::vector<float> same(world, 10), longer(world, 11);
        const auto step = [&] {
            x = world.rank() == 1 ? longer : same;
            vx::sum(x);
        };
        BOOST_TEST(support::throws<vx::size_error>(step, {"sizes 11 and 10"}));
        meet_in_own_barrier();
        BOOST_TEST(support::throws<vx::size_error>([&] { vx::sum(x); }, {"rank 1", "out of step"}));
    });
}

BOOST_AUTO_TEST_CASE(lost_values_cannot_be_read_locally) {
    on_worlds({two_ranks}, [](const vx::mpi::context& world) {
        vx::mpi::vector<float> x(world, 10), damaged(world, 10);
        if (world.rank() == 1) damaged.local().resize(6);
        x = damaged;
        const auto read_then_finish = [&] {
            x.local().to_host();
            world.finish();
        };
        BOOST_TEST(support::throws<vx::size_error>(read_then_finish, {"local() has 6 elements"}));
    });
}

BOOST_AUTO_TEST_CASE(a_rank_that_leaves_by_its_own_exception_does_not_hang_the_others) {
    const auto program = [] {
        const vx::mpi::context world(MPI_COMM_WORLD, support::shared_context());
        const vx::mpi::vector<float> x(world, 10);
        if (world.rank() == 3) throw std::runtime_error("rank 3 cannot open its file");
        vx::sum(x);
    };
    BOOST_TEST(support::throws<std::runtime_error>(program, {"rank 3"}));
    meet_in_own_barrier();
}

BOOST_AUTO_TEST_SUITE_END()
