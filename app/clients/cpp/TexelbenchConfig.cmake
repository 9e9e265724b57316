# find_package(Texelbench), then target_link_libraries(my-program PRIVATE Texelbench::Texelbench).
# The target has only the header, and tells it where the program is.
if(NOT TARGET Texelbench::Texelbench)
    get_filename_component(texelbench_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    # This file works where it is installed, and where it lies in a checkout.
    if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/texelbench.h")
        set(texelbench_headers "${CMAKE_CURRENT_LIST_DIR}")
        set(texelbench_program "${texelbench_prefix}/build/release/bin/texelbench")
    else()
        set(texelbench_headers "${texelbench_prefix}/include")
        set(texelbench_program "${texelbench_prefix}/bin/texelbench")
    endif()
    add_library(Texelbench::Texelbench INTERFACE IMPORTED)
    set_target_properties(Texelbench::Texelbench PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${texelbench_headers}"
        INTERFACE_COMPILE_FEATURES "cxx_std_17"
        INTERFACE_COMPILE_DEFINITIONS "TEXELBENCH_PROGRAM=\"${texelbench_program}\""
        INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")
    unset(texelbench_prefix)
    unset(texelbench_headers)
    unset(texelbench_program)
endif()
