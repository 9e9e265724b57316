texelbench_module(base
    SOURCES ChildProcess.cpp Error.cpp FileNameText.cpp HostBuffer.cpp JsonReader.cpp NumberText.cpp Parallel.cpp
            Progress.cpp SystemMemory.cpp Text.cpp
    PUBLIC tl::expected fmt::fmt Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json Qt6::Core TBB::tbb)
