texelbench_module(document
    SOURCES Change.cpp Checksums.cpp Document.cpp DocumentLineage.cpp Edit.cpp History.cpp Snapshot.cpp SpillStore.cpp
    PUBLIC tb_device)
