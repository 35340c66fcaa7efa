// clFFT, out of place.
#include <clFFT.h>

#include "peers.hpp"

namespace compare {
namespace {

// clFFT keeps a global table of plans between its set-up and its teardown.
struct library_scope {
    library_scope() {
        clfftSetupData setup;
        require_success(clfftInitSetupData(&setup), "clfftInitSetupData");
        require_success(clfftSetup(&setup), "clfftSetup");
    }
    library_scope(const library_scope&) = delete;
    library_scope& operator=(const library_scope&) = delete;
    ~library_scope() { clfftTeardown(); }
};

// One side of a transform, fastest axis first as clFFT counts them.
struct side {
    side(const problem& task, clfftLayout kind) : layout(kind) {
        for (auto length = task.shape.rbegin(); length != task.shape.rend(); ++length) {
            const bool is_halved = layout == CLFFT_HERMITIAN_INTERLEAVED && strides.empty();
            strides.push_back(distance);
            distance *= is_halved ? *length / 2 + 1 : *length;
        }
    }

    clfftLayout layout;
    extents strides;
    std::size_t distance = 1;
};

class transform {
public:
    explicit transform(const shared_buffers& data)
        : data_(data), rank_(static_cast<clfftDim>(data->task.shape.size())) {
        const extents lengths(data->task.shape.rbegin(), data->task.shape.rend());
        require_success(
            clfftCreateDefaultPlan(&plan_, data->queue.get_context().get(), rank_, lengths.data()),
            "clfftCreateDefaultPlan");
    }
    transform(const transform&) = delete;
    transform& operator=(const transform&) = delete;
    ~transform() { clfftDestroyPlan(&plan_); }

    void bake() {
        const problem& task = data_->task;
        side in(task, task.op == operation::fft ? CLFFT_COMPLEX_INTERLEAVED : CLFFT_REAL);
        side out(task, task.op == operation::fft ? CLFFT_COMPLEX_INTERLEAVED : CLFFT_HERMITIAN_INTERLEAVED);
        if (task.op == operation::irfft) std::swap(in, out);
        for (const clfftStatus status : {
                 clfftSetPlanPrecision(plan_, task.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE),
                 clfftSetLayout(plan_, in.layout, out.layout),
                 clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE),
                 clfftSetPlanBatchSize(plan_, task.batch),
                 clfftSetPlanInStride(plan_, rank_, in.strides.data()),
                 clfftSetPlanOutStride(plan_, rank_, out.strides.data()),
                 clfftSetPlanDistance(plan_, in.distance, out.distance),
             }) {
            require_success(status, "setting up the plan");
        }
        require_success(clfftBakePlan(plan_, 1, &data_->queue.get(), nullptr, nullptr), "clfftBakePlan");
    }

    void run() const {
        const clfftDirection direction = data_->task.op == operation::irfft ? CLFFT_BACKWARD : CLFFT_FORWARD;
        require_success(clfftEnqueueTransform(plan_, direction, 1, &data_->queue.get(), 0, nullptr, nullptr,
                                              &data_->inputs[0].get(), &data_->output.get(), nullptr),
                        "clfftEnqueueTransform");
    }

private:
    library_scope library_;
    shared_buffers data_;
    clfftDim rank_;
    clfftPlanHandle plan_ = 0;
};

contender prepare(const shared_buffers& data) {
    const auto plan = std::make_shared<transform>(data);
    plan->bake();
    return {data, [plan] { plan->run(); }};
}

}  // namespace

peer clfft_peer() { return {names::clfft, &problem::is_plain_transform, prepare}; }

}  // namespace compare
