# What has no meaning across ranks must not compile. One run of the compiler tries all lines of mistakes.txt:
# after it names a line, its next error must hold the words of that line's comment.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/mistakes.txt mistakes)
file(READ ${CMAKE_CURRENT_LIST_DIR}/mistakes.txt statements)
string(REGEX REPLACE " *//[^\n]*" "" statements "${statements}")
file(WRITE mistakes.cpp "#include <vexlite/mpi.hpp>
namespace vx = vexlite;
void mistakes(vx::mpi::vector<float>& x, vx::mpi::vector<int>& k, vx::vector<float>& plain, vx::scalar<float>& s,
              const vx::csr_matrix<float>& plain_matrix, vx::mpi::vector<short>& z, vx::mpi::vector<unsigned>& u,
              vx::mpi::array<float>& a) {
#line 1 \"mistake\"
${statements}}
")
execute_process(COMMAND ${COMPILE} -fsyntax-only mistakes.cpp ERROR_VARIABLE output)

set(line 0)
foreach(mistake IN LISTS mistakes)
    math(EXPR line "${line} + 1")
    string(REGEX REPLACE ".*// " "" expected "${mistake}")
    string(FIND "${output}" "mistake:${line}:" named)
    set(first_error "")
    if(named GREATER_EQUAL 0)
        string(SUBSTRING "${output}" ${named} -1 rest)
        string(REGEX MATCH "error: [^\n]*" first_error "${rest}")
    endif()
    if(NOT first_error MATCHES "vexlite: .*${expected}")
        message(SEND_ERROR "${mistake}\nwas answered with \"${first_error}\"")
    endif()
endforeach()
