# texelbench_module(NAME [SOURCES file...] [PUBLIC target...] [PRIVATE target...])
#
# Makes the current folder the library tb_NAME. Its headers are included as "NAME/Header.h" through a link that only
# its dependents have on their include path, so a dependency that is not declared here fails to compile.
function(texelbench_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;PUBLIC;PRIVATE")
    set(include_root ${PROJECT_BINARY_DIR}/modules/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
    if(module_SOURCES)
        add_library(tb_${name} STATIC ${module_SOURCES})
        target_include_directories(tb_${name} PUBLIC ${include_root})
        target_link_libraries(tb_${name} PUBLIC ${module_PUBLIC} PRIVATE ${module_PRIVATE})
    else()
        add_library(tb_${name} INTERFACE)
        target_include_directories(tb_${name} INTERFACE ${include_root})
        target_link_libraries(tb_${name} INTERFACE ${module_PUBLIC})
    endif()
endfunction()

# texelbench_compile_apart(file... [OPTIONS option...])
#
# Keeps files out of their target's unity units and precompiled header. For clang-tidy they stay in, since it spends
# most of its time on each unit's headers.
function(texelbench_compile_apart)
    cmake_parse_arguments(PARSE_ARGV 0 apart "" "" "OPTIONS")
    if(NOT TEXELBENCH_LINT)
        set_source_files_properties(${apart_UNPARSED_ARGUMENTS} PROPERTIES
            SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
        set_property(SOURCE ${apart_UNPARSED_ARGUMENTS} APPEND PROPERTY COMPILE_OPTIONS ${apart_OPTIONS})
    endif()
endfunction()

# For code that does no heavy work. -O0 would be slower to compile, because it emits every inline function. GCC spends
# another tenth less without these passes.
set(TEXELBENCH_LIGHT_OPTIMIZATION -Og)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT TEXELBENCH_LINT)
    list(APPEND TEXELBENCH_LIGHT_OPTIMIZATION -fno-tree-ccp -fno-tree-copy-prop -fno-tree-fre -fno-tree-ter
        -fno-tree-sink -fno-tree-slsr -fno-forward-propagate -fno-cprop-registers -fno-dce -fno-compare-elim
        -fno-guess-branch-probability -fno-shrink-wrap -fno-reorder-blocks -fno-combine-stack-adjustments
        -fno-ipa-pure-const -fno-ipa-reference -fno-ipa-profile -fno-ipa-modref -fira-region=one
        -fira-algorithm=priority)
    # Without them, it finds this in branches of std::string that are never taken.
    list(APPEND TEXELBENCH_LIGHT_OPTIMIZATION -Wno-stringop-overread)
endif()

# The standard headers that nearly every file includes. Parsing them once saves a second or two for each unit.
set(TEXELBENCH_COMMON_HEADERS <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <ranges> <set> <span> <string> <thread> <variant> <vector> <fmt/format.h> <tl/expected.hpp>)

# Makes a text file available to TARGET as a string literal: #include "NAME.inc".
function(texelbench_embed_text target name path)
    file(READ ${path} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
