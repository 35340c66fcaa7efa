# Compiles every cpp block of README.md and docs/, as one translation unit.
#
# A block that defines main stands at namespace scope. Any other is a run of statements that sees the page's
# earlier ones, and the variables below.
cmake_minimum_required(VERSION 3.21)

set(given "vx::context ctx; vx::vector<float> x, y;")
set(includes "#include <vexlite.hpp>\n")
set(count 0)

file(GLOB pages ${PROJECT}/README.md ${PROJECT}/docs/*.md)
foreach(page IN LISTS pages)
    file(READ ${page} rest)
    set(statements "")
    set(closers "")
    while(rest MATCHES "```cpp\n(.*)")
        set(rest "${CMAKE_MATCH_1}")
        string(FIND "${rest}" "```" end)
        string(SUBSTRING "${rest}" 0 ${end} block)
        math(EXPR count "${count} + 1")

        string(REGEX MATCHALL "#include[^\n]*\n" own_includes "${block}")
        string(APPEND includes ${own_includes})
        string(REGEX REPLACE "#include[^\n]*" "" block "${block}")
        set(block "#line 1 \"${page}, block ${count}\"\n${block}")
        if(block MATCHES "int main\\(")
            string(APPEND code "namespace program_${count} {\n${block}}\n")
        else()
            string(APPEND statements "{\n${block}")
            string(APPEND closers "}")
        endif()
    endwhile()
    if(closers)
        string(APPEND code "void page_${count}() {\n${given}\n${statements}${closers}}\n")
    endif()
endforeach()

if(count EQUAL 0)
    message(FATAL_ERROR "no cpp block under ${PROJECT}")
endif()
file(WRITE documentation.cpp "${includes}namespace vx = vexlite;\n${code}")
execute_process(COMMAND ${COMPILE} -fsyntax-only documentation.cpp COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "${count} blocks compile")
