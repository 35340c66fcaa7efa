find_program(DRIVER_MODEL_CLANG NAMES clang clang-19 clang-18 clang-17 clang-16 clang-15 clang-14 REQUIRED
    DOC "The clang that judges OpenCL C for the driver models; needs the amdgcn and r600 targets")

add_library(driver_model SHARED
    counters.cpp identity.cpp judges.cpp launches.cpp local_memory.cpp models.cpp programs.cpp)
target_compile_features(driver_model PUBLIC cxx_std_20)
target_compile_definitions(driver_model PRIVATE DRIVER_MODEL_CLANG="${DRIVER_MODEL_CLANG}")
target_include_directories(driver_model INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include PRIVATE include)
target_link_libraries(driver_model PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_executable(models_test models_test.cpp)
target_link_libraries(models_test PRIVATE driver_model vexlite_test_main Boost::headers)
add_test(NAME driver_models COMMAND models_test)
set_tests_properties(driver_models PROPERTIES ENVIRONMENT OCL_ICD_VENDORS=pocl.icd TIMEOUT 300)
