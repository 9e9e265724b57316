set(pixel_loops CpuCompress.cpp CpuDifference.cpp CpuDrawing.cpp CpuKernels.cpp KeyPlane.cpp MarkSearch.cpp
    PanoramaRow.cpp PlainReader.cpp RowSampler.cpp)
texelbench_module(cpu SOURCES ArrayCache.cpp CpuCopyEngine.cpp CpuDevice.cpp CpuSampling.cpp DecodedLevel.cpp
    HostRun.cpp ${pixel_loops} PUBLIC tb_device)
# These are the slowest files to compile, so they stay apart and build side by side.
set_source_files_properties(${pixel_loops} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# At -O2, GCC leaves the four channels of a texel to four turns of a loop.
set_property(SOURCE CpuDifference.cpp KeyPlane.cpp MarkSearch.cpp PanoramaRow.cpp PlainReader.cpp RowSampler.cpp
    APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# Nothing here looks at floating-point exceptions, and keeping them would leave the arc tangents to one lane.
set_property(SOURCE PanoramaRow.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
