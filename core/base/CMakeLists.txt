texelbench_module(base
    SOURCES ChildProcess.cpp Error.cpp HostBuffer.cpp Parallel.cpp Progress.cpp SystemMemory.cpp Text.cpp
    PUBLIC tl::expected fmt::fmt Threads::Threads
    PRIVATE TBB::tbb)
