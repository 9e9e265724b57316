texelbench_module(pixels
    SOURCES ArrayPart.cpp CubeImages.cpp HoleFilling.cpp PixelWork.cpp PixelWorkCodecs.cpp PixelWorkMips.cpp
            PixelWorkScaling.cpp
    PUBLIC tb_document tb_io)
