// The headers after other libraries' macros, which they must leave as they found them.

#include <QtCore/QtCore>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))
#define check(condition)

#include <vexlite.hpp>
#include <vexlite/mpi.hpp>
#include <vexlite/npy.hpp>
#include <vexlite/odeint.hpp>
#include <vexlite/solvers.hpp>
#include <vexlite/tuner.hpp>

#if !defined(emit) || !defined(slots) || !defined(signals) || !defined(min) || !defined(max) || \
    !defined(check)
#error a macro was lost
#endif

float after_the_macros(const vexlite::vector<float>& x) {
    VEXLITE_FUNCTION(float, twice, (float value), return 2 * value;);
    return (vexlite::max)(abs(vexlite::fft(twice(x))));
}
