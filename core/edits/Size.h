#pragma once

#include "edits/EditKind.h"

namespace tb {

struct CropEdit {
    std::optional<TexelRect> rect;    ///< Of every layer and face.
    std::optional<SliceRange> slices; ///< Of a volume.

    static constexpr bool kOnlyMoves = true;
    static constexpr EditInfo kInfo{.step = "crop",
                                    .title = "Crop",
                                    .help = "Keeps one rectangle of each image. Mips are made anew.",
                                    .group = EditInfo::Group::Structure};
    EditParameters parameters();
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

struct ResizeEdit {
    /// Width, height and slices. Without a height it keeps the proportions, and without slices their number.
    std::vector<size_t> size;

    static constexpr EditInfo kInfo{.step = "resize",
                                    .title = "Resize",
                                    .help = "Shrinks by area and enlarges linearly. Mips are made anew.",
                                    .group = EditInfo::Group::Structure};
    EditParameters parameters();
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

} // namespace tb
