#pragma once

// The options of `render` that describe a view. ui/command/RenderArguments.cpp writes them.

#include "app/cli/Report.h"
#include "app/cli/Verb.h"
#include "view/Composition.h"

#include <functional>

namespace tb::cli {

Options viewOptions();

/// A number within limits, for Arguments::read().
Result<double> parseWithin(SettingLimits limits, std::string_view text);

/// "white", "dark" or RRGGBB.
Result<texel::Pixel> parsePaper(std::string_view text);

using AutoRange = std::function<Result<std::optional<ValueRange>>()>;

/// Changes `view` as the options say, and returns the frame for it. `autoRange` answers "--range auto".
Result<Viewport> readView(const Arguments& arguments, const Descriptor& descriptor, const Tags& tags,
                          const AutoRange& autoRange, ViewSettings& view, Report& report);

} // namespace tb::cli
