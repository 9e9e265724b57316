file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(batch
    SOURCES ${sources}
    PUBLIC tb_edits tb_export)
