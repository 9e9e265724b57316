file(GLOB sources CONFIGURE_DEPENDS *.cpp)
texelbench_module(tensor SOURCES ${sources} PUBLIC tb_model)
