texelbench_module(support
    SOURCES RandomEdits.cpp Recordings.cpp TestArrays.cpp TestDevices.cpp
    PUBLIC tb_app tb_cpu tb_workflows GTest::gmock
    PRIVATE ZLIB::ZLIB)
