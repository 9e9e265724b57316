file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(edits
    SOURCES ${sources}
    PUBLIC tb_import
    PRIVATE tb_cpu)
