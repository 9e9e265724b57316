# They are compiled in this order. The engine is first, because the window waits for its moc. The last are small, so
# that no core idles at the end.
add_subdirectory(engine)
add_subdirectory(base)
add_subdirectory(texel)
add_subdirectory(model)
add_subdirectory(tensor)
add_subdirectory(sampler)
add_subdirectory(device)
add_subdirectory(backends/cpu)
add_subdirectory(backends/cuda)
add_subdirectory(backends/opencl)
add_subdirectory(io)
add_subdirectory(capture)
add_subdirectory(document)
add_subdirectory(pixels)
add_subdirectory(measure)
add_subdirectory(import)
add_subdirectory(export)
add_subdirectory(edits)
add_subdirectory(batch)
add_subdirectory(view)
add_subdirectory(codegen)
add_subdirectory(userkernel)
add_subdirectory(bench)
add_subdirectory(live)
add_subdirectory(limits)
add_subdirectory(recovery)

# tb_model keeps -O2: GCC 12 crashes where a unit is optimized more than its precompiled header.
target_precompile_headers(tb_model PRIVATE ${TEXELBENCH_COMMON_HEADERS} base/Progress.h base/Text.h model/Layout.h
    model/Tags.h model/Validation.h)
foreach(name tensor sampler device io document pixels measure import export edits batch view codegen userkernel bench
        capture live limits recovery engine)
    target_precompile_headers(tb_${name} REUSE_FROM tb_model)
endforeach()
# Most loops over texels are in the CPU back end, or in files that are compiled apart. So these lose little this way,
# and compile much faster.
foreach(name capture device export io live measure opencl pixels)
    target_compile_options(tb_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
# And these mostly plan work and pass it on.
foreach(name batch bench codegen document edits engine import limits recovery userkernel view)
    target_compile_options(tb_${name} PRIVATE "$<$<CONFIG:Release>:${TEXELBENCH_LIGHT_OPTIMIZATION}>")
endforeach()
