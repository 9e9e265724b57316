texelbench_module(pixels
    SOURCES AlphaCoverage.cpp ArrayPart.cpp CubeImages.cpp HoleFilling.cpp PixelWork.cpp PixelWorkCodecs.cpp
            PixelWorkHost.cpp PixelWorkLighting.cpp PixelWorkMips.cpp PixelWorkScaling.cpp Rotations.cpp
    PUBLIC tb_document tb_io)
