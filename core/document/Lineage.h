#pragma once

// How an array came to be as it is, in the form that another device can repeat. Unlike the history, it goes on across
// an edit without undo.

#include "document/Checksums.h"
#include "document/Edit.h"
#include "document/InputLog.h"

namespace tb {

/// How one state of an array was made: from the state before it, or from a source.
struct Derivation {
    /// For sentences: an edit's name, or "loading sky.png".
    std::string name;
    /// Several for a stroke. Null where it cannot be repeated.
    std::shared_ptr<const std::vector<Edit>> edits;
    std::string whyNotRepeatable; ///< A clause, where there are no edits.
    bool startsAfresh = false;    ///< It reads nothing of the state before.
    std::vector<InputStamp> inputs;
    Tags tagsBefore;
    Descriptor descriptor; ///< Of the result.
    /// Of what it wrote, where that cannot be made again or may one day not be. They tell whether it has changed since.
    std::shared_ptr<const Checksums> checksums;
    /// A second way to the same state: loading the file that it was last saved to.
    std::shared_ptr<const Derivation> saved;
};

/// What takes a step back: the old bytes of the regions that it wrote, or the whole array that it replaced.
struct UndoData {
    Patches patches;
    std::optional<Snapshot> whole;
};

struct LineageStep {
    Derivation derivation;
    std::optional<UndoData> undo; ///< Only the last steps have it.
};

/// From a step that starts afresh to the present state.
using Lineage = std::vector<LineageStep>;

} // namespace tb
