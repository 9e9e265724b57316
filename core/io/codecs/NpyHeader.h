#pragma once

#include "io/StoredFormat.h"

namespace tb {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
    Scalars scalar; ///< With one channel.
    bool fortranOrder = false;
    std::vector<size_t> shape;
    size_t dataOffset = 0;
    bool isBool = false;
};

/// Also checks that the file holds all the data that the header promises.
Result<NpyHeader> readNpyHeader(const InputFile& file);

/// A letter for each axis, out of n (layers), f (faces), d, h, w and c: the given ones once checked, or a guess, which
/// is noted. `wanted` is the shape that the user asked for.
Result<std::string> chooseNpyAxes(const std::vector<size_t>& shape, const std::string& given,
                                  std::optional<Shape> wanted, Notes& notes);

} // namespace tb
