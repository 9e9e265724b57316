texelbench_module(bench
    SOURCES Conclusion.cpp CopyBenchmark.cpp CopyChart.cpp CopyPlan.cpp CopyRig.cpp CopyRun.cpp
    PUBLIC tb_view)
