if(NOT TARGET driver_check)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tools/check check)
endif()

# Each case needs its own driver. Run shim_controls/intel and /nvidia by hand, where those are installed.
vexlite_test(probes_test SOURCES accuracy.cpp checker.cpp controls.cpp LIBRARIES driver_check NO_REGISTER)
set_target_properties(probes_test PROPERTIES UNITY_BUILD ON)
vexlite_register_test(numerics_checker probes_test DRIVER pocl ARGUMENTS --run_test=checker)
vexlite_register_test(numerics_replacements probes_test DRIVER pocl ARGUMENTS --run_test=replacements)
foreach(driver pocl clover rusticl oclgrind)
    vexlite_register_test(numerics_controls_${driver} probes_test DRIVER ${driver}
        ARGUMENTS --run_test=shim_controls/every_shim_has_one,${driver})
endforeach()
vexlite_register_test(numerics_emulated_operations probes_test DRIVER rusticl
    ARGUMENTS --run_test=emulation/each_operation_is_accurate_or_refused)
vexlite_register_test(numerics_emulated_contraction probes_test DRIVER pocl
    ARGUMENTS --run_test=emulation/it_survives_contraction)

vexlite_test(emulation_test SOURCES emulation.cpp NO_REGISTER)
vexlite_register_test(numerics_emulated_programs emulation_test DRIVER rusticl)
