#pragma once

#include "device/Device.h"

namespace tb::test {

/// One texture of fetches.jsonl.gz, with what an H100 returned from it.
struct RecordedFetches {
    Descriptor descriptor;
    Sampling sampling;
    std::vector<FetchPoint> points;
    std::vector<texel::Bits> words;
    std::uint32_t seed = 0;
    std::uint32_t mask = 0;
    std::uint32_t ones = 0;

    /// With the texels that the recorder gave it.
    ArrayPtr makeArray(Device& device) const;
};

const std::vector<RecordedFetches>& recordedFetches();

/// The fields of each line of a recorded table, without its heading.
std::vector<std::vector<std::string>> recordedRows(const std::string& name);

} // namespace tb::test
