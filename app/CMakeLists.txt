texelbench_module(app SOURCES Backends.cpp PUBLIC tb_device PRIVATE tb_cpu tb_cuda tb_opencl)
target_compile_definitions(tb_app PUBLIC TEXELBENCH_VERSION="${PROJECT_VERSION}")

add_library(tb_verbs STATIC
    cli/ArrayOptions.cpp cli/DescriptorQuestion.cpp cli/EditSteps.cpp cli/Invocation.cpp cli/Outputs.cpp cli/Picture.cpp
    cli/Report.cpp cli/SamplerOptions.cpp cli/verbs/Bench.cpp cli/verbs/Buffer.cpp cli/verbs/Capture.cpp cli/verbs/Check.cpp
    cli/verbs/Code.cpp cli/verbs/Convert.cpp cli/verbs/Devices.cpp cli/verbs/Diff.cpp cli/verbs/Edit.cpp
    cli/verbs/Info.cpp cli/verbs/Limits.cpp cli/verbs/Render.cpp cli/verbs/Sample.cpp cli/verbs/Stats.cpp)
target_link_libraries(tb_verbs PUBLIC tb_app tb_workflows nlohmann_json::nlohmann_json)

add_executable(texelbench-cli cli/main.cpp cli/CommandLine.cpp cli/Watchdog.cpp)
target_link_libraries(texelbench-cli PRIVATE tb_verbs CLI11::CLI11)
# CLI11 is slow to compile, and only this file sees it.
set_source_files_properties(cli/CommandLine.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

add_executable(write-manuals manual/main.cpp)
target_link_libraries(write-manuals PRIVATE tb_verbs)
set_target_properties(write-manuals PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT texelbench-cli.1 texelbench-cli.bash _texelbench-cli COMMAND write-manuals DEPENDS write-manuals)
add_custom_target(manuals ALL DEPENDS texelbench-cli.1)

add_executable(texelbench gui/main.cpp)
target_link_libraries(texelbench PRIVATE tb_app tb_ui)

if(TEXELBENCH_HAS_NVRTC)
    add_executable(texelbench-kernel-runner kernel/main.cpp)
    target_link_libraries(texelbench-kernel-runner PRIVATE tb_cuda tb_workflows)
    add_dependencies(texelbench texelbench-kernel-runner)
    add_dependencies(texelbench-cli texelbench-kernel-runner)
endif()

if(TEXELBENCH_HAS_CUDA)
    add_subdirectory(agent)
endif()
