set(CMAKE_AUTOMOC ON)
texelbench_module(ui
    SOURCES
        bench/BenchmarkPage.cpp bench/PlanDialog.cpp bench/Plot.cpp bench/RunTables.cpp
        canvas/Canvas.cpp canvas/CompareBar.cpp canvas/FrameSlot.cpp canvas/Navigator.cpp canvas/Overlay.cpp
        canvas/ReadoutBar.cpp canvas/ViewBar.cpp
        capture/CaptureDialog.cpp capture/CapturePanel.cpp capture/CaptureStepper.cpp
        dialogs/ArrayDialog.cpp dialogs/BufferDialog.cpp dialogs/CodeDialog.cpp dialogs/FaceSlots.cpp
        dialogs/FileOptions.cpp dialogs/FormDialog.cpp dialogs/ImportDialog.cpp dialogs/NewArrayDialog.cpp
        dialogs/SaveDialog.cpp dialogs/Saving.cpp dialogs/StructureDialogs.cpp dialogs/TagsDialog.cpp
        dialogs/TexelDialogs.cpp
        limits/LargestView.cpp limits/LimitRows.cpp limits/LimitsPage.cpp limits/LimitsTable.cpp limits/PeersView.cpp
        limits/SupportView.cpp
        models/ArrayListModel.cpp models/Comparer.cpp models/Devices.cpp models/EditQueue.cpp models/Jobs.cpp
        models/OpenArray.cpp models/Player.cpp models/Profiles.cpp models/RecentInputs.cpp models/Session.cpp
        models/SourceWatcher.cpp models/SubBuffer.cpp models/TexelClipboard.cpp models/TexelTableModel.cpp
        models/TransferModel.cpp
        panels/DescriptorPanel.cpp panels/HistoryPanel.cpp panels/KernelPanel.cpp panels/ResourcesPanel.cpp
        panels/StatisticsPanel.cpp panels/TexelTable.cpp panels/TransfersPanel.cpp
        recovery/Protector.cpp recovery/Recovery.cpp recovery/RecoveryWidgets.cpp
        sampler/FetchForm.cpp sampler/FetchReport.cpp sampler/SamplerForm.cpp sampler/SamplerPanel.cpp
        sampler/SamplerSettingsForm.cpp
        shell/ArrayMenu.cpp shell/Commands.cpp shell/DeviceMenu.cpp shell/DisplayMenu.cpp shell/Docks.cpp
        shell/EditMenu.cpp shell/FileMenu.cpp shell/JobBar.cpp shell/KeyList.cpp shell/MainWindow.cpp
        shell/MessageBar.cpp shell/Opener.cpp shell/SamplerMenu.cpp shell/ViewMenu.cpp shell/WelcomePage.cpp
        tools/BrushBar.cpp tools/Gestures.cpp tools/TexelPrompt.cpp
        widgets/CodeEditor.cpp widgets/Controls.cpp widgets/FileChooser.cpp widgets/Grid.cpp widgets/Histogram.cpp
        widgets/QtText.cpp widgets/TableText.cpp widgets/Theme.cpp
    PUBLIC tb_workflows Qt6::Widgets
    PRIVATE Qt6::Svg)
# Widgets do no heavy work, and compile much faster this way.
target_compile_options(tb_ui PRIVATE -O1)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(tb_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
