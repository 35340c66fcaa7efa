vexlite_test(portability_test NO_REGISTER LIBRARIES driver_model
    SOURCES capabilities.cpp drivers.cpp embedded.cpp quirks.cpp repair.cpp reported_devices.cpp)
# Each translation unit compiles the same templates again, so the files are built as one.
set_target_properties(portability_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(suite embedded reported_devices repairs)
    vexlite_register_test(portability_${suite} portability_test DRIVER pocl
        ARGUMENTS --run_test=${suite} ENVIRONMENT PORTABILITY_CLANG=${DRIVER_MODEL_CLANG})
endforeach()

foreach(driver pocl clover rusticl oclgrind)
    vexlite_register_test(portability_${driver} portability_test DRIVER ${driver}
        ARGUMENTS --run_test=drivers,quirks,controls)
endforeach()
# Builds that fail on purpose are reported as errors too.
set_tests_properties(portability_oclgrind PROPERTIES
    FAIL_REGULAR_EXPRESSION "\tKernel: |OCLGRIND FATAL|Error: +CL_[^B]")

vexlite_register_test(portability_all_shims portability_test DRIVER pocl
    ARGUMENTS --run_test=drivers,quirks ENVIRONMENT VEXLITE_SHIMS=all)
