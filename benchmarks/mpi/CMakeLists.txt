find_library(fftw3f_mpi_LIBRARY fftw3f_mpi)
find_library(fftw3f_LIBRARY fftw3f)
if(NOT TARGET vexlite::mpi OR NOT fftw3f_mpi_LIBRARY)
    message(STATUS "compare_mpi: not built, as MPI or FFTW's MPI library is not installed")
    return()
endif()

# Built only when it is named, because it compiles every operation twice over.
add_executable(compare_mpi EXCLUDE_FROM_ALL main.cpp)
target_include_directories(compare_mpi PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(compare_mpi PRIVATE vexlite::mpi CLI11::CLI11 ${fftw3f_mpi_LIBRARY} ${fftw3f_LIBRARY})
