find_package(CLI11 REQUIRED CONFIG)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

# The device does the work, and a higher level would only lengthen the build.
set(example_options $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)

# Owns the precompiled header that the examples and the tools share.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(example_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(example_header PRIVATE vexlite::compiled)
target_compile_options(example_header PRIVATE ${example_options})
target_precompile_headers(example_header PRIVATE <iostream> <random> <vexlite.hpp>)

# vexlite_program(name SOURCES ... [LIBRARIES ...])
function(vexlite_program name)
    cmake_parse_arguments(PARSE_ARGV 1 program "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${program_SOURCES})
    target_link_libraries(${name} PRIVATE vexlite::compiled ${program_LIBRARIES})
    # Also where benchmarks/ calls this: g++ 12 crashes on a header precompiled at another level.
    target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:example_header,COMPILE_OPTIONS>)
    target_precompile_headers(${name} REUSE_FROM example_header)
endfunction()

add_library(example_picture INTERFACE)
target_include_directories(example_picture INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(example_picture SYSTEM INTERFACE ${STB_INCLUDE_DIR}/..)

foreach(name conjugate_gradient convolution cylinder dft heat lorenz matrix_product nbody option_pricing row_means saxpy two_stream vorticity)
    vexlite_program(${name} SOURCES ${name}.cpp LIBRARIES CLI11::CLI11 example_picture)
endforeach()

find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(CHOLMOD_LIBRARY cholmod)
if(CHOLMOD_INCLUDE_DIR AND CHOLMOD_LIBRARY)
    vexlite_program(matrix_market SOURCES matrix_market.cpp LIBRARIES CLI11::CLI11 ${CHOLMOD_LIBRARY})
    target_include_directories(matrix_market SYSTEM PRIVATE ${CHOLMOD_INCLUDE_DIR})
else()
    message(STATUS "examples: without matrix_market, as SuiteSparse is not installed")
endif()

if(NOT TARGET vexlite::mpi)
    message(STATUS "examples: without those for MPI, which is not installed")
    return()
endif()
foreach(source conjugate_gradient cylinder heat mpi/vorticity)
    cmake_path(GET source FILENAME name)
    vexlite_program(mpi_${name} SOURCES ${source}.cpp LIBRARIES CLI11::CLI11 example_picture vexlite::mpi)
    target_compile_definitions(mpi_${name} PRIVATE ACROSS_RANKS)
    set_target_properties(mpi_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mpi)
endforeach()
set_target_properties(mpi_conjugate_gradient mpi_cylinder mpi_vorticity PROPERTIES EXCLUDE_FROM_ALL ${VEXLITE_TEST_QUICK})
