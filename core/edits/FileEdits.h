#pragma once

// The edits that put whole cubes, layers, faces or slices into an array.

#include "edits/EditKind.h"
#include "edits/LayerInput.h"

namespace tb {

/// Files and folders that are read as one input.
struct EditInput {
    std::vector<Path> paths;
    InputReading reading;
    /// Of the files when the user chose them. It tells whether the step would still give the same bits.
    std::optional<std::uint64_t> fingerprint;
};

struct LoadEdit {
    EditInput input;
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "load",
        .title = "Load",
        .help = "Replaces one whole cube, layer, face or slice with anything that can be imported. from=N takes one of "
                "the input's cubes or images. With scale=yes, the input may differ in size; a panorama always may."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

struct InsertEdit {
    EditInput input;
    size_t at = 0;

    static constexpr EditInfo kInfo{
        .step = "insert",
        .title = "Insert",
        .help = "Inserts all of an input's cubes, layers or slices before a position. The settings are those of load.",
        .group = EditInfo::Group::Structure};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

struct AppendEdit {
    EditInput input;

    static constexpr EditInfo kInfo{.step = "append",
                                    .title = "Append",
                                    .help = "Inserts them after the last. An array without layers becomes layered.",
                                    .group = EditInfo::Group::Structure};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

/// Before this layer, cube or slice; or else after the last.
struct Insertion {
    std::optional<size_t> at;
};

/// The part that an input replaces, or where it is inserted.
using LayerPlace = std::variant<EditPart, Insertion>;

/// One of the edits above for files. For copied texels it is one that holds them, and so has no step.
Edit loadingEdit(const LayerSource& source, const InputReading& reading, const LayerPlace& place,
                 std::optional<std::uint64_t> fingerprint = std::nullopt);

Result<InputSlot> slotOfPlace(const Descriptor& array, const LayerPlace& place);
/// The array's descriptor after the edit. Fails where the edit would, for a reason that needs no texels.
Result<Descriptor> checkLoading(const InputPlan& plan, const InputSlot& slot, const InputReading& reading,
                                const LayerPlace& place, const Limits& limits);

/// Fails where the edit has read files that are known to have changed since.
Result<void> checkInputsUnchanged(const Edit& edit);

} // namespace tb
