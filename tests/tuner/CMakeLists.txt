find_package(nlohmann_json REQUIRED CONFIG)

vexlite_test(tuner_test SOURCES searches.cpp reports.cpp trials.cpp tuning_file.cpp
    LIBRARIES driver_model nlohmann_json::nlohmann_json)
set_target_properties(tuner_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(tuner_test PRIVATE ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/benchmarks/tuning)
target_compile_definitions(tuner_test PRIVATE TUNER_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
vexlite_register_test(tuner_rusticl tuner_test DRIVER rusticl ARGUMENTS --run_test=trials)

if(VEXLITE_BUILD_EXAMPLES)
    # It fails unless a configuration gives the right result.
    foreach(kernel saxpy gemm convolution)
        foreach(driver pocl clover)
            vexlite_register_test(tune_${kernel}_${driver} tune_kernel DRIVER ${driver}
                ARGUMENTS --kernel ${kernel} --size 96 --trials 1)
        endforeach()
    endforeach()
    vexlite_register_test(tune_program ${CMAKE_COMMAND} DRIVER pocl
        ARGUMENTS -DEXAMPLES=$<TARGET_FILE_DIR:tune> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs.cmake)
endif()
