#pragma once

// Between core's types and Qt's.

#include "device/Device.h" // SHIM: users of Device include it themselves
#include "device/DeviceInfo.h"
#include "device/Scene.h"
#include "model/Descriptor.h"

#include <QImage>
#include <QString>

#include <filesystem>

namespace tb::ui {

inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline Failure failWith(ErrorKind kind, const QString& cause)
{
    return fail(kind, "{}", cause.toStdString());
}

/// Any name survives the way through these two, UTF-8 or not. Qt's own file classes open only those that are.
std::filesystem::path toPath(const QString& text);
QString fromPath(const std::filesystem::path& path);
/// Without "." and "..". The path itself where the working folder is gone.
std::filesystem::path absolutePath(const std::filesystem::path& path);

/// Shares the frame's memory.
QImage toImage(const Frame& frame);

/// For tooltips and other places that guess whether text is HTML: a user's text stays text.
QString asPlainTooltip(const QString& text);

/// For menus, where an ampersand would mark a key and a tab would start a column.
inline QString asMenuText(QString text)
{
    return text.replace('&', "&&").replace('\t', ' ');
}
/// "cuda:0  H100 80GB HBM3", "CPU (emulation)".
QString deviceTitle(const DeviceInfo& device);
/// "Layered cubemap".
QString shapeTitle(Shape shape);
/// "512 × 512, 4 cubes".
QString extentTitle(const Descriptor& descriptor);

} // namespace tb::ui
