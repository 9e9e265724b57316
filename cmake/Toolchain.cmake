set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# moc needs only the headers, so it does not have to wait for the libraries.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    # ccache takes precompiled headers only with this setting.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

# Without contraction into fused multiply-adds, the code in core/texel gives the same bits on every back end.
set(cxx_options -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor
    -Wno-missing-field-initializers)
if(TEXELBENCH_WERROR)
    list(APPEND cxx_options -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports these inside std::string and std::optional for correct code.
    list(APPEND cxx_options -Wno-restrict -Wno-maybe-uninitialized)
endif()
# So that ccache can reuse what was compiled with a precompiled header.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND cxx_options -fpch-preprocess)
else()
    list(APPEND cxx_options "SHELL:-Xclang -fno-pch-timestamp")
endif()
# GCC collects its garbage less often, which saves a tenth of its time for about 1 GiB of memory in each job.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT TEXELBENCH_LINT)
    list(APPEND cxx_options --param=ggc-min-expand=400 --param=ggc-min-heapsize=1048576)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
add_compile_definitions(QT_NO_KEYWORDS)
