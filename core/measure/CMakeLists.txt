texelbench_module(measure
    SOURCES Compare.cpp ComparisonBasis.cpp FetchExplanation.cpp Readout.cpp SeamScores.cpp Seams.cpp Statistics.cpp Verify.cpp
    PUBLIC tb_pixels)
