#pragma once

#include "capture/Recording.h"
#include "device/Backend.h"

namespace tb {

/// Records everything that is shown into the request's folder. With a command, it runs that program and records it and
/// its children until it ends. Without one, it records all of this user's programs until it is cancelled.
/// Fails, after the program has run, where something could not be recorded. Without a command, `began` is called once
/// programs can connect.
Result<Exit> recordShown(const CaptureRequest& request, const Backends& backends, Progress& progress,
                         const std::function<void()>& began);

} // namespace tb
