texelbench_module(userkernel
    SOURCES KernelExamples.cpp KernelJob.cpp KernelSource.cpp UserKernel.cpp
    PUBLIC tb_codegen tb_edits)
texelbench_embed_text(tb_userkernel KernelTemplate ${PROJECT_SOURCE_DIR}/resources/code/user-kernel.cu.in)
