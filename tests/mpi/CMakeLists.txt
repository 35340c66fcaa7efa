find_package(MPI REQUIRED COMPONENTS CXX)
find_library(FFTW_LONG_DOUBLE fftw3l REQUIRED)

vexlite_test(mpi_test NO_REGISTER LIBRARIES vexlite::mpi ${FFTW_LONG_DOUBLE}
    SOURCES devices.cpp errors.cpp halos.cpp harness.cpp reductions.cpp transforms.cpp vectors.cpp)
set_target_properties(mpi_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(mpi_test PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks)

foreach(part statements algorithms)
    vexlite_test(mpi_array_${part}_test NO_REGISTER LIBRARIES vexlite::mpi SOURCES array_${part}.cpp harness.cpp)
    set_target_properties(mpi_array_${part}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

# For Open MPI: more ranks than cores, which yield while they wait, on this machine alone.
set(one_machine OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_oob_tcp_if_include=lo
    # The same for version 5, whose launcher has variables of its own.
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none)
set(ranks ${MPIEXEC_NUMPROC_FLAG})
set(program $<TARGET_FILE:mpi_test>)

function(mpi_job name)
    cmake_parse_arguments(PARSE_ARGV 1 job "" "" "ARGUMENTS;ENVIRONMENT")
    vexlite_register_test(${name} ${MPIEXEC_EXECUTABLE} DRIVER pocl ARGUMENTS ${job_ARGUMENTS}
        ENVIRONMENT ${one_machine} ${job_ENVIRONMENT})
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
endfunction()

mpi_job(mpi ARGUMENTS ${ranks} 4 ${program})
foreach(part statements algorithms)
    mpi_job(mpi_array_${part} ARGUMENTS ${ranks} 4 $<TARGET_FILE:mpi_array_${part}_test>)
endforeach()
mpi_job(mpi_gpu_shape ENVIRONMENT VEXLITE_SHAPE=gpu
    ARGUMENTS ${ranks} 4 ${program} --run_test=transforms/transforms_nest_and_work_in_place_in_two_buffers)
mpi_job(mpi_two_devices ENVIRONMENT "POCL_DEVICES=pthread pthread"
    ARGUMENTS ${ranks} 3 ${program} --run_test=devices/ranks_take_turns_among_two_devices)
set(mixed ${program} --run_test=devices/the_last_rank_is_on_clover)
mpi_job(mpi_pocl_and_clover
    ARGUMENTS ${ranks} 2 ${mixed} : ${ranks} 1 ${CMAKE_COMMAND} -E env OCL_ICD_VENDORS=mesa.icd LP_CL=1 ${mixed})
# After the main job, PoCL has most of the kernels in its cache.
set_tests_properties(mpi_pocl_and_clover PROPERTIES DEPENDS mpi LABELS "drivers;pocl;clover")

function(example_agrees name)
    vexlite_register_test(mpi_${name} /usr/bin/python3 DRIVER pocl ENVIRONMENT ${one_machine} ARGUMENTS
        ${CMAKE_CURRENT_SOURCE_DIR}/examples_agree.py ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:${name}> $<TARGET_FILE:mpi_${name}> ${ARGN})
endfunction()

if(VEXLITE_BUILD_EXAMPLES)
    example_agrees(heat --size 6 --time 0.03)
endif()
if(VEXLITE_BUILD_EXAMPLES AND NOT VEXLITE_TEST_QUICK)
    example_agrees(cylinder --size 16 --steps 10)
    mpi_job(mpi_conjugate_gradient ARGUMENTS ${ranks} 3 $<TARGET_FILE:mpi_conjugate_gradient> --side 15)
    mpi_job(mpi_vorticity ARGUMENTS ${ranks} 2 $<TARGET_FILE:mpi_vorticity> --size 18 --time 0.1)
endif()

add_test(NAME mpi_mistakes COMMAND ${CMAKE_COMMAND}
    "-DCOMPILE=${CMAKE_CXX_COMPILER};-std=c++20;-I$<JOIN:$<TARGET_PROPERTY:mpi_test,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)

add_custom_target(mpi_sweep
    COMMAND ${CMAKE_COMMAND} -E env ${one_machine} ${MPIEXEC_EXECUTABLE} ${ranks} 4 ${program} --run_test=transforms/sweep
    COMMAND ${CMAKE_COMMAND} -E env ${one_machine} ${MPIEXEC_EXECUTABLE} ${ranks} 2 ${program}
        --run_test=devices/a_message_of_more_than_2_gib
    COMMENT "Comparing more distributed transforms with FFTW, and sending 2 GiB")
