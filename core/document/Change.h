#pragma once

#include "base/Text.h"
#include "document/Snapshot.h"

#include <set>

namespace tb {

/// An edit in the making. It either writes to the array, announcing each region first, or replaces the array.
class Change {
public:
    /// Without a store, nothing is kept for undoing. Borrows its arguments.
    Change(Texture texture, std::optional<size_t> staleMips, StashStore* store, Device& device, Progress& progress);

    const Texture& texture() const { return m_texture; }
    const Descriptor& descriptor() const { return m_texture.descriptor(); }
    Array& array() const { return *m_texture.array; }
    Device& device() const { return *m_device; }
    Progress& progress() const { return *m_progress; }
    Notes& notes() { return m_notes; }

    /// Keeps the regions as they are now, and counts the mip levels that they leave behind as stale.
    Result<void> willWrite(const Regions& regions);
    /// The same for one of many small, overlapping writes: it keeps whole tiles, each only once.
    Result<void> willTouch(const Region& region);
    void replace(Texture texture) { m_texture = std::move(texture); }

    /// The first mip level that no longer follows from the one before it.
    std::optional<size_t> staleMips() const { return m_staleMips; }
    void setStaleMips(std::optional<size_t> first) { m_staleMips = first; }

private:
    friend class Document;
    /// Level, image, row and column.
    using Tile = std::array<size_t, 4>;

    Result<void> keep(const Regions& regions);
    void markStaleAfter(size_t level);

    Texture m_texture;
    std::optional<size_t> m_staleMips;
    StashStore* m_store;
    Device* m_device;
    Progress* m_progress;
    Notes m_notes;
    bool m_mayHaveWritten = false;
    Regions m_written;
    Patches m_patches;
    std::set<Tile> m_keptTiles;
};

/// A named change, as a value that any thread may hold.
struct Edit {
    std::string name; ///< A verb, for the history: "Fill".
    std::function<Result<void>(Change&)> apply;
    int stroke = 0; ///< Successive edits with the same number, other than 0, are one step.
};

} // namespace tb
