# Tests of what the host's compiler makes of the headers.

set(flags -std=c++20 "-I$<JOIN:$<TARGET_PROPERTY:vexlite,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
foreach(folder IN LISTS MPI_CXX_INCLUDE_DIRS)
    list(APPEND flags -isystem${folder})
endforeach()

foreach(script layers mistakes array_mistakes)
    add_test(NAME ${script} COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${CMAKE_CXX_COMPILER};${flags}"
        -DPROJECT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
endforeach()

add_test(NAME documentation COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${CMAKE_CXX_COMPILER};${flags}"
    "-DLIBRARIES=$<TARGET_FILE:vexlite_compiled>;${OpenCL_LIBRARY};-pthread" -DPROJECT=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/documentation.cmake)

foreach(compiler g++ clang++)
    add_test(NAME long_sum_${compiler} COMMAND_EXPAND_LISTS
        COMMAND ${compiler} "${flags}" -fsyntax-only ${CMAKE_CURRENT_SOURCE_DIR}/long_sum.cpp)
endforeach()

find_path(QT_INCLUDE_DIR QtCore/QtCore PATH_SUFFIXES qt5)
add_test(NAME foreign_macros COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CXX_COMPILER} "${flags}" -fPIC -isystem${QT_INCLUDE_DIR}
    -fsyntax-only ${CMAKE_CURRENT_SOURCE_DIR}/macros.cpp)

add_test(NAME sanitized_constants COMMAND_EXPAND_LISTS COMMAND g++ "${flags}" -fsanitize=undefined -fsyntax-only
    ${CMAKE_CURRENT_SOURCE_DIR}/sanitized.cpp)

# Never built: it gives lint the flags.
add_library(foreign_macros OBJECT EXCLUDE_FROM_ALL macros.cpp sanitized.cpp)
target_include_directories(foreign_macros SYSTEM PRIVATE ${QT_INCLUDE_DIR})
set_target_properties(foreign_macros PROPERTIES POSITION_INDEPENDENT_CODE ON)
