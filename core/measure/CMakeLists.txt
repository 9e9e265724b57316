texelbench_module(measure
    SOURCES BlockReadout.cpp BlockSample.cpp Compare.cpp ComparisonBasis.cpp Differences.cpp FetchExplanation.cpp
            Harmonics.cpp Percentiles.cpp Readout.cpp Replay.cpp SeamScores.cpp Seams.cpp Statistics.cpp
            TensorMeasures.cpp Verify.cpp
    PUBLIC tb_pixels)
