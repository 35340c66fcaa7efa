add_executable(collision main.cpp with_let.cpp with_names.cpp)
target_link_libraries(collision PRIVATE vexlite::compiled)
