add_library(tb_workbench STATIC Workbench.cpp)
target_link_libraries(tb_workbench PUBLIC tb_support tb_ui Qt6::Test)

set(suites tst_Accessibility tst_Capture tst_Devices tst_Editor tst_Import tst_RandomWalk tst_Recovery tst_Sampler
    tst_Viewer tst_Window)
foreach(name IN LISTS suites ITEMS tst_Endurance)
    add_executable(${name} ${name}.cpp)
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE tb_workbench)
endforeach()
foreach(name IN LISTS suites)
    add_test(NAME ui.${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(ui.${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()
