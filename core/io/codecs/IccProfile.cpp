#include "io/codecs/IccProfile.h"

#include <QColor>
#include <QColorSpace>
#include <QColorTransform>
#include <QPointF>

#include <algorithm>

namespace tb {
namespace {

/// A profile may give its curve as a table, so it is told by its values.
texel::Transfer transferOfProfile(const QColorSpace& space)
{
    const QColorTransform toLight =
        space.transformationToColorSpace(space.withTransferFunction(QColorSpace::TransferFunction::Linear));
    const auto lightAt = [&](float value) { return toLight.map(QColor::fromRgbF(value, value, value)).greenF(); };
    const auto fits = [&](texel::Transfer transfer) {
        return std::ranges::all_of(std::array{0.1F, 0.25F, 0.5F, 0.75F}, [&](float value) {
            return std::abs(transfer.toLight(value) - lightAt(value)) < 0.001F;
        });
    };
    for (const ColorSpace known : {ColorSpace::Srgb, ColorSpace::Linear, ColorSpace::Bt709}) {
        if (fits({known}))
            return {known};
    }
    const float gamma = std::round(-100 * std::log2(lightAt(0.5F))) / 100;
    return gamma >= 0.1F && gamma <= 10 ? texel::Transfer{ColorSpace::Gamma, gamma} : texel::Transfer{ColorSpace::Srgb};
}

/// Qt does not tell a profile's primaries, so they are measured in a space that is wide enough to hold any.
Primaries primariesOfProfile(const QColorSpace& space)
{
    constexpr Primaries kProPhoto{0.7347F, 0.2653F, 0.1596F, 0.8404F, 0.0366F, 0.0001F, 0.3457F, 0.3585F};
    const QColorTransform toWide = space.transformationToColorSpace(
        QColorSpace(QColorSpace::Primaries::ProPhotoRgb, QColorSpace::TransferFunction::Linear));
    Primaries primaries = kSrgbPrimaries;
    for (size_t index = 0; const Qt::GlobalColor pure : {Qt::red, Qt::green, Qt::blue}) {
        const QColor wide = toWide.map(QColor(pure));
        const auto [x, y, z] = applied(rgbToXyz(kSrgbPrimaries), applied(rgbToRgb(kProPhoto, kSrgbPrimaries),
                                                                         {wide.redF(), wide.greenF(), wide.blueF()}));
        primaries[index++] = static_cast<float>(x / (x + y + z));
        primaries[index++] = static_cast<float>(y / (x + y + z));
    }
    return recognizedPrimaries(primaries);
}

} // namespace

void adoptIccProfile(std::string_view profile, Tags& tags)
{
    constexpr size_t kDataSpaceOffset = 16;
    if (profile.size() <= kDataSpaceOffset)
        return;
    const std::string_view dataSpace = profile.substr(kDataSpaceOffset, 4);
    const QColorSpace space =
        dataSpace == "RGB " || dataSpace == "GRAY"
            ? QColorSpace::fromIccProfile({profile.data(), static_cast<qsizetype>(profile.size())})
            : QColorSpace();
    if (!space.isValid() || !tags.isColor()) {
        tags.source.omitted.push_back({Omission::Kind::Metadata, "a color profile"});
        return;
    }
    tags.primaries = dataSpace == "RGB " ? primariesOfProfile(space) : kSrgbPrimaries;
    tags.transfer = transferOfProfile(space);
    if (tags.transfer.space == ColorSpace::Gamma && tags.primaries == kSrgbPrimaries)
        tags.transfer = transferOfGamma(tags.transfer.gamma);
    tags.isGuessed = false;
}

bool fitsIccProfile(const Tags& tags)
{
    for (size_t index = 0; index < tags.primaries.size(); index += 2) {
        const float x = tags.primaries[index];
        const float y = tags.primaries[index + 1];
        if (x < 0 || y <= 0 || double{x} + y > 1.000001)
            return false;
    }
    return tags.transfer.space <= ColorSpace::Gamma;
}

std::string iccProfileOf(const Tags& tags)
{
    using Function = QColorSpace::TransferFunction;
    const auto point = [&](size_t index) {
        const double y = tags.primaries[2 * index + 1];
        return QPointF(std::min<double>(tags.primaries[2 * index], 1 - y - 1e-7), y);
    };
    const Function function = tags.isSrgb() ? Function::SRgb : (tags.isLinear() ? Function::Linear : Function::Gamma);
    QColorSpace space(point(3), point(0), point(1), point(2), function, tags.transfer.gamma);
    space.setDescription(QString::fromStdString(primariesText(tags.primaries) + ", " + transferName(tags.transfer)));
    return (tags.isSrgb() && tags.primaries == kSrgbPrimaries ? QColorSpace(QColorSpace::SRgb) : space)
        .iccProfile()
        .toStdString();
}

} // namespace tb
