#include <cstring>
#include <memory>

#include <cblas.h>

#include "job.hpp"

namespace products {

entrant with_openblas(const job& task, unsigned threads) {
    openblas_set_num_threads(static_cast<int>(threads));
    const auto c = std::make_shared<std::vector<double>>(task.m * task.n);
    const int m = static_cast<int>(task.m), k = static_cast<int>(task.k), n = static_cast<int>(task.n);
    const auto call = [=]<class T>(auto gemm, T one) {
        gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, one, static_cast<const T*>(task.a), k,
             static_cast<const T*>(task.b), n, 0, reinterpret_cast<T*>(c->data()), n);
    };
    return {
        {"OpenBLAS",
         [=] { task.kind == number::real_double ? call(cblas_dgemm, 1.0) : call(cblas_sgemm, 1.0F); }, [] {}},
        [=](void* to) { std::memcpy(to, c->data(), c->size() * task.bytes); }};
}

}  // namespace products
