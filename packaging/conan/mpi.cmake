# MPI is the machine's own, not a Conan package, so vexlite::mpi finds it here.
if("mpi" IN_LIST vexlite_FIND_COMPONENTS)
    find_package(MPI REQUIRED COMPONENTS CXX)
else()
    find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
    target_link_libraries(vexlite::mpi INTERFACE MPI::MPI_CXX)
endif()
