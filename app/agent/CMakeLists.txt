find_path(CUPTI_HEADER_DIR cupti.h HINTS ${CUDA_HEADER_DIR} ${CUDA_HEADER_DIR}/../extras/CUPTI/include
    ${CUDA_HEADER_DIR}/../../../extras/CUPTI/include)
if(NOT CUPTI_HEADER_DIR)
    message(STATUS "cupti.h was not found: building without Capture.")
    return()
endif()

# The agent lives in other people's programs, which may have any version of fmt, oneTBB or the C++ runtime loaded. So it
# compiles the few files of core that it needs itself, needs only the C library, and exports only its entry points.
set(borrowed
    backends/cuda/Compatibility.cpp
    base/Error.cpp base/Fields.cpp base/HostBuffer.cpp base/Json.cpp base/JsonReader.cpp base/NumberText.cpp
    base/SystemMemory.cpp base/Text.cpp capture/KernelPattern.cpp capture/KernelSignature.cpp capture/TypeGuess.cpp
    model/ApiFormatNames.cpp model/Descriptor.cpp model/DescriptorText.cpp model/DriverVersions.cpp model/Flags.cpp
    model/Format.cpp model/FormatNames.cpp model/HostImage.cpp model/Layout.cpp model/Primaries.cpp model/Tags.cpp
    model/ValueRules.cpp
    io/ArrayDescription.cpp io/Encoder.cpp io/FileAccess.cpp io/Folders.cpp io/OutputFile.cpp io/StagingFolder.cpp
    io/StoredFormat.cpp io/TagsJson.cpp io/codecs/Embedded.cpp io/codecs/GraphicsFormats.cpp io/codecs/Ktx2Writer.cpp)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/core/)
file(GLOB agent_sources CONFIGURE_DEPENDS *.cpp)
add_library(texelbench-agent MODULE ${agent_sources} ${borrowed})
set_target_properties(texelbench-agent PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} CXX_VISIBILITY_PRESET hidden UNITY_BUILD_BATCH_SIZE 48)
target_include_directories(texelbench-agent PRIVATE
    $<TARGET_PROPERTY:tb_io,INTERFACE_INCLUDE_DIRECTORIES> ${PROJECT_BINARY_DIR}/modules/app ${PROJECT_BINARY_DIR}/modules/capture
    ${PROJECT_BINARY_DIR}/modules/cuda ${PROJECT_BINARY_DIR}/core/backends/cuda/generated)
target_include_directories(texelbench-agent SYSTEM PRIVATE ${CUDA_HEADER_DIR} ${CUPTI_HEADER_DIR} ${XXHASH_HEADER_DIR})

target_compile_options(texelbench-agent PRIVATE -ffunction-sections -fdata-sections $<$<CONFIG:Release>:-O1>)
# Only the hashing of snapshots gains from more.
texelbench_compile_apart(Snapshots.cpp OPTIONS $<$<CONFIG:Release>:-O2>)
target_link_libraries(texelbench-agent PRIVATE
    tl::expected fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(texelbench-agent PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,-z,defs,-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(texelbench texelbench-agent)
add_dependencies(texelbench-cli texelbench-agent)

# Its kernels are loaded through the driver, since a second runtime in the program would have contexts of its own. The
# PTX serves a program that runs on a newer GPU than we were built for.
set(checks ${CMAKE_CURRENT_BINARY_DIR}/Checks.fatbin)
set(checks_targets "")
foreach(each ${CMAKE_CUDA_ARCHITECTURES})
    if(each MATCHES "^([0-9]+)[af]?-virtual$")
        list(APPEND checks_targets -gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
    elseif(each MATCHES "^([0-9]+)")
        list(APPEND checks_targets -gencode=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1}
             -gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
    else()
        list(APPEND checks_targets -arch=${each})
    endif()
endforeach()
if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND checks_targets -ccbin=${CMAKE_CUDA_HOST_COMPILER})
endif()
if(TEXELBENCH_WERROR)
    list(APPEND checks_targets -Werror=all-warnings)
endif()
separate_arguments(checks_flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
add_custom_command(OUTPUT ${checks} DEPENDS Checks.cu CheckJob.h ${PROJECT_SOURCE_DIR}/core/capture/UsualNan.h VERBATIM
    COMMAND ${CMAKE_CUDA_COMPILER} -fatbin -std=c++20 -Wno-deprecated-gpu-targets ${checks_flags} ${checks_targets}
            --expt-relaxed-constexpr -I${PROJECT_SOURCE_DIR}/core/capture -o ${checks} ${CMAKE_CURRENT_SOURCE_DIR}/Checks.cu)
set_source_files_properties(CheckKernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON OBJECT_DEPENDS ${checks}
    COMPILE_DEFINITIONS TEXELBENCH_CHECKS_FATBIN="${checks}")

cmake_path(GET CUPTI_HEADER_DIR PARENT_PATH cupti_root)
file(STRINGS ${CUDA_HEADER_DIR}/cuda.h cuda_version REGEX "^#define CUDA_VERSION ")
string(REGEX REPLACE ".* ([0-9]+)[0-9][0-9][0-9]$" "\\1" cuda_major "${cuda_version}")
set_property(SOURCE ${PROJECT_SOURCE_DIR}/core/capture/Cupti.cpp TARGET_DIRECTORY tb_capture
    PROPERTY COMPILE_DEFINITIONS TEXELBENCH_CUPTI_ROOT="${cupti_root}" TEXELBENCH_CUDA_MAJOR=${cuda_major})
