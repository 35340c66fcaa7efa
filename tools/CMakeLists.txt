find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)

# CLI11 takes longer to compile than most of the programs, so one file holds it for all of them.
add_library(tool_common STATIC common/command_line.cpp)
target_include_directories(tool_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(tool_common PUBLIC cxx_std_20)
target_link_libraries(tool_common PRIVATE CLI11::CLI11)
target_compile_options(tool_common PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

# Beside the examples.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
add_subdirectory(check)
vexlite_program(devlist SOURCES devlist.cpp LIBRARIES tool_common driver_check nlohmann_json::nlohmann_json)
vexlite_program(benchmark SOURCES benchmark/main.cpp LIBRARIES tool_common nlohmann_json::nlohmann_json)
vexlite_program(spectrum SOURCES spectrum/main.cpp LIBRARIES tool_common example_picture PkgConfig::sndfile)
vexlite_program(tune SOURCES tuning/tune.cpp LIBRARIES tool_common)
vexlite_program(tune_kernel SOURCES tuning/tune_kernel.cpp LIBRARIES tool_common)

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
