// Iterative solvers from cuSPARSE and cuBLAS. Every scalar stays on the device, and no loop looks at its
// residual.
#include <cublas_v2.h>

#include "cuda_peers.hpp"
#include "cusparse.cuh"

namespace compare {
namespace {

template <class Real>
struct blas;

template <>
struct blas<float> {
    static constexpr auto axpy = cublasSaxpy;
    static constexpr auto dot = cublasSdot;
    static constexpr auto geam = cublasSgeam;
    static constexpr auto gemv = cublasSgemv;
    static constexpr auto scal = cublasSscal;
};

template <>
struct blas<double> {
    static constexpr auto axpy = cublasDaxpy;
    static constexpr auto dot = cublasDdot;
    static constexpr auto geam = cublasDgeam;
    static constexpr auto gemv = cublasDgemv;
    static constexpr auto scal = cublasDscal;
};

template <class Real>
struct solver_scalars {
    Real one = 1, rho = 0, old_rho = 0, curvature = 0, along = 0, squares = 0;
    Real alpha = 0, omega = 0, beta = 0, factor = 0;
    Real hessenberg[gmres_basis][gmres_basis + 1] = {}, weights[gmres_basis] = {};
};

// One thread's work on the scalars.
template <class Work>
__global__ void alone(Work work) {
    work();
}

// By Givens rotations. The last entry of each column, and `rho`, are squared.
template <class Real>
__global__ void solve_least_squares(solver_scalars<Real>* s) {
    __shared__ Real h[gmres_basis + 1][gmres_basis + 1];
    const int own = threadIdx.x;
    for (int i = 0; i <= gmres_basis; ++i) {
        h[own][i] = own == gmres_basis ? (i == 0 ? sqrt(s->rho) : 0)
                    : i <= own         ? s->hessenberg[own][i]
                    : i == own + 1     ? sqrt(s->hessenberg[own][i])
                                       : 0;
    }
    for (int j = 0; j < gmres_basis; ++j) {
        __syncthreads();
        const Real length = hypot(h[j][j], h[j][j + 1]), c = h[j][j] / length, d = h[j][j + 1] / length;
        const Real upper = h[own][j], lower = h[own][j + 1];
        __syncthreads();
        h[own][j] = c * upper + d * lower, h[own][j + 1] = c * lower - d * upper;
    }
    for (int j = gmres_basis - 1; j >= 0; --j) {
        __syncthreads();
        const Real weight = h[gmres_basis][j] / h[j][j];
        if (own == j) s->weights[j] = weight;
        if (own < j) h[gmres_basis][own] -= weight * h[j][own];
    }
}

template <class Real>
struct cuda_solver {
    using api = blas<Real>;

    cuda_solver(const std::shared_ptr<cuda_operands>& given, int vector_count)
        : data(given), n(static_cast<int>(data->task.points())), vectors(sizeof(Real) * vector_count * n) {
        require_cuda(cudaMemset(r, 0, sizeof(Real) * vector_count * n));
        check(cublasCreate(&h));
        check(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
        multiply = best_product(data->task, p, q);
        // Level 1 has no p = r + beta * p, but the sum of matrices can stand in.
        const int width = static_cast<int>(data->task.shape[1]);
        turn = fastest<std::function<void()>>(
            {[this] { check(api::scal(h, n, &s->beta, p, 1)), axpy(&s->one, r, p); },
             [this, width] {
                 check(api::geam(h, CUBLAS_OP_N, CUBLAS_OP_N, width, n / width, &s->beta, p, width, &s->one,
                                 r, width, p, width));
             }});
    }

    ~cuda_solver() { cublasDestroy(h); }

    static void check(cublasStatus_t status) { require_success(status, "cuBLAS"); }
    void axpy(const Real* factor, const Real* from, Real* to) {
        check(api::axpy(h, n, factor, from, 1, to, 1));
    }
    void dot(const Real* left, const Real* right, Real* to) { check(api::dot(h, n, left, 1, right, 1, to)); }
    void copy_b(Real* to) {
        require_cuda(cudaMemcpyAsync(to, b, n * sizeof(Real), cudaMemcpyDeviceToDevice));
    }

    void restart() {
        require_cuda(cudaMemset(x, 0, n * sizeof(Real)));
        copy_b(r), copy_b(p);
        dot(r, r, &s->rho);
        data->finish();
    }

    // x += alpha p and r -= alpha A p, for alpha = rho / dot(against, A p).
    void descend(const Real* against) {
        multiply(p, q);
        dot(against, q, &s->curvature);
        alone<<<1, 1>>>([s = s] __device__ {
            s->alpha = s->rho / s->curvature, s->factor = -s->alpha, s->old_rho = s->rho;
        });
        axpy(&s->alpha, p, x);
        axpy(&s->factor, q, r);
    }

    void cg_step() {
        descend(p);
        dot(r, r, &s->rho);
        alone<<<1, 1>>>([s = s] __device__ { s->beta = s->rho / s->old_rho; });
        turn();
    }

    void bicgstab_step() {
        Real* const t = q + n;
        descend(b);
        multiply(r, t);
        dot(t, r, &s->along), dot(t, t, &s->squares);
        alone<<<1, 1>>>([s = s] __device__ { s->omega = s->along / s->squares, s->factor = -s->omega; });
        axpy(&s->omega, r, x), axpy(&s->factor, t, r), axpy(&s->factor, q, p);
        dot(b, r, &s->rho);
        alone<<<1, 1>>>([s = s] __device__ { s->beta = s->rho / s->old_rho * s->alpha / s->omega; });
        turn();
    }

    void gmres_cycle() {
        const auto basis = [&](int i) { return r + static_cast<std::size_t>(i) * n; };
        multiply(x, p);
        copy_b(r);
        negate(&s->one), axpy(&s->factor, p, r);
        normalise(r, &s->rho);
        for (int j = 0; j < gmres_basis; ++j) {
            multiply(basis(j), basis(j + 1));
            for (int i = 0; i <= j; ++i) {
                dot(basis(i), basis(j + 1), &s->hessenberg[j][i]);
                negate(&s->hessenberg[j][i]), axpy(&s->factor, basis(i), basis(j + 1));
            }
            normalise(basis(j + 1), &s->hessenberg[j][j + 1]);
        }
        solve_least_squares<<<1, gmres_basis + 1>>>(s);
        check(api::gemv(h, CUBLAS_OP_N, n, gmres_basis, &s->one, r, n, s->weights, 1, &s->one, x, 1));
    }

    void negate(const Real* value) {
        alone<<<1, 1>>>([s = s, value] __device__ { s->factor = -*value; });
    }

    void normalise(Real* v, Real* squares) {
        dot(v, v, squares);
        alone<<<1, 1>>>([s = s, squares] __device__ { s->factor = rsqrt(*squares); });
        check(api::scal(h, n, &s->factor, v, 1));
    }

    std::shared_ptr<cuda_operands> data;
    int n;
    cuda_buffer vectors, scalars{std::vector<solver_scalars<Real>>(1)};
    solver_scalars<Real>* s = scalars.as<solver_scalars<Real>>();
    Real *b = data->inputs[0].as<Real>(), *x = data->output.as<Real>(), *r = vectors.as<Real>(), *p = r + n,
         *q = p + n;
    cublasHandle_t h = nullptr;
    product<Real> multiply;
    std::function<void()> turn;
};

template <class Real>
contender entrant_for(const std::shared_ptr<cuda_operands>& data, solver_kind kind) {
    const auto solver =
        std::make_shared<cuda_solver<Real>>(data, kind == solver_kind::gmres ? gmres_basis + 1 : 4);
    contender entrant{data, [=] {
                          kind == solver_kind::cg         ? solver->cg_step()
                          : kind == solver_kind::bicgstab ? solver->bicgstab_step()
                                                          : solver->gmres_cycle();
                      }};
    entrant.restart = [=] { solver->restart(); };
    return entrant;
}

}  // namespace

contender prepare_cuda_solver(const problem& task, solver_kind kind) {
    const auto data = std::make_shared<cuda_operands>(task);
    data->reset();
    return task.is_double ? entrant_for<double>(data, kind) : entrant_for<float>(data, kind);
}

}  // namespace compare
