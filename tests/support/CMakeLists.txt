texelbench_module(support
    SOURCES FailingDevice.cpp RandomEdits.cpp RecordedFetches.cpp Recordings.cpp TestArrays.cpp TestDevices.cpp
    PUBLIC tb_app tb_cpu tb_bench tb_capture tb_export tb_limits tb_recovery tb_userkernel GTest::gmock
    PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_precompile_headers(tb_support PRIVATE ${TEXELBENCH_COMMON_HEADERS} <gmock/gmock.h>)
