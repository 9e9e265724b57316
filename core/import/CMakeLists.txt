texelbench_module(import
    SOURCES Arrangement.cpp Buffers.cpp FaceReadings.cpp FileOrder.cpp Import.cpp ImportMeaning.cpp ImportPlan.cpp
            ImportPreview.cpp InputSet.cpp ArraySource.cpp ParallelDecode.cpp RawGuess.cpp ReadAhead.cpp
            Remedies.cpp Samples.cpp StandIn.cpp
    PUBLIC tb_measure)
