#pragma once

#include "app/agent/Driver.h"
#include "io/CaptureFormat.h"

#include <filesystem>

namespace tb::agent {

/// An array of the program, or the memory under one of its textures.
struct Resource {
    size_t id = 0;
    Descriptor descriptor;
    CUcontext context = nullptr;
    CUarray array = nullptr;
    CUmipmappedArray mipmapped = nullptr;
    CUdeviceptr address = 0;

    size_t objects = 0;           ///< Its texture objects, if it is memory.
    bool hasSurface = false;      ///< Without one, no kernel can change an array.
    std::string file;             ///< Of the latest snapshot. Empty if that was skipped.
    size_t event = 0;             ///< That the latest snapshot is listed under.
    std::optional<size_t> owedTo; ///< The upload whose snapshot has been put off.

    bool holds(CUdeviceptr place) const;
};

/// The capture's texture files, named by their contents so that each is stored once.
class SnapshotStore {
public:
    SnapshotStore(std::filesystem::path folder, size_t budget) : m_folder(std::move(folder)), m_budget(budget) {}

    /// Reads the resource as it is now, in its context. Returns the fields "file" and "nans", or why it was skipped.
    Result<CaptureRecord> take(const Resource& resource) const;

private:
    /// Of the budget that all processes share.
    Result<void> claim(size_t bytes) const;

    std::filesystem::path m_folder;
    size_t m_budget;
};

} // namespace tb::agent
