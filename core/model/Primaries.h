#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tb {

/// The CIE x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

/// Those of sRGB and BT.709, which color has unless its file says otherwise.
constexpr Primaries kSrgbPrimaries{0.64F, 0.33F, 0.30F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.3290F};

struct NamedPrimaries {
    std::string_view name;
    Primaries primaries;
    unsigned cicp;    ///< In ITU-T H.273; 0 where it has no number.
    unsigned khronos; ///< In a Khronos data format descriptor, likewise.
};

std::span<const NamedPrimaries> namedPrimaries();
/// Null for those without a name.
const NamedPrimaries* findPrimaries(const Primaries& primaries);
/// "Display P3", or the eight numbers.
std::string primariesText(const Primaries& primaries);

/// What a file's numbers stand for: the named primaries that they round to, else themselves. Those that span no
/// colors, such as the zeros that some programs write, say nothing, and give sRGB's.
Primaries recognizedPrimaries(const Primaries& stored);

using ColorVector = std::array<double, 3>;
using ColorMatrix = std::array<ColorVector, 3>;

ColorVector applied(const ColorMatrix& m, const ColorVector& v);
ColorMatrix rgbToXyz(const Primaries& primaries);
/// For linear light. White stays white, by Bradford's adaptation.
ColorMatrix rgbToRgb(const Primaries& from, const Primaries& to);

} // namespace tb
