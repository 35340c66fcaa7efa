# The probes behind `devlist --check` and the tests of numerics. They wait on compilers, so they are not optimised.
add_library(driver_check STATIC diagnosis.cpp families.cpp floating_references.cpp inputs.cpp integer_references.cpp
    isolation.cpp judge.cpp number.cpp operations.cpp probe.cpp references.cpp report.cpp sweep.cpp)
target_include_directories(driver_check INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(driver_check PUBLIC vexlite::compiled)
target_compile_options(driver_check PRIVATE -O0)
# Each translation unit would parse the library's headers again.
set_target_properties(driver_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
