file(GLOB sources CONFIGURE_DEPENDS *.cpp modes/*.cpp)
texelbench_module(view
    SOURCES ${sources}
    PUBLIC tb_measure
    PRIVATE Qt6::Gui)
