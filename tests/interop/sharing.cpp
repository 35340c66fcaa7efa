// Memory and queues shared with plain OpenCL, Boost.Compute and CLBlast.

#include <array>
#include <chrono>
#include <thread>

#include <clblast.h>
#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/functional/integer.hpp>
#include <driver_model.hpp>

#include "support/checks.hpp"
#include "support/random.hpp"

namespace sharing {

namespace compute = boost::compute;

/// Whatever a case retains, it has released by its end.
struct no_leaks {
    static std::pair<long, long> references() {
        support::shared_context().finish();
        support::shared_context().release_scratch();
        return {driver_model_memory_references(), driver_model_event_references()};
    }

    std::pair<long, long> at_start = references();

    void teardown() const { BOOST_TEST((references() == at_start)); }
};

/// Drivers drop their own references from other threads, a little after a command ends.
template <std::predicate Condition>
bool soon(const Condition& condition) {
    for (int tries = 0; tries < 2000 && !condition(); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return condition();
}

}  // namespace sharing

BOOST_FIXTURE_TEST_SUITE(own_handles, sharing::no_leaks)

using namespace sharing;

BOOST_AUTO_TEST_CASE(a_users_queue_and_memory_are_used_and_given_back) {
    cl_device_id device = support::shared_context().device().handle().id();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, 3 * sizeof(int), nullptr, nullptr);
    const auto reference_counts = [&] {
        std::array<cl_uint, 3> counts = {};
        clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &counts[0], nullptr);
        clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint), &counts[1], nullptr);
        clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof(cl_uint), &counts[2], nullptr);
        return counts;
    };
    std::vector<int> host = {1, 2, 3};
    const auto read = [&] {
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 3 * sizeof(int), host.data(), 0, nullptr, nullptr);
    };
    clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, 3 * sizeof(int), host.data(), 0, nullptr, nullptr);
    // rusticl 26 still holds the context for a moment after the write.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const auto before = reference_counts();
    {
        const vx::context ctx{compute::command_queue(queue)};
        const long buffers = driver_model_buffers_created();
        vx::vector<int> x(ctx, compute::buffer(memory));
        x *= 10;
        read();
        BOOST_TEST((host == std::vector{10, 20, 30}));
        BOOST_TEST((x.buffer().get() == memory && ctx.queue().get() == queue));
        BOOST_TEST(driver_model_buffers_created() == buffers);
        BOOST_TEST((reference_counts() != before));
    }
    read();
    soon([&] { return reference_counts() == before; });
    BOOST_TEST(reference_counts() == before, boost::test_tools::per_element());
    clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

BOOST_AUTO_TEST_CASE(a_vectors_buffer_outlives_it) {
    const vx::context& ctx = support::shared_context();
    const compute::buffer kept = vx::vector<int>(ctx, {4, 5}).buffer();
    std::vector<int> host(2);
    ctx.queue().enqueue_read_buffer(kept, 0, kept.size(), host.data());
    BOOST_TEST((host == std::vector{4, 5}));
}

BOOST_AUTO_TEST_CASE(the_start_of_a_buffer_can_be_shared) {
    const vx::context& ctx = support::shared_context();
    const vx::vector<int> whole(ctx, 21, 1);
    vx::vector<int> start(ctx, whole.buffer(), 11);
    start *= 10;
    BOOST_TEST(support::matches(whole, 21, [](std::size_t i) { return i < 11 ? 10 : 1; }));
    BOOST_TEST(vx::vector<int>(ctx, whole.buffer(), 0).empty());
    BOOST_TEST(vx::vector<std::int64_t>(ctx, whole.buffer(), 10).size() == 10U);
    BOOST_TEST(
        support::throws<vx::size_error>([&] { vx::vector<int>(ctx, whole.buffer(), 22); }, {"84", "22"}));
    BOOST_TEST(support::throws<vx::size_error>([&] { vx::vector<int>(ctx, compute::buffer(), 1); }));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(other_libraries, sharing::no_leaks)

using namespace sharing;

BOOST_AUTO_TEST_CASE(a_boost_compute_container_is_an_operand_and_a_target) {
    const vx::context& ctx = support::shared_context();
    // It has room for more than its three elements.
    compute::vector<int> theirs(3, ctx.queue().get_context());
    const std::vector<int> values = {1, 2, 3};
    compute::copy(values.begin(), values.end(), theirs.begin(), ctx.queue());
    const long buffers = driver_model_buffers_created();
    vx::vector<int> ours(ctx, theirs.get_buffer(), theirs.size());
    ours *= 10;
    compute::reverse(theirs.begin(), theirs.end(), ctx.queue());
    BOOST_TEST(support::holds(ours, {30, 20, 10}));
    BOOST_TEST(driver_model_buffers_created() == buffers);
}

BOOST_AUTO_TEST_CASE(a_boost_compute_algorithm_runs_on_a_vector) {
    const vx::context& ctx = support::shared_context();
    vx::vector<int> x(ctx, {1, -2, 3, -4, 5});
    const long buffers = driver_model_buffers_created();
    x *= 10;
    const auto first = compute::make_buffer_iterator<int>(x.buffer());
    compute::transform(first, first + 5, first, compute::abs<int>(), ctx.queue());
    BOOST_TEST(support::holds(x, {10, 20, 30, 40, 50}));
    BOOST_TEST(driver_model_buffers_created() == buffers);
}

BOOST_AUTO_TEST_CASE(clblast_runs_between_two_statements) {
    const vx::context& ctx = support::shared_context();
    const std::size_t n = 1001;
    const auto a = support::random_values<float>(n, 1);
    const auto b = support::random_values<float>(n, 2);
    vx::vector<float> x(ctx, a), y(ctx, b);
    const long buffers = driver_model_buffers_created();
    x *= 2;
    const auto status =
        clblast::Axpy(n, 3.0F, x.buffer().get(), 0, 1, y.buffer().get(), 0, 1, &ctx.queue().get());
    y *= 2;
    BOOST_TEST((status == clblast::StatusCode::kSuccess));
    BOOST_TEST(support::matches(
        y, n, [&](std::size_t i) { return 2 * (6.0 * a[i] + b[i]); }, 1e-6));
    BOOST_TEST(driver_model_buffers_created() == buffers);
    clblast::ClearCache();
}

BOOST_AUTO_TEST_SUITE_END()
