#pragma once

#include "edits/EditKind.h"

namespace tb {

/// Replaces one image, or one whole cube, with what a file holds.
struct LoadEdit {
    std::string path;
    bool scales = false; ///< Otherwise an input of another size is refused.
    EditPart part;
    /// Of the file when the user chose it. It tells whether the step would still give the same bits.
    std::optional<std::uint64_t> fingerprint;

    static constexpr EditInfo kInfo{
        .step = "load",
        .title = "Load Image",
        .help = "Replaces one layer, face or whole cube. With scale=yes, the input may differ in size."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

} // namespace tb
