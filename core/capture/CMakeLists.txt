file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(capture
    SOURCES ${sources}
    PUBLIC tb_io tb_device
    PRIVATE nlohmann_json::nlohmann_json Qt6::Core ${CMAKE_DL_LIBS})
target_include_directories(tb_capture SYSTEM PRIVATE ${XXHASH_HEADER_DIR})
# app/agent gives it the place of CUPTI.
set_source_files_properties(Cupti.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
