vexlite_test(extremes_test SOURCES complex.cpp floats.cpp integers.cpp NO_REGISTER)
set_target_properties(extremes_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

vexlite_register_test(extremes extremes_test)
vexlite_register_test(extremes_gpu_shape extremes_test ENVIRONMENT VEXLITE_SHAPE=gpu
    ARGUMENTS --run_test=integers,floats)
foreach(driver clover rusticl)
    vexlite_register_test(extremes_${driver} extremes_test DRIVER ${driver} ARGUMENTS --run_test=!@doubles)
endforeach()
vexlite_register_test(extremes_emulated extremes_test DRIVER rusticl ENVIRONMENT VEXLITE_FP64=emulate
    ARGUMENTS --run_test=floats/doubles_within_the_range_of_floats)

vexlite_test(fast_math_test SOURCES fast_math.cpp)
set_target_properties(fast_math_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(fast_math_test PRIVATE -O1 -ffast-math)
