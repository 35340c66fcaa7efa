find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

# vexlite_example(name SOURCES ... [LIBRARIES ...])
function(vexlite_example name)
    cmake_parse_arguments(PARSE_ARGV 1 example "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${example_SOURCES})
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE example_common ${example_LIBRARIES})
endfunction()

# CLI11 takes longer to compile than most of the programs, so one file holds it for all of them.
add_library(example_common STATIC common/command_line.cpp)
target_link_libraries(example_common PUBLIC vexlite::vexlite PRIVATE CLI11::CLI11)
target_compile_options(example_common PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

vexlite_example(devlist SOURCES devlist.cpp LIBRARIES nlohmann_json::nlohmann_json)
