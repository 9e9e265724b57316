#include "ui/edit/BlockFormats.h"

#include "ui/edit/ArrayDialog.h"

namespace tb::ui {

std::vector<Format> suitedBlockFormats(Format format, const Tags& tags)
{
    using enum Encoding;
    const Format plain = format.decoded();
    const bool isFloat = texel::isFloat(plain.encoding());
    const bool isSigned = texel::hasNegativeCodes(plain.encoding());
    // Eight bits of linear light would band, so float color takes the sRGB curve there.
    const bool wantsSrgb = tags.isSrgb() || (isFloat && tags.isColor());
    const Format bc1(Bc1, 4, wantsSrgb);
    const Format bc7(Bc7, 4, wantsSrgb);
    const Format bc6h(Bc6h, 3);
    const Format signedBc6h(Bc6hSigned, 3);

    if (plain.channels() > 1 && tags.content == Content::Normal)
        return {{Bc5Snorm, 2}, {Bc5, 2}, bc7, bc1};
    if (plain.channels() == 1 || (plain.channels() == 2 && !tags.grayAlpha)) {
        const Format unorm(plain.channels() == 1 ? Bc4 : Bc5, plain.channels());
        const Format snorm(plain.channels() == 1 ? Bc4Snorm : Bc5Snorm, plain.channels());
        if (isFloat)
            return {unorm, snorm, bc6h, signedBc6h};
        return isSigned ? std::vector{snorm, signedBc6h} : std::vector{unorm, bc7, bc1};
    }
    if (isFloat)
        return {bc6h, signedBc6h, bc7, bc1};
    if (isSigned)
        return {signedBc6h, {Bc5Snorm, 2}};
    if (tags.isColor() && tags.alpha == Alpha::None)
        return {bc7, bc1};
    return {bc7, {Bc3, 4, wantsSrgb}, {Bc2, 4, wantsSrgb}, bc1};
}

QString blockFormatPurpose(Format format)
{
    switch (format.encoding()) {
    case Encoding::Bc1: return ArrayDialog::tr("Color with on-off alpha, at 4 bits a texel.");
    case Encoding::Bc2: return ArrayDialog::tr("Color with 16 levels of alpha.");
    case Encoding::Bc3: return ArrayDialog::tr("Color with smooth alpha.");
    case Encoding::Bc7: return ArrayDialog::tr("The best for color, with or without alpha.");
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned: return ArrayDialog::tr("High dynamic range color, without alpha.");
    default:
        return format.channels() == 1 ? ArrayDialog::tr("The first channel alone.")
                                      : ArrayDialog::tr("The first two channels, as for normal maps.");
    }
}

} // namespace tb::ui
