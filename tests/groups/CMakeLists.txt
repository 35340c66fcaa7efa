vexlite_test(groups_test SOURCES bins.cpp orders.cpp runs.cpp NO_REGISTER)
set_target_properties(groups_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

vexlite_register_test(groups groups_test)
vexlite_register_test(groups_gpu_shape groups_test DRIVER pocl ENVIRONMENT VEXLITE_SHAPE=gpu)
vexlite_register_test(groups_without_atomics groups_test DRIVER pocl
    ENVIRONMENT VEXLITE_SHAPE=gpu VEXLITE_SHIMS=+no-atomics ARGUMENTS --run_test=bins/sums_*)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(groups_${driver} groups_test DRIVER ${driver} ARGUMENTS --run_test=@portable)
endforeach()
