# Two builds of one plugin, which hold all the code that they run and can really be unloaded.
foreach(sign plus minus)
    add_library(plugin_${sign} MODULE plugin.cpp)
    target_compile_definitions(plugin_${sign} PRIVATE SIGN_${sign})
    target_compile_options(plugin_${sign} PRIVATE -fvisibility=hidden $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    target_link_libraries(plugin_${sign} PRIVATE vexlite_test_options vexlite::vexlite)
endforeach()

vexlite_test(process_test SOURCES lifetime.cpp memory.cpp ownership.cpp LIBRARIES driver_model ${CMAKE_DL_LIBS} NO_REGISTER)
set_target_properties(process_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(process_test plugin_plus plugin_minus)

vexlite_register_test(process_pocl process_test DRIVER pocl
    ENVIRONMENT PLUS=$<TARGET_FILE:plugin_plus> MINUS=$<TARGET_FILE:plugin_minus>)
vexlite_register_test(process process_test ARGUMENTS --run_test=ownership,memory/work_starts_unasked_and_is_bounded)
foreach(driver clover rusticl)
    vexlite_register_test(process_${driver} process_test DRIVER ${driver}
        ARGUMENTS --run_test=ownership,memory/work_starts_unasked_and_is_bounded)
endforeach()
