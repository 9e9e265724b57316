set(CMAKE_AUTOMOC ON)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
texelbench_module(ui
    SOURCES ${sources}
    PUBLIC tb_bench tb_capture tb_export tb_limits tb_recovery tb_userkernel Qt6::Widgets
    PRIVATE Qt6::Svg)
# Widgets do no heavy work, and compile much faster this way.
target_compile_options(tb_ui PRIVATE -O1)
target_precompile_headers(tb_ui PRIVATE ${TEXELBENCH_COMMON_HEADERS} <QAction> <QApplication> <QBoxLayout> <QCheckBox>
    <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton> <QSpinBox> <QTableView>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(tb_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
