# Each line of array_mistakes.txt must give one error, with the words of its comment. They share one compilation.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/array_mistakes.txt mistakes)
set(code "#include <vexlite.hpp>\nnamespace vx = vexlite;\n")
set(count 0)
foreach(mistake IN LISTS mistakes)
    math(EXPR count "${count} + 1")
    # The compiler quotes the line, so it must not see the comment.
    string(REGEX REPLACE " *//.*" "" statement "${mistake}")
    string(APPEND code "void mistake_${count}(vx::context& ctx, vx::array<float>& a, const vx::array<float>& fixed,
    vx::vector<float>& x, vx::vector<float>& y, vx::vector<int>& k, vx::array<std::complex<float>>& z,
    vx::scalar<float>& s, std::vector<float>& host) {\n${statement}\n}\n")
endforeach()
file(WRITE array_mistakes.cpp "${code}")
execute_process(COMMAND ${COMPILE} -DVEXLITE_SEPARATE_COMPILATION -fsyntax-only array_mistakes.cpp ERROR_VARIABLE output)

string(REGEX MATCHALL ": error: " errors "${output}")
list(LENGTH errors found)
if(NOT found EQUAL count)
    message(SEND_ERROR "${count} mistakes gave ${found} errors:\n${output}")
endif()
foreach(mistake IN LISTS mistakes)
    string(REGEX REPLACE ".*// " "" expected "${mistake}")
    if(NOT output MATCHES "vexlite: [^\n]*${expected}")
        message(SEND_ERROR "no message of vexlite's for ${mistake}")
    endif()
endforeach()
