#pragma once

// What the window calls the values of core.

#include "device/DeviceInfo.h"
#include "io/CubeLayout.h"
#include "model/Limits.h"
#include "model/Tags.h"
#include "ui/widgets/QtText.h"

namespace tb {
enum class ErrorView : std::uint8_t;
} // namespace tb

namespace tb::ui {

/// "cuda:0  H100 80GB HBM3", "CPU (emulation)".
QString deviceTitle(const DeviceInfo& device);
/// "Cubemap layered".
QString shapeTitle(Shape shape);
/// "512 × 512, 4 cubes".
QString extentTitle(const Descriptor& descriptor);
QString layoutTitle(CubeLayout layout);

QString contentTitle(Content content);
QString transferTitle(texel::Transfer transfer);
QString alphaTitle(Alpha alpha);
/// Which way the stored rows and columns run.
QString orientationTitle(texel::Orientation flips);

/// The driver's form of a descriptor, one field to a line.
QString driverFieldsText(const Descriptor& descriptor);
/// The pitch, padding and alignment of linear and pitched memory. Empty for an array, or where they are not known.
QString memoryLayoutText(const Descriptor& descriptor, const Limits& limits);

/// "absolute error".
QString errorViewTitle(ErrorView error);
/// The same for a menu: "Absolute Error".
QString errorViewChoice(ErrorView error);

} // namespace tb::ui
