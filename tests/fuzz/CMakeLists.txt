# Every build compiles the entry, so that it stays correct and is linted; only the "fuzz" preset links it.
add_library(tb_fuzz OBJECT Fuzz.cpp FuzzOwnFormats.cpp)
target_link_libraries(tb_fuzz PUBLIC tb_bench tb_cpu tb_edits tb_live tb_recovery)
target_include_directories(tb_fuzz PRIVATE .. ${PROJECT_SOURCE_DIR}/app)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE tb_fuzz)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
