texelbench_module(bench
    SOURCES Conclusion.cpp CopyBenchmark.cpp CopyChart.cpp CopyCode.cpp CopyMemory.cpp CopyPlan.cpp CopyRig.cpp
            CopyRun.cpp KeptRuns.cpp
    PUBLIC tb_codegen tb_view)
