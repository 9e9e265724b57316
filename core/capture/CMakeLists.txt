texelbench_module(capture
    SOURCES BufferLog.cpp BufferViews.cpp Capture.cpp CaptureFolder.cpp CaptureReader.cpp CaptureSummary.cpp Cupti.cpp
            EventOutline.cpp FailedCopies.cpp KernelPattern.cpp KernelSignature.cpp LaunchRecords.cpp LayoutGuess.cpp LayoutText.cpp
            LogReader.cpp Recording.cpp Records.cpp RowLikeness.cpp RunAlignment.cpp RunComparison.cpp ShapeGuess.cpp
            ShownRecords.cpp SnapshotDifference.cpp SnapshotValues.cpp Timeline.cpp TypeGuess.cpp
    PUBLIC tb_io tb_device
    PRIVATE nlohmann_json::nlohmann_json Qt6::Core ${CMAKE_DL_LIBS})
target_include_directories(tb_capture SYSTEM PRIVATE ${XXHASH_HEADER_DIR})
# app/agent gives it the place of CUPTI.
set_source_files_properties(Cupti.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
