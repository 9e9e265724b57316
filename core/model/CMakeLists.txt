file(GLOB sources CONFIGURE_DEPENDS *.cpp rules/*.cpp)
texelbench_module(model
    SOURCES ${sources}
    PUBLIC tb_base tb_texel)
texelbench_embed_text(tb_model H100Profile ${PROJECT_SOURCE_DIR}/resources/profiles/h100.json)
