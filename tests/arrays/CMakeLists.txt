vexlite_test(arrays_test SOURCES basics.cpp folds.cpp neighbours.cpp random_views.cpp NO_REGISTER)
set_target_properties(arrays_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

vexlite_register_test(arrays arrays_test)
vexlite_register_test(arrays_gpu_shape arrays_test ENVIRONMENT VEXLITE_SHAPE=gpu ARGUMENTS --run_test=@portable --run_test=@each_shape)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(arrays_${driver} arrays_test DRIVER ${driver} ARGUMENTS --run_test=@portable)
endforeach()

add_custom_target(arrays_sweep
    COMMAND ${CMAKE_COMMAND} -E env ARRAY_TEST_ROUNDS=20 VEXLITE_SHAPE=cpu $<TARGET_FILE:arrays_test>
    COMMAND ${CMAKE_COMMAND} -E env ARRAY_TEST_ROUNDS=20 VEXLITE_SHAPE=gpu $<TARGET_FILE:arrays_test>
    COMMENT "Comparing thousands of random views with the host")
