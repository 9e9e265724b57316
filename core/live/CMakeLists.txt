file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(live SOURCES ${sources} PUBLIC tb_capture tb_document PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(tb_live PRIVATE TEXELBENCH_VERSION="${PROJECT_VERSION}")
