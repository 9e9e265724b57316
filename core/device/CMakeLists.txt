texelbench_module(device SOURCES Allocation.cpp Backend.cpp CopyEngine.cpp Device.cpp DeviceWorker.cpp LiveArrays.cpp
    PcieLink.cpp Pieces.cpp Pinning.cpp TransferRecord.cpp
    PUBLIC tb_sampler PRIVATE ${CMAKE_DL_LIBS})
