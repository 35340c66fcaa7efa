# Both take their command line, and one its kernel, from the tools.
if(NOT TARGET tool_common)
    message(STATUS "without the tuner's benchmarks, which need VEXLITE_BUILD_EXAMPLES")
    return()
endif()
vexlite_program(replay_searches SOURCES replay_searches.cpp LIBRARIES tool_common)

if(VEXLITE_COMPARE_CLBLAST AND CLBLAST_INCLUDE_DIR AND clblast_LIBRARY)
    vexlite_program(tuned_gemm SOURCES tuned_gemm.cpp LIBRARIES tool_common ${clblast_LIBRARY})
    target_include_directories(tuned_gemm SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
endif()
