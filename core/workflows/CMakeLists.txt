texelbench_module(workflows
    SOURCES ArrayPart.cpp Compare.cpp CopyBenchmark.cpp CubeImages.cpp Export.cpp ExportPlan.cpp PixelWork.cpp
            PixelWorkCodecs.cpp Readout.cpp Samples.cpp Seams.cpp Statistics.cpp Verify.cpp
            edit/Clipboard.cpp edit/Redefine.cpp edit/StructureEdits.cpp edit/TexelEdits.cpp
            import/Arrangement.cpp import/Import.cpp import/ImportPlan.cpp import/InputSet.cpp import/ParallelDecode.cpp
            import/ImportPreview.cpp import/RawGuess.cpp
            view/Camera.cpp view/Composition.cpp view/Drawing.cpp view/Marks.cpp view/Raster.cpp view/SeamMarks.cpp
            view/Sheet.cpp view/Tones.cpp view/ViewSettings.cpp
    PUBLIC tb_document tb_io)
