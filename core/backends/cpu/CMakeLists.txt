texelbench_module(cpu SOURCES CpuDevice.cpp CpuDrawing.cpp CpuKernels.cpp PUBLIC tb_device)
# The kernels and the drawing are the slowest files to compile, so they stay apart and build side by side.
set_source_files_properties(CpuDrawing.cpp CpuKernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
