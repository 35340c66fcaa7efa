vexlite_test(looking_test SOURCES fetching.cpp npy.cpp npy_echo.cpp profile.cpp)
foreach(driver clover rusticl oclgrind)
    vexlite_register_test(looking_${driver} looking_test DRIVER ${driver} ARGUMENTS --run_test=fetching,profiles)
endforeach()

# The system's own Python is the one that has its NumPy.
vexlite_register_test(numpy /usr/bin/python3 ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/against_numpy.py $<TARGET_FILE:looking_test>)
