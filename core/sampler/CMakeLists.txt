texelbench_module(sampler
    SOURCES Blending.cpp FetchText.cpp Footprint.cpp LevelOfDetail.cpp Sampler.cpp SamplerRules.cpp SamplerWarnings.cpp
            TexelDecoding.cpp TextureUnit.cpp
    PUBLIC tb_model)
