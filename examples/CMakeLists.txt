find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

# The device does the work, and a higher level would only lengthen the build.
set(example_options $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)

# Owns the precompiled header that the examples share.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(example_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(example_header PRIVATE vexlite::vexlite)
target_compile_options(example_header PRIVATE ${example_options})
target_precompile_headers(example_header PRIVATE <iostream> <random> <vexlite.hpp>)

# vexlite_example(name SOURCES ... [LIBRARIES ...])
function(vexlite_example name)
    cmake_parse_arguments(PARSE_ARGV 1 example "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${example_SOURCES})
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    target_link_libraries(${name} PRIVATE example_common ${example_LIBRARIES})
    # Also where benchmarks/ calls this: g++ 12 crashes on a header precompiled at another level.
    target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:example_header,COMPILE_OPTIONS>)
    target_precompile_headers(${name} REUSE_FROM example_header)
endfunction()

# CLI11 takes longer to compile than most of the programs, so one file holds it for all of them.
add_library(example_common STATIC common/command_line.cpp)
target_link_libraries(example_common PUBLIC vexlite::vexlite PRIVATE CLI11::CLI11)
target_compile_options(example_common PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

add_subdirectory(check)
vexlite_example(devlist SOURCES devlist.cpp LIBRARIES driver_check nlohmann_json::nlohmann_json)

vexlite_example(saxpy SOURCES saxpy.cpp saxpy_command.cpp)
set_source_files_properties(saxpy.cpp PROPERTIES COMPILE_DEFINITIONS main=saxpy)
set_target_properties(saxpy PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

vexlite_example(benchmark SOURCES benchmark/main.cpp LIBRARIES nlohmann_json::nlohmann_json)
vexlite_example(convolution SOURCES convolution.cpp)

find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
add_library(example_picture STATIC common/picture.cpp)
target_include_directories(example_picture SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_features(example_picture PRIVATE cxx_std_20)
vexlite_example(vorticity SOURCES vorticity.cpp LIBRARIES example_picture)

find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)
vexlite_example(spectrum SOURCES spectrum/main.cpp LIBRARIES example_picture PkgConfig::sndfile)

add_subdirectory(algorithms)
add_subdirectory(lorenz)
add_subdirectory(mpi)
add_subdirectory(solvers)
add_subdirectory(tuning)

# Only `cmake --install --component tools` delivers these, so that the headers install without a build.
set(tools devlist benchmark tune)
add_custom_target(vexlite_tools)
add_dependencies(vexlite_tools ${tools})
if(VEXLITE_INSTALL)
    foreach(tool IN LISTS tools)
        install(PROGRAMS $<TARGET_FILE:${tool}> TYPE BIN RENAME vexlite-${tool}${CMAKE_EXECUTABLE_SUFFIX}
            COMPONENT tools EXCLUDE_FROM_ALL)
    endforeach()
endif()
