// cuSPARSE's CSR product.
#pragma once

#include <cusparse.h>

#include <chrono>

#include "cuda_operands.cuh"
#include "sparse_matrix.hpp"

namespace compare {

template <class Way, class... Arguments>
Way fastest(const std::vector<Way>& ways, Arguments... arguments) {
    const auto time = [&](const Way& way) {
        way(arguments...);
        require_cuda(cudaStreamSynchronize(nullptr));
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < 20; ++call) way(arguments...);
        require_cuda(cudaStreamSynchronize(nullptr));
        return std::chrono::steady_clock::now() - start;
    };
    return *std::min_element(ways.begin(), ways.end(),
                             [&](const Way& a, const Way& b) { return time(a) < time(b); });
}

template <class Real>
using product = std::function<void(Real* x, Real* y)>;

// y = A * x by the algorithm for CSR that is faster on these two, preprocessed.
template <class Real>
product<Real> best_product(const problem& task, Real* x, Real* y) {
    static constexpr cudaDataType type = std::is_same_v<Real, double> ? CUDA_R_64F : CUDA_R_32F;
    const auto rows = static_cast<int64_t>(task.points());
    const sparse_matrix<Real> host(task);
    const cuda_buffer starts(host.row_starts), columns(host.columns), values(host.values);

    cusparseHandle_t created = nullptr;
    require_success(cusparseCreate(&created), "cusparseCreate");
    const std::shared_ptr<cusparseContext> handle(created, cusparseDestroy);
    const auto dense = [rows](Real* memory) {
        cusparseDnVecDescr_t vector = nullptr;
        require_success(cusparseCreateDnVec(&vector, rows, memory, type), "cusparseCreateDnVec");
        return std::shared_ptr<cusparseDnVecDescr>(vector, cusparseDestroyDnVec);
    };

    const auto from = dense(x), to = dense(y);
    std::vector<product<Real>> ways;
    for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
        cusparseSpMatDescr_t described = nullptr;
        require_success(cusparseCreateCsr(&described, rows, rows, task.matrix_entries, starts.as<int>(),
                                          columns.as<int>(), values.as<Real>(), CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type),
                        "cusparseCreateCsr");
        const std::shared_ptr<cusparseSpMatDescr> matrix(described, cusparseDestroySpMat);
        const auto call = [=](auto function, auto scratch) {
            const Real one = 1;
            const Real zero = 0;
            require_success(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(),
                                     from.get(), &zero, to.get(), type, algorithm, scratch),
                            "cusparseSpMV");
        };
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        const cuda_buffer scratch(bytes);
        call(cusparseSpMV_preprocess, scratch.as<void>());
        ways.push_back([=, owned = std::tuple(starts, columns, values)](Real* in, Real* out) {
            cusparseDnVecSetValues(from.get(), in);
            cusparseDnVecSetValues(to.get(), out);
            call(cusparseSpMV, scratch.as<void>());
        });
    }
    return fastest(ways, x, y);
}

}  // namespace compare
