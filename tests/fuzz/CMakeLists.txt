# Every build compiles the entry, so that it stays correct and is linted; only the "fuzz" preset links it.
add_library(tb_fuzz OBJECT Fuzz.cpp)
target_link_libraries(tb_fuzz PUBLIC tb_live)
target_include_directories(tb_fuzz PRIVATE ..)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
    add_custom_target(fuzzers)
    foreach(name astc buffer cube dds flo frame hdr ktx ktx2 metadata npy npz png pnm pt raw safetensors series tga y4m)
        add_executable(fuzz-${name})
        target_link_libraries(fuzz-${name} PRIVATE tb_fuzz)
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
        add_dependencies(fuzzers fuzz-${name})
    endforeach()
endif()
