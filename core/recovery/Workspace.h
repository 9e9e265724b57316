#pragma once

#include "import/ArraySource.h"
#include "view/ViewSettings.h"

namespace tb {

constexpr int kWorkspaceVersion = 2;
constexpr const char* kWorkspaceName = "workspace.json";

/// The arrays that a window has open, and how each is looked at and sampled.
struct Workspace {
    struct Entry {
        std::string name;
        std::string key; ///< That its journals have.
        std::optional<ArraySource> source;
        ViewSettings view;
        std::optional<Slicing> slicing;
    };
    std::vector<Entry> arrays;
    std::string currentKey;
};

Result<void> writeWorkspace(const Path& path, const Workspace& workspace);
Result<Workspace> readWorkspace(const Path& path);

} // namespace tb
