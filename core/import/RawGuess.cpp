#include "import/RawGuess.h"

#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// The sides of a cube, or else a square, of so many texels. Empty if there is neither.
std::vector<size_t> evenSidesOf(size_t texels)
{
    const auto cubeSide = static_cast<size_t>(std::llround(std::cbrt(texels)));
    const auto squareSide = static_cast<size_t>(std::llround(std::sqrt(texels)));
    if (checkedProduct(cubeSide, cubeSide, cubeSide) == texels)
        return {cubeSide, cubeSide, cubeSide};
    return squareSide * squareSide == texels ? std::vector{squareSide, squareSide} : std::vector<size_t>{};
}

} // namespace

RawLayout guessRawLayout(std::string_view fileName, size_t fileBytes)
{
    std::vector<Format> candidates{{Encoding::U8, 1}, {Encoding::U16, 1}, {Encoding::F32, 1}};
    std::vector<size_t> named;
    for (const std::string& word : split(fileName, "_-. ")) {
        // Words such as f2 and d16 name formats too, but in a file's name they are likelier to count something.
        const Result<Format> format = parseFormat(word);
        const bool mayCount = format && word.size() <= 3 && parseUnsigned(word.substr(1)) &&
                              !toLower(word).starts_with('r') && !format->name().starts_with(toLower(word) + "x");
        if (format && format->hasLegalChannels() && !mayCount)
            candidates = {*format};
        else if (toLower(word) == "yuv" && candidates.size() > 1)
            candidates = {parseFormat("nv12").value()};
        else if (const auto size = parseDimensions(word); size && size->size() > 1 && std::ranges::count(*size, 0) == 0)
            named = *size;
    }
    for (const Format format : candidates) {
        std::vector<size_t> size = named.empty() ? evenSidesOf(fileBytes / format.plane(0).bytes) : named;
        const size_t imageBytes = size.empty() ? 0 : packedBytes(format, {size[0], size[1], 1});
        if (imageBytes == 0 || fileBytes % imageBytes != 0 || (size.size() == 3 && size[2] != fileBytes / imageBytes))
            continue;
        if (size.size() == 2 && fileBytes > imageBytes)
            size.push_back(fileBytes / imageBytes);
        return {format.name(), size};
    }
    return {candidates.front().name(), named.empty() ? std::vector<size_t>{256, 256} : named};
}

} // namespace tb
