texelbench_module(workflows
    SOURCES ArrayPart.cpp Buffers.cpp Compare.cpp CubeImages.cpp Export.cpp ExportPlan.cpp PixelWork.cpp
            PixelWorkCodecs.cpp Readout.cpp Samples.cpp Seams.cpp Statistics.cpp Verify.cpp
            code/CodeExport.cpp code/CppProgram.cpp code/CuPyProgram.cpp code/DriverProgram.cpp code/ProgramPlan.cpp
            code/RuntimeNames.cpp code/RuntimeProgram.cpp code/UploadProgram.cpp
        bench/Conclusion.cpp bench/CopyBenchmark.cpp bench/CopyChart.cpp bench/CopyPlan.cpp bench/CopyRig.cpp
        bench/CopyRun.cpp limits/LargestArray.cpp limits/SupportMatrix.cpp
            kernel/KernelExamples.cpp kernel/KernelJob.cpp kernel/KernelSource.cpp kernel/UserKernel.cpp
            sampling/Explanation.cpp view/Curve.cpp view/FetchMarks.cpp view/SampledView.cpp
            edit/Clipboard.cpp edit/Redefine.cpp edit/StructureEdits.cpp edit/TexelEdits.cpp
            import/Arrangement.cpp import/Import.cpp import/ImportPlan.cpp import/InputSet.cpp import/ParallelDecode.cpp
            import/ImportPreview.cpp import/RawGuess.cpp
            view/Camera.cpp view/Composition.cpp view/Drawing.cpp view/Marks.cpp view/Raster.cpp view/SeamMarks.cpp
            view/Sheet.cpp view/Tones.cpp view/ViewSettings.cpp
    PUBLIC tb_document tb_io
    PRIVATE nlohmann_json::nlohmann_json)
texelbench_embed_text(tb_workflows CppTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.cu.in)
texelbench_embed_text(tb_workflows CuPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.py.in)
texelbench_embed_text(tb_workflows KernelTemplate ${PROJECT_SOURCE_DIR}/resources/code/user-kernel.cu.in)
texelbench_embed_text(tb_workflows UploadTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.cu.in)
texelbench_embed_text(tb_workflows UploadPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.py.in)
