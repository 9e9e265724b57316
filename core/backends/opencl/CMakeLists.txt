texelbench_module(opencl
    SOURCES Api.cpp Boxes.cpp ImageFormats.cpp OpenClArray.cpp OpenClBackend.cpp OpenClCopyEngine.cpp OpenClDevice.cpp
    PUBLIC tb_device
    PRIVATE tb_cpu ${CMAKE_DL_LIBS})
target_include_directories(tb_opencl SYSTEM PRIVATE ${OPENCL_HEADER_DIR})
target_compile_definitions(tb_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
