if(NOT TEXELBENCH_HAS_CUDA)
    texelbench_module(cuda SOURCES CudaNotBuilt.cpp PUBLIC tb_device PRIVATE ${CMAKE_DL_LIBS})
    texelbench_embed_text(tb_cuda CudaAdvice ${CUDA_ADVICE_FILE})
    return()
endif()

set(kernels Comparing.cu Compress.cu Drawing.cu Gather.cu Kernels.cu Panorama.cu Sampling.cu Statistics.cu
    Layers.cu UsualFormats.cu)
texelbench_module(cuda
    SOURCES Compatibility.cpp CudaArray.cpp CudaBackend.cpp CudaCopyEngine.cpp CudaDevice.cpp CudaDeviceControl.cpp
            CudaDrawing.cpp CudaKernels.cpp CudaSharedGpu.cpp Driver.cpp FormatCheck.cpp HostCopies.cpp
            KernelAccess.cpp LaunchCost.cpp Scratch.cpp StagedCopier.cpp TextureObject.cpp ${kernels}
    PUBLIC tb_device
    PRIVATE tb_cpu ${CMAKE_DL_LIBS})
target_include_directories(tb_cuda SYSTEM PRIVATE ${CUDA_HEADER_DIR})
target_include_directories(tb_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# --fmad=false: see -ffp-contract in cmake/Toolchain.cmake.
set(cuda_options --fmad=false --expt-relaxed-constexpr)
if(TEXELBENCH_WERROR)
    list(APPEND cuda_options -Werror=all-warnings)
endif()
target_compile_options(tb_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

# The enumerators that this toolkit's cuda.h has, as PREFIX-less MACRO(NAME) lines.
function(list_enumerators prefix macro)
    file(STRINGS ${CUDA_HEADER_DIR}/cuda.h lines REGEX "^    ${prefix}[A-Za-z0-9_]+ *=.*/\\*\\*<")
    string(REGEX MATCHALL "    ${prefix}[A-Za-z0-9_]+ *=" names "${lines}")
    list(TRANSFORM names REPLACE "    ${prefix}([A-Za-z0-9_]+) *=" "${macro}(\\1)\n")
    list(JOIN names "" text)
    file(CONFIGURE OUTPUT generated/${macro}.inc CONTENT "@text@" @ONLY)
endfunction()
list_enumerators(CU_DEVICE_ATTRIBUTE_ TB_ATTRIBUTE)
list_enumerators(CU_AD_FORMAT_ TB_FORMAT)

if(TEXELBENCH_HAS_NVRTC)
    target_sources(tb_cuda PRIVATE Nvrtc.cpp UserModule.cpp)
    # Out of the unity files, so that only the runner links them.
    set_source_files_properties(Nvrtc.cpp UserModule.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
        COMPILE_DEFINITIONS TEXELBENCH_CUDA_LIBRARY_DIR="${CUDA_LIBRARY_DIR}")
endif()
