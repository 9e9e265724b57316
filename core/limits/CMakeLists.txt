file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(limits
    SOURCES ${sources}
    PUBLIC tb_device tb_io)
