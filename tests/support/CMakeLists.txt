texelbench_module(support
    SOURCES FailingDevice.cpp RandomEdits.cpp RecordedFetches.cpp Recordings.cpp TestArrays.cpp TestDevices.cpp
    PUBLIC tb_app tb_cpu tb_workflows GTest::gmock
    PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
