#pragma once

#include "base/Text.h"
#include "document/History.h"
#include "document/Snapshot.h"
#include "document/Texture.h"

#include <set>

namespace tb {

/// What an edit works on. The edit either writes to the array, announcing each region first, or replaces the array.
/// Either way it may change the tags.
class Change {
public:
    /// Without a store, nothing is kept for undoing. Borrows its arguments.
    Change(Texture texture, SpillStore* store, Device& device, Progress& progress);

    const Texture& texture() const { return m_texture; }
    const Descriptor& descriptor() const { return m_texture.descriptor(); }
    Array& array() const { return *m_texture.array; }
    Device& device() const { return *m_device; }
    Progress& progress() const { return *m_progress; }
    Notes& notes() { return m_notes; }
    /// Values are plain numbers: no curve, alpha or scale is converted.
    bool keepsValues() const { return m_keepsValues; }
    void setKeepsValues(bool keeps) { m_keepsValues = keeps; }

    /// Keeps the regions as they are now.
    Result<void> willWrite(const Regions& regions);
    /// The same for one of many small, overlapping writes: it keeps whole tiles, each only once.
    Result<void> willTouch(const Region& region);
    void replace(Texture texture) { m_texture = std::move(texture); }
    void setTags(Tags tags) { m_texture.tags = std::move(tags); }
    /// For an edit that names a format or a shape: its result is a plain array, also where it could be a tensor.
    void leaveTensor() { m_leavesTensor = true; }
    bool leavesTensor() const { return m_leavesTensor; }

    /// Set by an edit that inserts, deletes or moves layers, so that each can later be compared with its old self.
    std::shared_ptr<const LayerMoves>& layerMoves() { return m_layerMoves; }

private:
    friend class Document;
    /// Level, image, row and column.
    using Tile = std::array<size_t, 4>;

    Result<void> keep(const Regions& regions);

    Texture m_texture;
    SpillStore* m_store;
    Device* m_device;
    Progress* m_progress;
    Notes m_notes;
    std::shared_ptr<const LayerMoves> m_layerMoves;
    bool m_keepsValues = false;
    bool m_leavesTensor = false;
    bool m_mayHaveWritten = false;
    Regions m_written;
    Patches m_patches;
    std::set<Tile> m_keptTiles;
};

} // namespace tb
