#pragma once

#include "model/Descriptor.h"

#include <vector>

namespace tb::test {

/// A gzipped file under tests/data/h100, found from the working directory or any folder above it.
std::string readRecording(const std::string& name);

struct RecordedDescriptor {
    Descriptor descriptor;
    bool accepted = false;
    size_t levelsCreated = 0;
};

std::vector<RecordedDescriptor> recordedDescriptors(const std::string& name);

} // namespace tb::test
