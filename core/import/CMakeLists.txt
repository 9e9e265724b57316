texelbench_module(import
    SOURCES Arrangement.cpp Buffers.cpp CubeChoices.cpp FaceFiles.cpp FaceReadings.cpp FileOrder.cpp GridChoice.cpp
            Import.cpp ImportMeaning.cpp ImportPlan.cpp ImportPreview.cpp InputSet.cpp LevelArrangement.cpp
            LevelFiles.cpp ArraySource.cpp ParallelDecode.cpp RawGuess.cpp ReadAhead.cpp
            Remedies.cpp Samples.cpp StandIn.cpp TensorInput.cpp
    PUBLIC tb_measure)
