// Threaded FFTW with measured plans, in host memory.
#include "fftw_pipeline.hpp"
#include "host_operands.hpp"
#include "peers.hpp"

namespace compare {
namespace {

template <class Real>
class fftw_operands final : public host_operands<Real> {
public:
    fftw_operands(const problem& solved, const fftw_effort& effort)
        : host_operands<Real>(solved), pipeline(solved, effort) {}

    Real* input(std::size_t index) override { return pipeline.input(index); }
    Real* output() override { return pipeline.output(); }

    fftw_pipeline<Real> pipeline;
};

template <class Real>
contender prepare(const problem& task, const fftw_effort& effort, const std::string& wisdom) {
    // Wisdom is valid only once the planner knows of threads. A first run has none.
    fftw_api<Real>::init_threads();
    fftw_api<Real>::import_wisdom(wisdom.c_str());
    const auto data = std::make_shared<fftw_operands<Real>>(task, effort);
    if (effort.planning_seconds == FFTW_NO_TIMELIMIT) fftw_api<Real>::export_wisdom(wisdom.c_str());
    return {.data = data, .run = [data] { data->pipeline.run(); }, .omits_normalisation = true};
}

}  // namespace

peer fftw_peer(unsigned threads, std::optional<double> planning_seconds, const std::string& wisdom) {
    const fftw_effort effort{FFTW_MEASURE, threads, planning_seconds.value_or(FFTW_NO_TIMELIMIT)};
    return {names::fftw, &problem::has_transform, [effort, wisdom](const shared_buffers& data) {
                return data->task.is_double ? prepare<double>(data->task, effort, wisdom + "-double")
                                            : prepare<float>(data->task, effort, wisdom + "-float");
            }};
}

}  // namespace compare
