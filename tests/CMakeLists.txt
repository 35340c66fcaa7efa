# Tests spend their time in kernels, so optimising their host code would only lengthen the build.
add_library(vexlite_test_options INTERFACE)
target_compile_options(vexlite_test_options INTERFACE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0 -UNDEBUG>)
target_include_directories(vexlite_test_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

add_library(vexlite_test_main STATIC support/main.cpp)
target_link_libraries(vexlite_test_main PRIVATE vexlite_test_options Boost::headers)
target_compile_features(vexlite_test_main PRIVATE cxx_std_20)

# Owns the precompiled header that every test shares.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(vexlite_test_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(vexlite_test_header PRIVATE vexlite_test_options vexlite::vexlite)
target_precompile_headers(vexlite_test_header PRIVATE <boost/test/unit_test.hpp> <random> <vexlite.hpp>)

set(VEXLITE_TEST_TIMEOUT 900 CACHE STRING "Seconds after which a test counts as hung")

# vexlite_test(name SOURCES ... [LIBRARIES ...] [NO_REGISTER])
# Builds the Boost.Test program `name` and, without NO_REGISTER, runs it on the default device.
# LIBRARIES are linked ahead of the OpenCL loader, as driver_model needs.
function(vexlite_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test NO_REGISTER "" "SOURCES;LIBRARIES")
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE ${test_LIBRARIES} vexlite_test_main vexlite_test_options vexlite::vexlite)
    target_precompile_headers(${name} REUSE_FROM vexlite_test_header)
    if(NOT test_NO_REGISTER)
        vexlite_register_test(${name} ${name})
    endif()
endfunction()

# vexlite_register_test(name program [DRIVER pocl|clover|rusticl|oclgrind] [ARGUMENTS ...] [ENVIRONMENT ...])
# A test on a named driver gets the labels `drivers` and that name, and fails if the driver is missing.
function(vexlite_register_test name program)
    cmake_parse_arguments(PARSE_ARGV 2 test "" DRIVER "ARGUMENTS;ENVIRONMENT")
    set(pocl OCL_ICD_VENDORS=pocl.icd)
    set(clover OCL_ICD_VENDORS=mesa.icd LP_CL=1)
    set(rusticl OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe)
    if(test_DRIVER STREQUAL "oclgrind")
        add_test(NAME ${name} COMMAND oclgrind --data-races --check-api $<TARGET_FILE:${program}> ${test_ARGUMENTS})
        # Oclgrind's reports leave the exit status alone.
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\tKernel: |Oclgrind - |OCLGRIND FATAL")
    elseif(NOT test_DRIVER OR test_DRIVER MATCHES "^(pocl|clover|rusticl)$")
        add_test(NAME ${name} COMMAND ${program} ${test_ARGUMENTS})
        list(PREPEND test_ENVIRONMENT ${${test_DRIVER}})
    else()
        message(FATAL_ERROR "${name}: the driver is ${test_DRIVER}, not pocl, clover, rusticl or oclgrind")
    endif()
    if(test_DRIVER)
        set_tests_properties(${name} PROPERTIES LABELS "drivers;${test_DRIVER}")
        # The user's own choice of device would hide the driver.
        list(PREPEND test_ENVIRONMENT OCL_PLATFORM= OCL_VENDOR= OCL_DEVICE= OCL_TYPE= OCL_POSITION=)
    endif()
    # Tests count builds and launches, which the user's own cache and tuning would change.
    list(PREPEND test_ENVIRONMENT VEXLITE_CACHE_DIR= VEXLITE_TUNING_FILE=)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_ENVIRONMENT}" TIMEOUT ${VEXLITE_TEST_TIMEOUT})
endfunction()

add_subdirectory(models)
add_subdirectory(core)
add_subdirectory(compilation)
add_subdirectory(fft)
add_subdirectory(portability)
add_subdirectory(numerics)
add_subdirectory(extremes)
add_subdirectory(process)
add_subdirectory(cache)
add_subdirectory(interop)
add_subdirectory(tuner)
add_subdirectory(reductions)
add_subdirectory(sorting)
add_subdirectory(sparse)
add_subdirectory(mpi)
if(VEXLITE_BUILD_EXAMPLES)
    add_subdirectory(programs)
endif()
if(VEXLITE_BUILD_EXAMPLES AND VEXLITE_INSTALL)
    add_test(NAME installed_tools COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/installed_tools.cmake)
endif()
