texelbench_module(recovery
    SOURCES Journal.cpp JournalPlan.cpp JournalReplay.cpp JournalWriter.cpp RecoveryFolder.cpp StoredJson.cpp
            TensorJournal.cpp Workspace.cpp
    PUBLIC tb_import tb_view
    PRIVATE tb_cpu)
