file(GLOB sources CONFIGURE_DEPENDS *.cpp jobs/*.cpp)
texelbench_module(engine
    SOURCES ${sources}
    PUBLIC tb_batch tb_bench tb_edits tb_export tb_limits tb_live tb_recovery tb_userkernel tb_view Qt6::Gui)
set_target_properties(tb_engine PROPERTIES AUTOMOC ON)

