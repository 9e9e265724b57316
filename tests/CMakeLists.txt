find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

# Optimizing the tests would cost more time than it saves.
add_compile_options(-O0)
# A program can share a library's precompiled header only if both are compiled alike.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
add_subdirectory(support)
add_subdirectory(fuzz)
if(TEXELBENCH_HAS_CUDA)
    add_subdirectory(standin)
endif()

function(texelbench_gtest folder)
    set(name tst_${folder})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE tb_support GTest::gmock_main)
    target_precompile_headers(${name} REUSE_FROM tb_support)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

texelbench_gtest(core)
texelbench_gtest(conformance)

# With few dependencies, so that it builds quickly under ThreadSanitizer.
add_executable(tst_queue threads/tst_Queue.cpp)
target_link_libraries(tst_queue PRIVATE tb_cpu tb_document GTest::gtest_main)
add_test(NAME threads.tst_Queue COMMAND tst_queue)

# Speed targets need the hardware that they name, so CTest does not run these.
add_executable(tst_benchmarks
    benchmarks/tst_CopySpeed.cpp benchmarks/tst_FileSpeed.cpp
    benchmarks/tst_LargeArrays.cpp benchmarks/tst_KernelSpeed.cpp benchmarks/tst_SliceSpeed.cpp benchmarks/tst_ViewSpeed.cpp)
target_link_libraries(tst_benchmarks PRIVATE tb_support GTest::gmock_main)
target_precompile_headers(tst_benchmarks REUSE_FROM tb_support)
if(CUPTI_HEADER_DIR)
    target_sources(tst_benchmarks PRIVATE benchmarks/tst_LongestLaunch.cpp)
    target_include_directories(tst_benchmarks SYSTEM PRIVATE ${CUDA_HEADER_DIR} ${CUPTI_HEADER_DIR})
endif()

# The first python3 on the PATH may not be the one that the distribution's packages are for.
function(has_test_modules result candidate)
    execute_process(COMMAND ${candidate} -c "import numpy, PIL" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(TEST_PYTHON python3 HINTS /usr/bin VALIDATOR has_test_modules)

# A user's program, which finds the client as theirs does.
find_package(Texelbench REQUIRED PATHS ${PROJECT_SOURCE_DIR}/app/clients/cpp NO_DEFAULT_PATH)
add_executable(live-host live/host.cpp)
set_target_properties(live-host PROPERTIES CXX_STANDARD 17)
target_link_libraries(live-host PRIVATE Texelbench::Texelbench)
add_subdirectory(ui)

file(GLOB cli_tests CONFIGURE_DEPENDS cli/tst_*.py)
foreach(script IN LISTS cli_tests)
    cmake_path(GET script STEM name)
    add_test(NAME cli.${name} COMMAND ${TEST_PYTHON} -B ${script})
    set_tests_properties(cli.${name} PROPERTIES
        ENVIRONMENT TEXELBENCH_CLI=$<TARGET_FILE:texelbench-cli> SKIP_RETURN_CODE 77)
endforeach()
