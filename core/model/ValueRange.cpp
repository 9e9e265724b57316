#include "model/ValueRange.h"

#include "texel/Conversion.h"

namespace tb {

ValueRange typeRange(Format format)
{
    const Encoding encoding = format.decoded().encoding();
    const double white = texel::isInteger(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    return {texel::hasNegativeCodes(encoding) ? -white : 0, white};
}

} // namespace tb
