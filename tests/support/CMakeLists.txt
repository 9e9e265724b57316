texelbench_module(support
    SOURCES Recordings.cpp TestArrays.cpp TestDevices.cpp
    PUBLIC tb_app tb_cpu tb_workflows GTest::gmock
    PRIVATE ZLIB::ZLIB)
