texelbench_module(document SOURCES Change.cpp Document.cpp Edit.cpp Snapshot.cpp SpillStore.cpp PUBLIC tb_device)
