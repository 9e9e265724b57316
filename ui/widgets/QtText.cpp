#include "ui/widgets/QtText.h"

#include "base/FileNameText.h"
#include "base/Text.h"
#include "model/DescriptorText.h"

#include <QCoreApplication>

namespace tb::ui {

std::filesystem::path toPath(const QString& text)
{
    return fileNameFromText(text.toStdString());
}

QString fromPath(const std::filesystem::path& path)
{
    return toQt(fileNameToText(path.native()));
}

std::filesystem::path absolutePath(const std::filesystem::path& path)
{
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::absolute(path, error);
    return error ? path : whole.lexically_normal();
}

QImage toImage(const Frame& frame)
{
    using Owner = std::shared_ptr<const HostBuffer>;
    return {reinterpret_cast<const uchar*>(frame.pixels()),
            frame.width,
            frame.height,
            QImage::Format_RGB32,
            [](void* owner) { delete static_cast<Owner*>(owner); },
            new Owner(frame.memory)};
}

QString asPlainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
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

QString deviceTitle(const DeviceInfo& device)
{
    return device.emulated ? QCoreApplication::translate("Device", "CPU (emulation)")
                           : toQt(device.id + "  " + device.name).remove("NVIDIA ");
}

} // namespace tb::ui
