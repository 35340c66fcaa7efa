find_library(FFTW_LONG_DOUBLE fftw3l REQUIRED)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)

vexlite_test(fft_test SOURCES transforms_test.cpp expressions_test.cpp planner_test.cpp cosines_test.cpp convolution_test.cpp
             LIBRARIES ${FFTW_LONG_DOUBLE} NO_REGISTER)
target_include_directories(fft_test SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})

vexlite_register_test(fft_lengths fft_test ARGUMENTS --run_test=every_length_to_128)
vexlite_register_test(fft fft_test ARGUMENTS --run_test=!every_length_to_128)
vexlite_register_test(fft_gpu_shape fft_test DRIVER pocl ENVIRONMENT VEXLITE_SHAPE=gpu
                      ARGUMENTS --run_test=each_kind_of_pass,the_shortest_real_transforms,random_layouts,planes,several_passes
                      --run_test=cosines_of_rows,each_kind_of_convolution)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(fft_${driver} fft_test DRIVER ${driver} ARGUMENTS --run_test=each_kind_of_pass,cosines_of_rows,each_kind_of_convolution)
endforeach()

add_custom_target(fft_sweep
    COMMAND ${CMAKE_COMMAND} -E env FFT_TEST_ROUNDS=20 VEXLITE_SHAPE=cpu $<TARGET_FILE:fft_test>
    COMMAND ${CMAKE_COMMAND} -E env FFT_TEST_ROUNDS=20 VEXLITE_SHAPE=gpu $<TARGET_FILE:fft_test>
    COMMENT "Comparing thousands of transforms with FFTW")
