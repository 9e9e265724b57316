texelbench_module(app SOURCES Backends.cpp PUBLIC tb_device PRIVATE tb_cpu tb_cuda tb_opencl)
target_compile_definitions(tb_app PUBLIC TEXELBENCH_VERSION="${PROJECT_VERSION}")

file(GLOB verb_sources CONFIGURE_DEPENDS cli/*.cpp cli/verbs/*.cpp)
list(FILTER verb_sources EXCLUDE REGEX "/(main|CommandLine|Watchdog).cpp$")
add_library(tb_verbs STATIC ${verb_sources})
target_link_libraries(tb_verbs PUBLIC tb_app tb_batch tb_bench tb_export tb_limits tb_live tb_userkernel)
target_precompile_headers(tb_verbs REUSE_FROM tb_model)
# The verbs only read options and print, and compile much faster this way.
target_compile_options(tb_verbs PRIVATE "$<$<CONFIG:Release>:${TEXELBENCH_LIGHT_OPTIMIZATION}>")

add_executable(texelbench-cli cli/main.cpp cli/CommandLine.cpp cli/Watchdog.cpp)
target_link_libraries(texelbench-cli PRIVATE tb_verbs CLI11::CLI11)
# CLI11 is slow to compile, and only this file sees it.
texelbench_compile_apart(cli/CommandLine.cpp OPTIONS -O0)

add_executable(write-manuals manual/main.cpp)
target_link_libraries(write-manuals PRIVATE tb_verbs)
set_target_properties(write-manuals PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT texelbench-cli.1 texelbench-cli.bash _texelbench-cli COMMAND write-manuals DEPENDS write-manuals)
add_custom_target(manuals ALL DEPENDS texelbench-cli.1)

# A program can share a library's precompiled header only if both are compiled alike.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
foreach(program texelbench-cli write-manuals)
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-O1>)
    target_precompile_headers(${program} REUSE_FROM tb_model)
endforeach()

add_executable(texelbench gui/main.cpp)
target_link_libraries(texelbench PRIVATE tb_app tb_ui Qt6::Svg)
target_compile_options(texelbench PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(texelbench PRIVATE TEXELBENCH_WINDOW)
target_precompile_headers(texelbench REUSE_FROM tb_ui)

add_executable(texelbench-hdf5 hdf5/LzfFilter.cpp hdf5/main.cpp)
target_link_libraries(texelbench-hdf5 PRIVATE tb_io PkgConfig::Hdf5)
target_compile_options(texelbench-hdf5 PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(texelbench-hdf5 REUSE_FROM tb_model)
add_dependencies(texelbench texelbench-hdf5)
add_dependencies(texelbench-cli texelbench-hdf5)

if(TEXELBENCH_HAS_NVRTC)
    add_executable(texelbench-kernel-runner kernel/main.cpp)
    target_link_libraries(texelbench-kernel-runner PRIVATE tb_cuda tb_userkernel)
    add_dependencies(texelbench texelbench-kernel-runner)
    add_dependencies(texelbench-cli texelbench-kernel-runner)
endif()

if(TEXELBENCH_HAS_CUDA)
    add_subdirectory(agent)
endif()
