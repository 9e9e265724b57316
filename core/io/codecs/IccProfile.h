#pragma once

#include "io/Decoder.h"

namespace tb {

/// Takes the curve and the primaries of color from a profile. One that is made of tables is recorded as left out.
void adoptIccProfile(std::string_view profile, Tags& tags);

/// Whether a profile can say this curve and these primaries.
bool fitsIccProfile(const Tags& tags);
/// An RGB profile, for tags that fit one.
std::string iccProfileOf(const Tags& tags);

} // namespace tb
