set(sources devices.cpp errors.cpp expressions.cpp locale.cpp named_values.cpp own_stage.cpp reductions.cpp
    reuse.cpp sizes.cpp user_code.cpp vectors.cpp views.cpp)

add_library(second_unit STATIC second_unit.cpp)
target_link_libraries(second_unit PRIVATE vexlite_test_options vexlite::compiled)
target_precompile_headers(second_unit REUSE_FROM vexlite_test_header)

# Each translation unit compiles the same templates again, so the files are built as one.
vexlite_test(core_test SOURCES ${sources} LIBRARIES driver_model second_unit)
set_target_properties(core_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Two files that each hold the whole runtime must link. The source's property holds for the sanitized test too.
set_source_files_properties(second_unit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
vexlite_test(header_only_test SOURCES user_code.cpp second_unit.cpp HEADER_ONLY)
vexlite_test(property_test SOURCES property.cpp)
target_compile_definitions(property_test PRIVATE STATEMENTS=$<IF:$<BOOL:${VEXLITE_TEST_QUICK}>,8,20>)

vexlite_register_test(core_gpu_shape core_test ENVIRONMENT VEXLITE_SHAPE=gpu
    ARGUMENTS --run_test=expressions,named_values,reductions,sizes,user_functions,views)
vexlite_register_test(core_beyond_32_bits core_test ARGUMENTS --run_test=beyond_32_bits)
vexlite_register_test(core_beyond_32_bits_gpu_shape core_test ENVIRONMENT VEXLITE_SHAPE=gpu
    ARGUMENTS --run_test=beyond_32_bits/positions)

foreach(shape cpu gpu)
    vexlite_register_test(core_oclgrind_${shape}_shape core_test DRIVER oclgrind ENVIRONMENT VEXLITE_SHAPE=${shape}
        ARGUMENTS --run_test=expressions,reductions,sizes,user_functions,views --run_test=!@long)
endforeach()
# Passes only on a report that the pattern for failures also matches.
vexlite_register_test(oclgrind_reports_are_noticed core_test DRIVER oclgrind ARGUMENTS --run_test=deliberate_race)
get_test_property(oclgrind_reports_are_noticed FAIL_REGULAR_EXPRESSION report)
set_tests_properties(oclgrind_reports_are_noticed PROPERTIES
    FAIL_REGULAR_EXPRESSION "failure is detected" PASS_REGULAR_EXPRESSION "${report}")

add_test(NAME make_comma_locale COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
vexlite_register_test(core_comma_locale core_test ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR}
    ARGUMENTS --run_test=comma_decimal_locale)
set_tests_properties(make_comma_locale PROPERTIES FIXTURES_SETUP comma_locale)
set_tests_properties(core_comma_locale PROPERTIES FIXTURES_REQUIRED comma_locale)

# Sanitized programs run on PoCL, since GPU drivers map memory where the sanitizers keep their shadow.
function(sanitized_test name sanitizers)
    vexlite_test(${name} ${ARGN} NO_REGISTER HEADER_ONLY)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${name} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
endfunction()

option(VEXLITE_TEST_SANITIZERS "Also test under the address, undefined-behaviour and thread sanitizers" ON)
if(VEXLITE_TEST_SANITIZERS AND NOT VEXLITE_TEST_QUICK)
    sanitized_test(core_sanitized address,undefined SOURCES ${sources} second_unit.cpp LIBRARIES driver_model)
    vexlite_register_test(core_sanitized core_sanitized DRIVER pocl
        ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt)
    # After the plain run, PoCL has the kernels in its cache.
    set_tests_properties(core_sanitized PROPERTIES DEPENDS core_test)

    sanitized_test(threads_sanitized thread SOURCES threads.cpp)
    vexlite_register_test(threads_sanitized threads_sanitized DRIVER pocl)
endif()
