#pragma once

// What `render` shows: its inputs, each with its comparison, its overlay and its view.

#include "app/cli/Invocation.h"
#include "document/Texture.h"
#include "import/ImportRequest.h"
#include "view/Figure.h"

namespace tb::cli {

/// --against, --overlay, --beside and those that go with them.
Options paneOptions();

struct LoadedPane {
    FigurePane pane;              ///< `seenIn` is the frame of a picture that is no figure.
    std::vector<Texture> inputs;  ///< The array, its reference and its overlay, as far as it has them.
    std::vector<Texture> sources; ///< What is drawn: the same, or a map of their similarity.
};

/// One for the input, and one for each --beside. The view's options are read from `viewArguments`.
Result<std::vector<LoadedPane>> loadPanes(Invocation& invocation, const ImportRequest& input,
                                          const Arguments& viewArguments);

} // namespace tb::cli
