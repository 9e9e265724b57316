texelbench_module(device SOURCES Backend.cpp Device.cpp DeviceWorker.cpp TransferRecord.cpp PUBLIC tb_sampler)
