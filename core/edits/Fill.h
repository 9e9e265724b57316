#pragma once

#include "edits/EditKind.h"

// Values are given as parseTexel() takes them, in the decoded format of a block or YUV array.

namespace tb {

struct FillEdit {
    std::string value = "1";
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "fill", .title = "Fill", .help = "One value for all channels, or one for each.", .action = "fill"};
    EditParameters parameters();
    void suggest(const Descriptor& descriptor, const EditCursor& cursor);
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

struct SetTexelEdit {
    TexelPlace place{};
    std::string value = "1";
    EditPart part;

    /// For the texel at a region's corner.
    static SetTexelEdit at(const Region& texel, std::string text);

    static constexpr EditInfo kInfo{.step = "set", .title = "Set Texel", .help = "Gives one texel a value."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

} // namespace tb
