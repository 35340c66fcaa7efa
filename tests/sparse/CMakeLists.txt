vexlite_test(sparse_test SOURCES assembly.cpp devices.cpp matrices.cpp solvers.cpp stencils.cpp LIBRARIES driver_model)
# Each translation unit compiles the whole runtime again, so the files are built as one.
set_target_properties(sparse_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

vexlite_register_test(sparse_gpu_shape sparse_test ENVIRONMENT VEXLITE_SHAPE=gpu
    ARGUMENTS --run_test=assembly --run_test=matrices/every_* --run_test=stencils/large_*,grids_*)
vexlite_register_test(sparse_models sparse_test DRIVER pocl ARGUMENTS --run_test=models)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(sparse_${driver} sparse_test DRIVER ${driver} ARGUMENTS --run_test=drivers --run_test=assembly/csr_*
        --run_test=solvers/callables_*)
endforeach()
vexlite_register_test(sparse_least_local_memory sparse_test DRIVER oclgrind
    ENVIRONMENT OCLGRIND_LOCAL_MEM_SIZE=1024 ARGUMENTS --run_test=drivers/doubles_*)

if(VEXLITE_BUILD_EXAMPLES)
    vexlite_register_test(conjugate_gradient_example conjugate_gradient ARGUMENTS --side 64)
endif()
