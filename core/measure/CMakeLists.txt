texelbench_module(measure
    SOURCES ArrayPair.cpp ErrorMaps.cpp Similarity.cpp TensorComparison.cpp
            BlockReadout.cpp BlockSample.cpp Compare.cpp ComparisonBasis.cpp Differences.cpp FetchExplanation.cpp
            Harmonics.cpp PairRules.cpp Percentiles.cpp Profile.cpp Readout.cpp Replay.cpp SeamScores.cpp Seams.cpp Statistics.cpp
            TensorMeasures.cpp Verify.cpp
    PUBLIC tb_pixels)
