vexlite_test(matmul_test SOURCES narrow.cpp products.cpp tensor_cores.cpp NO_REGISTER)
set_target_properties(matmul_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

vexlite_register_test(matmul matmul_test)
vexlite_register_test(matmul_gpu_shape matmul_test DRIVER pocl ENVIRONMENT VEXLITE_SHAPE=gpu)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(matmul_${driver} matmul_test DRIVER ${driver} ENVIRONMENT VEXLITE_FP64=emulate
        ARGUMENTS --run_test=@portable)
endforeach()
vexlite_register_test(matmul_modelled_tensor_cores matmul_test DRIVER oclgrind
    ENVIRONMENT OCLGRIND_LOCAL_MEM_SIZE=262144 ARGUMENTS --run_test=modelled_tensor_cores)
vexlite_register_test(matmul_least_local_memory matmul_test DRIVER oclgrind
    ENVIRONMENT OCLGRIND_LOCAL_MEM_SIZE=1024 ARGUMENTS --run_test=matrices/every_kernel_*)
