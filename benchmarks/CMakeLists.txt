find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

add_executable(compare
    array_formulas.cpp catalogue.cpp formulas.cpp grouping.cpp json.cpp main.cpp measure.cpp opencl_operands.cpp options.cpp peers.cpp problem.cpp
    properties.cpp reference.cpp table.cpp targets.cpp peers/hand_written.cpp peers/standard_library.cpp
    peers/vexlite.cpp peers/vexlite/axes.cpp peers/vexlite/random.cpp peers/vexlite/solver.cpp
    peers/vexlite/sorting.cpp peers/vexlite/sparse.cpp peers/vexlite/stencil.cpp peers/vexlite/transform.cpp
    peers/vexlite/vector.cpp peers/lattice.cpp peers/vexlite/arrays.cpp peers/vexlite/grouping.cpp peers/vexlite/lattice.cpp)
target_include_directories(compare PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(compare PRIVATE CL_TARGET_OPENCL_VERSION=120 COMPARE_WISDOM="${CMAKE_CURRENT_BINARY_DIR}/fftw-wisdom")
target_link_libraries(compare PRIVATE vexlite::compiled CLI11::CLI11 nlohmann_json::nlohmann_json)

# Builds peers/<name>.cpp in, unless VEXLITE_COMPARE_<NAME> is off or the header or a library is missing.
function(add_peer name header)
    string(TOUPPER ${name} upper)
    option(VEXLITE_COMPARE_${upper} "Compare with ${name} if it is installed" ON)
    if(NOT VEXLITE_COMPARE_${upper})
        return()
    endif()
    find_path(${upper}_INCLUDE_DIR ${header} HINTS ${Boost_INCLUDE_DIRS} PATH_SUFFIXES vkFFT VkFFT)
    set(libraries)
    foreach(library IN LISTS ARGN)
        find_library(${library}_LIBRARY ${library})
        list(APPEND libraries ${${library}_LIBRARY})
    endforeach()
    if("${${upper}_INCLUDE_DIR};${libraries}" MATCHES NOTFOUND)
        message(STATUS "compare: without ${name}, which is not installed")
        return()
    endif()
    message(STATUS "compare: with ${name}")
    target_sources(compare PRIVATE peers/${name}.cpp)
    target_compile_definitions(compare PRIVATE COMPARE_HAS_${upper})
    target_include_directories(compare SYSTEM PRIVATE ${${upper}_INCLUDE_DIR})
    target_link_libraries(compare PRIVATE ${libraries})
endfunction()

add_peer(boost_compute boost/compute.hpp)
add_peer(clblast clblast.h clblast)
add_peer(clfft clFFT.h clFFT)
add_peer(vkfft vkFFT.h)
# FFTW is also the reference for transforms, hence all three precisions.
add_peer(fftw fftw3.h fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)
# Lets the loop that takes magnitudes after FFTW vectorise.
set_source_files_properties(peers/fftw.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>)

find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    target_sources(compare PRIVATE peers/openmp.cpp peers/openmp_grouping.cpp)
    target_compile_definitions(compare PRIVATE COMPARE_HAS_OPENMP)
    target_link_libraries(compare PRIVATE OpenMP::OpenMP_CXX)
endif()

option(VEXLITE_COMPARE_CUDA "Compare with NVIDIA's libraries if CUDA is installed" ON)
set(VEXLITE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures that the CUDA peers are built for")
if(VEXLITE_COMPARE_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
endif()
if(VEXLITE_COMPARE_CUDA AND CMAKE_CUDA_COMPILER)
    message(STATUS "compare: with CUDA, for architecture ${VEXLITE_CUDA_ARCHITECTURES}")
    set(CMAKE_CUDA_ARCHITECTURES ${VEXLITE_CUDA_ARCHITECTURES})
    enable_language(CUDA)
    find_package(CUDAToolkit 12.6 REQUIRED)
    add_library(compare_cuda STATIC peers/cuda_operands.cu peers/cuda_grouping.cu peers/cuda_vector.cu peers/cufft.cu peers/cusparse.cu
        peers/cuda_solvers.cu)
    target_include_directories(compare_cuda PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_features(compare_cuda PRIVATE cuda_std_17)
    target_compile_options(compare_cuda PRIVATE --expt-relaxed-constexpr --extended-lambda)
    target_link_libraries(compare_cuda PRIVATE CUDA::cublas CUDA::cufft CUDA::curand CUDA::cusparse CUDA::nvrtc CUDA::cudart_static)
    target_compile_definitions(compare PRIVATE COMPARE_HAS_CUDA)
    target_link_libraries(compare PRIVATE compare_cuda)
endif()

add_subdirectory(collision)
add_subdirectory(matmul)
add_subdirectory(mpi)
add_subdirectory(solvers)
add_subdirectory(startup)
add_subdirectory(tuning)
