find_package(nlohmann_json REQUIRED CONFIG)

vexlite_test(programs_test SOURCES programs.cpp LIBRARIES nlohmann_json::nlohmann_json PkgConfig::sndfile
    NO_REGISTER)
target_include_directories(programs_test SYSTEM PRIVATE ${STB_INCLUDE_DIR})
add_dependencies(programs_test benchmark conjugate_gradient convolution cylinder devlist dft heat matrix_product nbody
    option_pricing row_means saxpy spectrum two_stream vorticity driver_model)
if(TARGET matrix_market)
    add_dependencies(programs_test matrix_market)
endif()
vexlite_register_test(programs_test programs_test
    ENVIRONMENT EXAMPLES=$<TARGET_FILE_DIR:saxpy> MODELS=$<TARGET_FILE:driver_model>)
