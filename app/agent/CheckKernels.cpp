// Holds what the build has compiled from Checks.cu.
asm(".pushsection .rodata\n"
    ".globl tbCheckKernels\n"
    ".hidden tbCheckKernels\n"
    ".balign 16\n"
    "tbCheckKernels:\n"
    ".incbin \"" TEXELBENCH_CHECKS_FATBIN "\"\n"
    ".popsection");
