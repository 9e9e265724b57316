texelbench_module(engine
    SOURCES Autosave.cpp CommandQueue.cpp DevicePool.cpp Engine.cpp FileWatcher.cpp FirstPicture.cpp JobRunner.cpp
            OpenDocument.cpp Origins.cpp RecoveryStore.cpp
            jobs/DeviceJobs.cpp jobs/ImportJobs.cpp jobs/MeasureJobs.cpp jobs/ProgramJobs.cpp jobs/ViewJobs.cpp
    PUBLIC tb_bench tb_capture tb_edits tb_export tb_limits tb_recovery tb_userkernel tb_view Qt6::Gui)
set_target_properties(tb_engine PROPERTIES AUTOMOC ON)

