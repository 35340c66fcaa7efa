# Each line of mistakes.txt must be refused in under 40 lines, which hold the words of its comment.
cmake_minimum_required(VERSION 3.21)

# Parsing the headers once takes most of the time out of each case.
file(WRITE library.hpp "#include <vexlite.hpp>\n")
execute_process(COMMAND ${COMPILE} -x c++-header library.hpp -o library.hpp.gch COMMAND_ERROR_IS_FATAL ANY)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/mistakes.txt mistakes)
foreach(mistake IN LISTS mistakes)
    string(REGEX REPLACE ".*// " "" expected "${mistake}")
    # The compiler quotes the line, so it must not see the comment.
    string(REGEX REPLACE " *//.*" "" statement "${mistake}")
    file(WRITE mistake.cpp "namespace vx = vexlite;
void mistake(vx::vector<float>& x, vx::vector<float>& y, vx::vector<int>& k, vx::scalar<float>& s,
             vx::vector<std::complex<float>>& z, std::vector<float>& host) {
    ${statement}
}
")
    execute_process(COMMAND ${COMPILE} -fsyntax-only -include library.hpp mistake.cpp
        RESULT_VARIABLE status ERROR_VARIABLE output)
    string(REGEX REPLACE "[^\n]" "" line_ends "${output}")
    string(LENGTH "${line_ends}" lines)
    message(STATUS "${lines} lines for ${statement}")
    if(status EQUAL 0 OR lines GREATER_EQUAL 40 OR NOT output MATCHES "error[^\n]*vexlite: [^\n]*${expected}")
        message(SEND_ERROR "${statement} should be refused briefly with \"${expected}\":\n${output}")
    endif()
endforeach()
file(REMOVE library.hpp.gch)
