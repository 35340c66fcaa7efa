// Solves A x = b for the matrix in a Matrix Market file, with b = A times ones, and prints the true residual.

#include <cholmod.h>

#include <complex>
#include <cstdio>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite/solvers.hpp>

namespace vx = vexlite;

namespace {

/// SuiteSparse reads the file, and fills in the other half of a symmetric one.
class matrix_file {
public:
    explicit matrix_file(const std::string& path) {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "r"),
                                                                   std::fclose);
        if (!file) throw std::runtime_error("cannot open " + path);
        // Only its first complaint is about the file.
        static std::string cause;
        cholmod_l_start(&common_);
        common_.print = 0;
        common_.prefer_binary = 1;
        common_.error_handler = [](int, const char*, int, const char* message) {
            if (cause.empty()) cause = message;
        };
        int kind = 0;
        auto* read = static_cast<cholmod_sparse*>(cholmod_l_read_matrix(file.get(), 1, &kind, &common_));
        if (read == nullptr || kind != CHOLMOD_SPARSE)
            throw std::runtime_error(path + " is no sparse Matrix Market file in plain ASCII: " +
                                     (read != nullptr ? "it holds a dense array" : cause));
        triplets = cholmod_l_sparse_to_triplet(read, &common_);
        cholmod_l_free_sparse(&read, &common_);
        if (triplets == nullptr) throw std::runtime_error(cause);
    }

    matrix_file(const matrix_file&) = delete;
    matrix_file& operator=(const matrix_file&) = delete;

    ~matrix_file() {
        cholmod_l_free_triplet(&triplets, &common_);
        cholmod_l_finish(&common_);
    }

    cholmod_triplet* triplets = nullptr;

private:
    cholmod_common common_ = {};
};

/// SuiteSparse takes 1,5 or 1D5 for 1, and says nothing.
void check_number_style(const std::string& path) {
    std::ifstream in(path);
    std::string line;
    for (std::size_t number = 1; std::getline(in, line); ++number) {
        const std::size_t at = line.find_first_of("%,dD");
        if (at != std::string::npos && line[at] != '%')
            throw std::runtime_error(path + ", line " + std::to_string(number) + ": a number has '" +
                                     line[at] + "'; write it as in 1.5e3");
    }
}

template <class T>
bool solve(const cholmod_triplet& given, bool is_definite, const vx::solver_options& options) {
    const std::size_t n = given.nrow;
    if (given.ncol != n || n == 0) throw std::runtime_error("the matrix is empty or not square");
    const std::span rows(static_cast<const SuiteSparse_long*>(given.i), given.nnz);
    const std::span columns(static_cast<const SuiteSparse_long*>(given.j), given.nnz);
    const std::span values(static_cast<const T*>(given.x), given.nnz);

    const vx::context ctx({.fp64 = vx::fp64_mode::emulate});
    const auto A = vx::csr_matrix<T>::from_triplets(ctx, n, n, rows, columns, values);
    const vx::vector<T> b = A * vx::vector<T>(ctx, n, 1), diagonal = A.diagonal();
    // vx::jacobi would refuse a diagonal with zeros.
    const auto scale = [&](const vx::vector<T>& r) { return where(diagonal == 0, r, r / diagonal); };
    vx::vector<T> x(ctx, n);
    const vx::solver_result result =
        is_definite ? vx::cg(A, b, x, options, scale) : vx::gmres(A, b, x, options, scale);

    const std::vector<T> solution = x.to_host();
    std::vector<T> rest = b.to_host();
    for (std::size_t k = 0; k < values.size(); ++k) rest[rows[k]] -= values[k] * solution[columns[k]];
    long double squares = 0;
    for (const T& each : rest) squares += std::norm(std::complex<long double>(each));
    std::printf(
        "%zu unknowns and %zu entries on %s\nafter %zu iterations: %s\ntrue residual, on the host: %.1Le\n",
        n, A.nonzeros(), ctx.device().name().c_str(), result.iterations,
        std::string(result.message()).c_str(), squares == 0 ? 0 : std::sqrt(squares) / vx::norm(b));
    return result.converged;
}

}  // namespace

int main(int argc, char** argv) {
    std::string path;
    bool is_definite = false;
    vx::solver_options options = {.tolerance = 1e-8, .restart = 50};
    CLI::App app("Solves the system in a Matrix Market file by GMRES, and prints its true residual.");
    app.option_defaults()->always_capture_default();
    app.add_option("file", path, "A square sparse matrix, real or complex")
        ->required()
        ->check(CLI::ExistingFile);
    app.add_flag("--definite", is_definite, "It is symmetric and definite: use conjugate gradients");
    app.add_option("--tolerance", options.tolerance, "The residual to reach, relative to b");
    try {
        app.parse(argc, argv);
        const matrix_file file(path);
        check_number_style(path);
        const auto run =
            file.triplets->xtype == CHOLMOD_COMPLEX ? solve<std::complex<double>> : solve<double>;
        return run(*file.triplets, is_definite, options) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
