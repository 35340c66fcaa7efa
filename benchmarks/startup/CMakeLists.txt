add_executable(startup main.cpp)
target_link_libraries(startup PRIVATE vexlite::vexlite)
# Nearly all of the time measured is the driver's, and a higher level would only lengthen the build.
target_compile_options(startup PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)

add_executable(driver_builds driver_builds.cpp)
target_link_libraries(driver_builds PRIVATE vexlite::compiled)
