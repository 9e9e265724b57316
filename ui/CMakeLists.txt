set(CMAKE_AUTOMOC ON)
texelbench_module(ui
    SOURCES
        canvas/Canvas.cpp canvas/Overlay.cpp canvas/ReadoutBar.cpp canvas/ViewBar.cpp
        dialogs/FaceSlots.cpp dialogs/FileOptions.cpp dialogs/FormDialog.cpp dialogs/ImageEditDialogs.cpp
        dialogs/ImportDialog.cpp dialogs/NewArrayDialog.cpp dialogs/SaveDialog.cpp
        models/ArrayListModel.cpp models/Devices.cpp models/Jobs.cpp models/LimitRows.cpp models/OpenArray.cpp
        models/Session.cpp models/TransferModel.cpp
        panels/BenchmarkPage.cpp panels/DescriptorPanel.cpp panels/LimitsPage.cpp panels/ResourcesPanel.cpp
        panels/StatisticsPanel.cpp panels/TransfersPanel.cpp
        shell/Commands.cpp shell/FileMenus.cpp shell/JobBar.cpp shell/MainWindow.cpp shell/MessageBar.cpp
        shell/Opener.cpp shell/ViewMenu.cpp shell/WelcomePage.cpp
        widgets/Controls.cpp widgets/FileChooser.cpp widgets/Histogram.cpp widgets/Plot.cpp widgets/QtText.cpp
        widgets/TableText.cpp widgets/Theme.cpp
    PUBLIC tb_workflows Qt6::Widgets
    PRIVATE Qt6::Svg)
# Widgets do no heavy work, and compile much faster this way.
target_compile_options(tb_ui PRIVATE -O1)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(tb_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
