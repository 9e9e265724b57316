#include "ui/state/Titles.h"

#include "model/DescriptorText.h"
#include "view/ViewSettings.h"

#include <QCoreApplication>

namespace tb::ui {

QString deviceTitle(const DeviceInfo& device)
{
    return device.emulated ? QCoreApplication::translate("Device", "CPU (emulation)")
                           : toQt(device.id + "  " + device.name).remove("NVIDIA ");
}

QString shapeTitle(Shape shape)
{
    constexpr std::array kTitles{QT_TRANSLATE_NOOP("Shape", "1D"),
                                 QT_TRANSLATE_NOOP("Shape", "2D"),
                                 QT_TRANSLATE_NOOP("Shape", "3D"),
                                 QT_TRANSLATE_NOOP("Shape", "1D layered"),
                                 QT_TRANSLATE_NOOP("Shape", "2D layered"),
                                 QT_TRANSLATE_NOOP("Shape", "Cubemap"),
                                 QT_TRANSLATE_NOOP("Shape", "Cubemap layered"),
                                 QT_TRANSLATE_NOOP("Shape", "Linear memory"),
                                 QT_TRANSLATE_NOOP("Shape", "Pitched 2D memory")};
    return QCoreApplication::translate("Shape", kTitles[static_cast<size_t>(shape)]);
}

QString extentTitle(const Descriptor& descriptor)
{
    QString text = toQt(sizeText(descriptor)).replace('x', QStringLiteral(" × "));
    if (isLayered(descriptor.shape()))
        text += ", " + toQt(counted(descriptor.layers(), isCube(descriptor.shape()) ? "cube" : "layer"));
    return text;
}

QString layoutTitle(CubeLayout layout)
{
    const std::array titles{QObject::tr("Separate faces"), QObject::tr("Horizontal cross"),
                            QObject::tr("Vertical cross"), QObject::tr("Horizontal strip"),
                            QObject::tr("Vertical strip"), QObject::tr("3 × 2 grid"),
                            QObject::tr("Panorama"),       QObject::tr("Octahedral map")};
    return titles[static_cast<size_t>(layout)];
}

QString contentTitle(Content content)
{
    const std::array titles{QObject::tr("Color"), QObject::tr("Data"), QObject::tr("Normals"), QObject::tr("Labels"),
                            QObject::tr("Flow")};
    return titles[static_cast<size_t>(content)];
}

QString transferTitle(texel::Transfer transfer)
{
    const std::array titles{QObject::tr("Linear"), QObject::tr("sRGB"), QObject::tr("Gamma %1").arg(transfer.gamma),
                            QObject::tr("BT.709"), QObject::tr("PQ"),   QObject::tr("HLG")};
    return titles[static_cast<size_t>(transfer.space)];
}

QString alphaTitle(Alpha alpha)
{
    const std::array titles{QObject::tr("None: the channel is data"), QObject::tr("Not known"), QObject::tr("Straight"),
                            QObject::tr("Premultiplied"), QObject::tr("Premultiplied after the curve")};
    return titles[static_cast<size_t>(alpha)];
}

QString orientationTitle(texel::Orientation flips)
{
    const QString rows = flips.flipY ? QObject::tr("From the bottom up") : QObject::tr("From the top down");
    return flips.flipX ? QObject::tr("%1, right to left").arg(rows) : rows;
}

QString driverFieldsText(const Descriptor& descriptor)
{
    if (descriptor.memory != Memory::Array) {
        const std::string size = descriptor.memory == Memory::Linear
                                     ? fmt::format("sizeInBytes  {}", rowBytes(descriptor))
                                     : fmt::format("width        {}\nheight       {}\npitchInBytes {}",
                                                   descriptor.width, descriptor.height, rowPitch(descriptor));
        return toQt(
            fmt::format("resType\n CU_RESOURCE_TYPE_{}\nformat       {:#x}\n CU_AD_FORMAT_{}\nnumChannels  {}\n{}",
                        descriptor.memory == Memory::Linear ? "LINEAR" : "PITCH2D", descriptor.format.row().driverValue,
                        descriptor.format.row().driverName, descriptor.format.channels(), size));
    }
    std::string text =
        fmt::format("Width        {}\nHeight       {}\nDepth        {}\nNumChannels  {}\nFormat       {:#x}\n"
                    " CU_AD_FORMAT_{}\nFlags        {:#x}",
                    descriptor.width, descriptor.height, descriptor.depth, descriptor.format.channels(),
                    descriptor.format.row().driverValue, descriptor.format.row().driverName, descriptor.flags);
    if (descriptor.flags != 0)
        text += "\n " + driverFlagsText(descriptor.flags, "\n ");
    if (descriptor.isMipmapped())
        text += fmt::format("\nnumLevels    {}", descriptor.mipLevels);
    return toQt(text);
}

QString memoryLayoutText(const Descriptor& descriptor, const Limits& limits)
{
    if (!limits.knows("TEXTURE_ALIGNMENT") || !limits.knows("TEXTURE_PITCH_ALIGNMENT"))
        return {};
    const QString start = QObject::tr("The start is aligned to %1 bytes.").arg(limits.attribute("TEXTURE_ALIGNMENT"));
    if (descriptor.memory != Memory::Pitched)
        return descriptor.memory == Memory::Linear ? start : QString();
    return QObject::tr("The pitch is %1. It must be a multiple of %2. %3")
        .arg(toQt(pitchText(descriptor)))
        .arg(limits.attribute("TEXTURE_PITCH_ALIGNMENT"))
        .arg(start);
}

QString errorViewChoice(ErrorView error)
{
    constexpr std::array kTitles{QT_TRANSLATE_NOOP("Error", "Absolute Error"),
                                 QT_TRANSLATE_NOOP("Error", "Signed Error"),
                                 QT_TRANSLATE_NOOP("Error", "Squared Error"),
                                 QT_TRANSLATE_NOOP("Error", "Relative Error"), QT_TRANSLATE_NOOP("Error", "SSIM")};
    return QCoreApplication::translate("Error", kTitles.at(static_cast<size_t>(error)));
}

QString errorViewTitle(ErrorView error)
{
    return error == ErrorView::Ssim ? errorViewChoice(error) : errorViewChoice(error).toLower();
}

} // namespace tb::ui
