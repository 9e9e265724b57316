#pragma once

#include "edits/EditKind.h"
#include "io/CubeLayout.h"

namespace tb {

/// What is to change about an array's descriptor and tags. The rest stays, as far as it can: the surface flag goes
/// where it is illegal. The format changes by the value rules, and what that loses is noted.
struct Redefinition {
    std::optional<Shape> shape;
    std::optional<CubeLayout> layout; ///< How one image holds a cube, where the shape changes to or from that.
    std::optional<Format> format;
    std::optional<Flags> flags;
    std::optional<size_t> mipLevels; ///< 0 for a plain array.
    std::optional<size_t> pitch;     ///< 0 for the allocator's.
    std::optional<Tags> tags;
    bool convertsValues = false; ///< Color keeps its look under the new tags. Otherwise the values stay, and mean anew.
    bool normalize = false;

    std::string name() const;
    /// Fails where the images do not fit the shape, or the format cannot hold what the values mean.
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

/// One edit that redefines the array, and then writes to the result.
Result<void> redefineAndWrite(Change& change, const Redefinition& redefinition,
                              const std::function<Result<void>(Change&)>& write);

/// The edit whose step says this: shape, format or flags. One with tags has no step; TagsEdit has.
Edit redefineEdit(const Redefinition& redefinition);

} // namespace tb
