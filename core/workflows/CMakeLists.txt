texelbench_module(workflows
    SOURCES ArrayPart.cpp CopyBenchmark.cpp Export.cpp ExportPlan.cpp PixelWork.cpp Readout.cpp Samples.cpp
            Statistics.cpp Verify.cpp
            import/Arrangement.cpp import/Import.cpp import/ImportPlan.cpp import/InputSet.cpp import/ParallelDecode.cpp
            import/ImportPreview.cpp import/RawGuess.cpp view/Composition.cpp view/ViewSettings.cpp
    PUBLIC tb_document tb_io)
