#pragma once

#include "import/ArraySource.h"
#include "view/Linking.h"
#include "view/Overlaying.h"

namespace tb {

constexpr int kWorkspaceVersion = 2;
constexpr const char* kWorkspaceName = "workspace.json";

/// The arrays that a window has open, how each is looked at and sampled, and the panes on the canvas.
struct Workspace {
    struct Entry {
        std::string name;
        std::string key; ///< That its journals have.
        std::optional<ArraySource> source;
        ViewSettings view;
        std::optional<Slicing> slicing;
    };
    /// Arrays are named by their keys, and an empty key names none.
    struct Pane {
        std::string key;
        ViewSettings view; ///< With the tone of the values.
        std::string partnerKey;
        PaneShows shows = PaneShows::Values;
        ErrorView error = ErrorView::Absolute;
        std::string overlayKey;
        OverlayLook overlay;
    };
    std::vector<Entry> arrays;
    std::string currentKey;
    std::vector<Pane> panes;
    size_t activePane = 0;
    PaneLinks links;
    std::string referenceKey;
};

Result<void> writeWorkspace(const Path& path, const Workspace& workspace);
Result<Workspace> readWorkspace(const Path& path);

} // namespace tb
