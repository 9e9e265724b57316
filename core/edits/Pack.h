#pragma once

#include "edits/EditKind.h"

namespace tb {

struct PackEdit {
    /// For each channel: "FILE", "FILE:CHANNEL", "0" or "1". Where it is empty, the channel stays.
    std::array<std::string, 4> sources;
    bool scales = false;

    static constexpr EditInfo kInfo{
        .step = "pack",
        .title = "Pack Channels",
        .help = "Takes channels from files, as they are stored. FILE:CHANNEL picks r, g, b or a, and 0 or 1 is a "
                "constant. Channels that are not named stay.",
        .action = "pack",
        .group = EditInfo::Group::Structure,
        .topic = EditInfo::Topic::Material};

    EditParameters parameters();
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;

    /// Empty where only constants are named.
    std::string firstFile() const;
    /// The same over opaque black, so that nothing of the array stays but its size and type.
    PackEdit fromScratch() const;
};

} // namespace tb
