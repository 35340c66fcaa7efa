# Compiles every cpp block of README.md and docs/, as one translation unit, and runs those that state a value.
#
# A block that defines main stands at namespace scope. Any other is a run of statements that sees the page's
# earlier ones, and the variables below. A line that ends in `// prints TEXT` must print that, or with a final
# `...` start so. A page runs up to its last such line.
cmake_minimum_required(VERSION 3.21)

set(given "vx::context ctx; vx::vector<float> x(ctx, {1, 2, 3, 4}), y(ctx, 4, 1.0f);")
set(includes "#include <iostream>\n#include <sstream>\n#include <vexlite.hpp>\n")
set(count 0)
set(claims 0)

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
        string(REGEX MATCHALL "// prints " own_claims "${block}")
        list(LENGTH own_claims own_claims)
        math(EXPR claims "${claims} + ${own_claims}")
        string(REGEX REPLACE "// prints ([^\n]*)" "expect(R\"~(\\1)~\");" block "${block}")
        set(block "#line 1 \"${page}, block ${count}\"\n${block}")
        if(block MATCHES "int main\\(")
            string(REPLACE "int main(" "int program(" block "${block}")
            string(APPEND code "namespace block_${count} {\n${block}}\n")
            if(own_claims)
                string(APPEND calls "block_${count}::program();\n")
            endif()
        else()
            string(APPEND statements "{\n${block}")
            string(APPEND closers "}")
            if(own_claims AND NOT rest MATCHES "```\n.*// prints ")
                string(APPEND calls "page_${count}();\n")
                string(APPEND code "void page_${count}() {\n${given}\n${statements}${closers}}\n")
            endif()
        endif()
    endwhile()
    if(closers)
        string(APPEND code "inline void whole_page_${count}() {\n${given}\n${statements}${closers}}\n")
    endif()
endforeach()

set(checker [[
namespace vx = vexlite;
std::ostringstream printed;
int claims_met = 0;
void expect(const std::string& claim) {
    const std::string got = printed.str();
    printed.str("");
    const bool is_met = claim.ends_with("...") ? got.starts_with(claim.substr(0, claim.size() - 3)) : got == claim || got == claim + '\n';
    is_met ? void(++claims_met) : void(std::cerr << "printed " << got << "\nand not " << claim << '\n');
}
]])
set(main "int main() {\nstd::streambuf* usual = std::cout.rdbuf(printed.rdbuf());\n${calls}std::cout.rdbuf(usual);\nreturn claims_met != ${claims};\n}\n")
if(claims EQUAL 0)
    message(FATAL_ERROR "no cpp block under ${PROJECT} states a value")
endif()
file(WRITE documentation.cpp "${includes}${checker}${code}${main}")
# What does not run is dropped when it is linked, and MPI with it.
execute_process(COMMAND ${COMPILE} -w -DVEXLITE_SEPARATE_COMPILATION -DOMPI_SKIP_MPICXX -ffunction-sections -fdata-sections
    documentation.cpp ${LIBRARIES} -Wl,--gc-sections -o documentation COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ./documentation COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "${count} blocks compile, and print the ${claims} values that they state")
