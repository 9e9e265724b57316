texelbench_module(workflows
    SOURCES
        ArrayPart.cpp Buffers.cpp Compare.cpp ComparisonBasis.cpp CubeImages.cpp Export.cpp ExportDestinations.cpp
        ExportPlan.cpp ExportValues.cpp Losses.cpp PixelWork.cpp PixelWorkCodecs.cpp PixelWorkScaling.cpp
        Readout.cpp Samples.cpp SeamScores.cpp Seams.cpp Statistics.cpp Verify.cpp
        bench/Conclusion.cpp bench/CopyBenchmark.cpp bench/CopyChart.cpp bench/CopyPlan.cpp bench/CopyRig.cpp
        bench/CopyRun.cpp
        capture/Capture.cpp capture/CaptureReader.cpp capture/Cupti.cpp capture/Recording.cpp capture/Records.cpp
        code/CodeExport.cpp code/CppProgram.cpp code/CuPyProgram.cpp code/DriverProgram.cpp code/ProgramPlan.cpp
        code/RuntimeNames.cpp code/RuntimeProgram.cpp code/UploadProgram.cpp
        edit/Clipboard.cpp edit/MipFollowing.cpp edit/Redefine.cpp edit/StructureEdits.cpp edit/TexelEdits.cpp
        import/Arrangement.cpp import/FaceReadings.cpp import/FileOrder.cpp import/Import.cpp
        import/ImportMeaning.cpp import/ImportPlan.cpp import/ImportPreview.cpp import/InputSet.cpp
        import/ParallelDecode.cpp import/RawGuess.cpp
        kernel/KernelExamples.cpp kernel/KernelJob.cpp kernel/KernelSource.cpp kernel/UserKernel.cpp
        limits/LargestArray.cpp limits/SupportMatrix.cpp
        recovery/Journal.cpp recovery/JournalPlan.cpp recovery/Origins.cpp recovery/RecoveryFolder.cpp
        recovery/StoredJson.cpp recovery/Workspace.cpp
        sampling/Explanation.cpp
        view/BrushPath.cpp view/Camera.cpp view/Composition.cpp view/Curve.cpp view/Drawing.cpp view/FetchMarks.cpp view/Marks.cpp
        view/Raster.cpp view/SampledView.cpp view/SeamMarks.cpp view/Sheet.cpp view/Tones.cpp view/ViewSettings.cpp
    PUBLIC tb_document tb_io
    PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
texelbench_embed_text(tb_workflows CppTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.cu.in)
texelbench_embed_text(tb_workflows CuPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.py.in)
texelbench_embed_text(tb_workflows KernelTemplate ${PROJECT_SOURCE_DIR}/resources/code/user-kernel.cu.in)
texelbench_embed_text(tb_workflows UploadTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.cu.in)
texelbench_embed_text(tb_workflows UploadPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.py.in)
# app/agent gives it the place of CUPTI.
set_source_files_properties(capture/Cupti.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
