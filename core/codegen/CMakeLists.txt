texelbench_module(codegen
    SOURCES CodeExport.cpp CppProgram.cpp CuPyProgram.cpp DriverProgram.cpp ProgramPlan.cpp RuntimeNames.cpp
            RuntimeProgram.cpp UploadProgram.cpp
    PUBLIC tb_document tb_io)
texelbench_embed_text(tb_codegen CppTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.cu.in)
texelbench_embed_text(tb_codegen CuPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/program.py.in)
texelbench_embed_text(tb_codegen UploadTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.cu.in)
texelbench_embed_text(tb_codegen UploadPyTemplate ${PROJECT_SOURCE_DIR}/resources/code/upload.py.in)
