set(CMAKE_AUTOMOC ON)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tst_*.cpp)
add_compile_definitions(TEXELBENCH_TEST_PYTHON="${TEST_PYTHON}")

add_executable(tst_ui PaneDriving.cpp ShowingProgram.cpp Suite.cpp Workbench.cpp ${suites})
target_link_libraries(tst_ui PRIVATE tb_support tb_ui Qt6::Test)
target_precompile_headers(tst_ui PRIVATE ${TEXELBENCH_COMMON_HEADERS} <QtTest> <QtWidgets> <gmock/gmock.h>)

if(NOT TEXELBENCH_LINT)
    # Small enough that a change to one suite is quick to try.
    set_target_properties(tst_ui PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
    # The one suite that scripts/sanitize.sh needs.
    add_executable(tst_walk EXCLUDE_FROM_ALL ShowingProgram.cpp Suite.cpp Workbench.cpp tst_RandomWalk.cpp)
    target_link_libraries(tst_walk PRIVATE tb_support tb_ui Qt6::Test)
endif()

list(TRANSFORM suites REPLACE "^tst_(.*)\\.cpp$" "\\1")
# It takes many minutes, and is run by hand.
list(REMOVE_ITEM suites Endurance)
foreach(name IN LISTS suites)
    add_test(NAME ui.tst_${name} COMMAND tst_ui ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(ui.tst_${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()
