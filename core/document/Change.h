#pragma once

#include "base/Text.h"
#include "document/Snapshot.h"

#include <set>

namespace tb {

struct EditRules {
    bool mipsFollow = true;  ///< The coarser levels are made anew under an edit of the finest alone.
    bool keepValues = false; ///< Values are plain numbers: no curve, alpha or scale is converted.
};

/// An edit in the making. It either writes to the array, announcing each region first, or replaces the array.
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
    const EditRules& rules() const { return m_rules; }
    void setRules(EditRules rules) { m_rules = rules; }

    /// Keeps the regions as they are now.
    Result<void> willWrite(const Regions& regions);
    /// The same for one of many small, overlapping writes: it keeps whole tiles, each only once.
    Result<void> willTouch(const Region& region);
    void replace(Texture texture) { m_texture = std::move(texture); }

private:
    friend class Document;
    /// Level, image, row and column.
    using Tile = std::array<size_t, 4>;

    Result<void> keep(const Regions& regions);

    Texture m_texture;
    EditRules m_rules;
    SpillStore* m_store;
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
