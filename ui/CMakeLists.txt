file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
texelbench_module(ui
    SOURCES ${sources}
    PUBLIC tb_engine Qt6::Widgets
    PRIVATE Qt6::Svg)
set_target_properties(tb_ui PROPERTIES AUTOMOC ON)
# Widgets do no heavy work, and compile much faster this way.
target_compile_options(tb_ui PRIVATE "$<$<CONFIG:Release>:${TEXELBENCH_LIGHT_OPTIMIZATION}>")
target_precompile_headers(tb_ui PRIVATE ${TEXELBENCH_COMMON_HEADERS} <QAction> <QApplication> <QBoxLayout> <QCheckBox>
    <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton> <QSpinBox> <QTableView>
    state/Session.h)

# Device.h, Array.h and Document.h refuse to be included under this name.
target_compile_definitions(tb_ui PRIVATE TEXELBENCH_WINDOW)
file(GLOB headers CONFIGURE_DEPENDS */*.h)
add_custom_command(OUTPUT includes-checked
    COMMAND ${CMAKE_COMMAND} -DUI=${CMAKE_CURRENT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch includes-checked
    DEPENDS ${sources} ${headers} ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
# As a source of tb_ui, the check would make the window wait until all of core is built.
add_custom_target(check-includes DEPENDS includes-checked)
add_dependencies(tb_ui check-includes)

# Help shows the manual's own files, and those that they link to.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(tb_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR}
    FILES ${manual} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE)
file(GLOB_RECURSE samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/samples/*)
qt_add_resources(tb_ui samples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${samples})
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(tb_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
