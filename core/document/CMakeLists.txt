texelbench_module(document
    SOURCES Change.cpp Checksums.cpp Document.cpp DocumentLineage.cpp DocumentTensor.cpp Edit.cpp History.cpp
            SliceTexture.cpp Snapshot.cpp SpillStore.cpp WriteBack.cpp
    PUBLIC tb_device tb_tensor)
