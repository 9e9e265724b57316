texelbench_module(limits
    SOURCES LargestArray.cpp SupportMatrix.cpp
    PUBLIC tb_device)
