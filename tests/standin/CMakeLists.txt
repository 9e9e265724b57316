# A stand-in for the NVIDIA driver, in bin/standin. tests/cli/standin.py tells how to use it.
set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/standin)
add_library(standin-card SHARED Card.cpp Idle.cpp)
set_target_properties(standin-card PROPERTIES OUTPUT_NAME cuda-behind LIBRARY_OUTPUT_DIRECTORY ${folder} UNITY_BUILD OFF)
target_include_directories(standin-card PRIVATE $<TARGET_PROPERTY:tb_cuda,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(standin-driver SHARED Front.cpp)
set_target_properties(standin-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${folder})
target_link_libraries(standin-driver PRIVATE standin-card ${CMAKE_DL_LIBS})
# With new tags, LD_LIBRARY_PATH can put a real driver in the card's place.
target_link_options(standin-driver PRIVATE LINKER:--no-as-needed,--enable-new-dtags)
foreach(library standin-card standin-driver)
    target_include_directories(${library} SYSTEM PRIVATE ${CUDA_HEADER_DIR})
endforeach()

# The runtime works only with a real driver. This command line overlooks that, so its kernels run and do nothing.
add_executable(standin-cli NoKernels.cpp $<TARGET_OBJECTS:texelbench-cli>)
set_target_properties(standin-cli PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_libraries(standin-cli PRIVATE tb_verbs)
target_link_options(standin-cli PRIVATE LINKER:--wrap=cudaGetLastError)
add_dependencies(standin-cli standin-driver texelbench-cli)
