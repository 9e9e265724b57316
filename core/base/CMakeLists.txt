texelbench_module(base
    SOURCES ChildProcess.cpp Csv.cpp Error.cpp Fields.cpp FileNameText.cpp HostBuffer.cpp Json.cpp JsonReader.cpp
            NumberText.cpp Parallel.cpp Progress.cpp SystemMemory.cpp Text.cpp Ticks.cpp
    PUBLIC tl::expected fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE Qt6::Core TBB::tbb)
# Apart from the rest, so that a program that starts no other does not load Qt.
texelbench_compile_apart(ChildProcess.cpp)
