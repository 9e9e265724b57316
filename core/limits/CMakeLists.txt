texelbench_module(limits
    SOURCES LargestArray.cpp Profiles.cpp SupportMatrix.cpp
    PUBLIC tb_device tb_io)
