set(pixel_loops CpuComparing.cpp CpuCompress.cpp CpuDifference.cpp CpuDrawing.cpp CpuKernels.cpp KeyPlane.cpp MarkSearch.cpp
    CpuOverlay.cpp PanoramaRow.cpp PlainReader.cpp RowSampler.cpp ToneTable.cpp)
texelbench_module(cpu SOURCES ArrayCache.cpp CpuCopyEngine.cpp CpuDevice.cpp CpuSampling.cpp DecodedLevel.cpp
    HostRun.cpp ${pixel_loops} PUBLIC tb_device)
# These are the slowest files to compile, so they stay apart and build side by side.
texelbench_compile_apart(${pixel_loops})
# At -O2, GCC leaves the four channels of a texel to four turns of a loop.
texelbench_compile_apart(CpuDifference.cpp KeyPlane.cpp MarkSearch.cpp PanoramaRow.cpp PlainReader.cpp RowSampler.cpp
    CpuOverlay.cpp ToneTable.cpp OPTIONS $<$<CONFIG:Release>:-O3>)
# Nothing here looks at floating-point exceptions, and keeping them would leave the arc tangents to one lane.
texelbench_compile_apart(PanoramaRow.cpp OPTIONS -fno-trapping-math)
# Likewise for the choices between values in the figures of a comparison.
texelbench_compile_apart(CpuComparing.cpp OPTIONS -fno-trapping-math $<$<CONFIG:Release>:-O3>)
