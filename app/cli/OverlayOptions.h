#pragma once

#include "app/cli/Invocation.h"
#include "document/Texture.h"
#include "import/ImportRequest.h"
#include "view/Overlaying.h"

namespace tb::cli {

/// --overlay, and how it looks.
Options overlayOptions();

struct LoadedOverlay {
    Texture texture;
    OverlaidArray array;
};

/// Empty without --overlay. `input` is the request of the array below.
Result<std::optional<LoadedOverlay>> loadOverlay(Invocation& invocation, const ImportRequest& input);

} // namespace tb::cli
