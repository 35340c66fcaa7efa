// A sum of 100 terms stays within the compilers' default limits on templates and constant evaluation.

#include <utility>

#include <vexlite.hpp>

template <std::size_t... Term>
auto sum_of_terms(const vexlite::vector<float>* terms, std::index_sequence<Term...> /*terms*/) {
    return (... + terms[Term]);
}

using long_sum = decltype(sum_of_terms(nullptr, std::make_index_sequence<100>()));
static_assert(vexlite::kernel_source<float, long_sum>.size() > 1000);

void assign(vexlite::vector<float>& total, const long_sum& terms) { total = terms; }
