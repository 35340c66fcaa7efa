# scripts/test-platforms takes these to other drivers and hosts.
vexlite_test(kinds_test SOURCES kinds.cpp NO_REGISTER)
vexlite_test(host_test SOURCES host.cpp)

add_library(idle_device SHARED idle_device.cpp)
target_compile_features(idle_device PRIVATE cxx_std_20)
target_link_libraries(idle_device PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

vexlite_register_test(platforms_kinds_are_complete ${CMAKE_COMMAND} DRIVER pocl ARGUMENTS -DKINDS=$<TARGET_FILE:kinds_test>
    -DIDLE=$<TARGET_FILE:idle_device> -DHEADERS=${PROJECT_SOURCE_DIR}/include/vexlite -P ${CMAKE_CURRENT_SOURCE_DIR}/complete.cmake)
vexlite_register_test(platforms_without_int64 kinds_test DRIVER pocl ARGUMENTS --run_test=*<float>
    ENVIRONMENT DRIVER_MODEL=no-int64 LD_PRELOAD=$<TARGET_FILE:driver_model>)

add_test(NAME platforms_limits_of_other_compilers COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include
    -P ${CMAKE_CURRENT_SOURCE_DIR}/limits.cmake)
