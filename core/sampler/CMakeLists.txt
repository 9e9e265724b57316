texelbench_module(sampler
    SOURCES Blending.cpp FetchBatch.cpp FetchText.cpp Footprint.cpp LevelOfDetail.cpp PointTable.cpp Sampler.cpp SamplerRules.cpp
            SamplerWarnings.cpp TexelDecoding.cpp TextureUnit.cpp
    PUBLIC tb_model)
# The CPU device makes a fetch for every pixel. Its steps are loops to vectorize, and small functions to inline.
target_compile_options(tb_sampler PRIVATE $<$<CONFIG:Release>:-O3>
    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
