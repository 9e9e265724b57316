cmake_minimum_required(VERSION 3.25)
project(Texelbench VERSION 0.2.0 DESCRIPTION "A workbench for CUDA arrays and textures" LANGUAGES C CXX)

option(TEXELBENCH_CUDA "Build the CUDA back end where nvcc is found" ON)
option(TEXELBENCH_TESTS "Build the tests" ON)
option(TEXELBENCH_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

# Ninja starts jobs in this order, and the window's are the longest.
add_subdirectory(ui)
add_subdirectory(core)
add_subdirectory(app)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
if(TEXELBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
