#pragma once

#include "document/Change.h"
#include "pixels/PixelWork.h"

namespace tb {

/// Scattered texels that an edit has changed in one mip level, so that the next can follow under them alone.
class ChangedTexels {
public:
    /// None of `images`, which are whole.
    explicit ChangedTexels(const Region& images) : m_images(images) {}

    /// The region lies within the images.
    void add(const Region& region);
    bool empty() const { return !m_bounds; }

    /// Makes the texels of the next level anew that lie under these, and returns them. In a block format the rest of
    /// their blocks goes with them. All others keep their bits.
    Result<ChangedTexels> followInNextLevel(Change& change, PixelWork& work) const;

private:
    /// Calls use(region) for each run of changed texels within a row.
    void forEachRun(const std::function<void(const Region&)>& use) const;
    size_t indexOf(size_t x, size_t y, size_t z) const;
    Result<void> remake(Change& change, const Region& bounds, PixelWork& work) const;

    Region m_images;
    std::vector<bool> m_isChanged; ///< Empty until one is.
    std::optional<Region> m_bounds;
};

} // namespace tb
