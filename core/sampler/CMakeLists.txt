texelbench_module(sampler
    SOURCES Blending.cpp FetchText.cpp Footprint.cpp LevelOfDetail.cpp PointTable.cpp Sampler.cpp SamplerRules.cpp
            SamplerWarnings.cpp TexelDecoding.cpp TextureUnit.cpp
    PUBLIC tb_model)
