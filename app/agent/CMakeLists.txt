find_path(CUPTI_HEADER_DIR cupti.h HINTS ${CUDA_HEADER_DIR} ${CUDA_HEADER_DIR}/../extras/CUPTI/include
    ${CUDA_HEADER_DIR}/../../../extras/CUPTI/include)
if(NOT CUPTI_HEADER_DIR)
    message(STATUS "cupti.h was not found: building without Capture.")
    return()
endif()

# The agent lives in other people's programs, which may have any version of fmt, oneTBB or the C++ runtime loaded. So it
# compiles the few files of core that it needs itself, needs only the C library, and exports one function.
set(borrowed
    backends/cuda/Compatibility.cpp
    base/Error.cpp base/Fields.cpp base/HostBuffer.cpp base/Json.cpp base/JsonReader.cpp base/NumberText.cpp
    base/SystemMemory.cpp base/Text.cpp
    model/ApiFormatNames.cpp model/Descriptor.cpp model/DescriptorText.cpp model/DriverVersions.cpp model/Flags.cpp
    model/Format.cpp model/FormatNames.cpp model/HostImage.cpp model/Layout.cpp model/Primaries.cpp model/Tags.cpp
    model/ValueRules.cpp
    io/ArrayDescription.cpp io/Encoder.cpp io/FileAccess.cpp io/Folders.cpp io/OutputFile.cpp io/StagingFolder.cpp
    io/StoredFormat.cpp io/TagsJson.cpp io/codecs/Embedded.cpp io/codecs/GraphicsFormats.cpp io/codecs/Ktx2Writer.cpp)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/core/)
add_library(texelbench-agent MODULE
    CopyTimer.cpp Driver.cpp DriverCalls.cpp EventLog.cpp Injection.cpp LaunchFilter.cpp ProgramStreams.cpp Recorder.cpp
    Records.cpp RuntimeCalls.cpp Snapshots.cpp ${borrowed})
set_target_properties(texelbench-agent PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} CXX_VISIBILITY_PRESET hidden UNITY_BUILD_BATCH_SIZE 48)
target_include_directories(texelbench-agent PRIVATE
    $<TARGET_PROPERTY:tb_io,INTERFACE_INCLUDE_DIRECTORIES> ${PROJECT_BINARY_DIR}/modules/app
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

cmake_path(GET CUPTI_HEADER_DIR PARENT_PATH cupti_root)
file(STRINGS ${CUDA_HEADER_DIR}/cuda.h cuda_version REGEX "^#define CUDA_VERSION ")
string(REGEX REPLACE ".* ([0-9]+)[0-9][0-9][0-9]$" "\\1" cuda_major "${cuda_version}")
set_property(SOURCE ${PROJECT_SOURCE_DIR}/core/capture/Cupti.cpp TARGET_DIRECTORY tb_capture
    PROPERTY COMPILE_DEFINITIONS TEXELBENCH_CUPTI_ROOT="${cupti_root}" TEXELBENCH_CUDA_MAJOR=${cuda_major})
