texelbench_module(codegen
    SOURCES CodeExport.cpp CopyCalls.cpp CopyProgram.cpp CppCopyProgram.cpp CppProgram.cpp CuPyCopyProgram.cpp
            CuPyProgram.cpp DriverProgram.cpp HarmonicsCode.cpp ProgramPlan.cpp RuntimeNames.cpp RuntimeProgram.cpp
    PUBLIC tb_measure)
texelbench_embed_text(tb_codegen CppTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.cu.in)
texelbench_embed_text(tb_codegen CuPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.py.in)
texelbench_embed_text(tb_codegen CopyTemplate ${PROJECT_SOURCE_DIR}/resources/code/copy.cu.in)
texelbench_embed_text(tb_codegen CopyPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/copy.py.in)
