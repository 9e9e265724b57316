#pragma once

#include "edits/EditKind.h"

namespace tb {

/// Says anew what an array's values mean, and where its texels lie. What is not set stays.
struct TagsEdit {
    std::optional<Content> content;
    std::optional<texel::Transfer> colorSpace;
    std::optional<Primaries> primaries;
    std::optional<Alpha> alpha;
    std::optional<bool> grayAlpha;
    std::optional<YuvMatrix> yuvMatrix;
    std::optional<YuvRange> yuvRange;
    std::optional<bool> bottomUp;
    std::optional<std::array<double, 3>> spacing;
    std::optional<std::string> unit;
    std::optional<Windows> windows;
    bool dropsSpacing = false;
    bool dropsWindows = false;
    bool convertsValues = false; ///< Color keeps its look. Otherwise the values stay, and mean anew.

    static constexpr EditInfo kInfo{.step = "tags",
                                    .title = "Change Tags",
                                    .help = "Changes several tags at once.",
                                    .group = EditInfo::Group::Structure};
    EditParameters parameters();
    /// Fails for tags that contradict each other.
    Result<Tags> applyTo(Tags tags, Format format) const;
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

/// The data window's corner as "X,Y", and the display window as "X,Y,W,H".
Result<Windows> parseWindows(std::string_view corner, std::string_view display);

} // namespace tb
