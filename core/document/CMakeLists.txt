texelbench_module(document SOURCES Change.cpp Document.cpp Snapshot.cpp Stash.cpp PUBLIC tb_device)
