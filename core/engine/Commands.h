#pragma once

// The requests that make or change an array.

#include "capture/Shown.h"
#include "device/Scene.h"
#include "document/Edit.h"
#include "document/Snapshot.h"
#include "edits/EditPart.h"
#include "engine/State.h"
#include "recovery/Journal.h"
#include "sampler/Sampler.h"
#include "view/ViewSettings.h"

namespace tb {

/// A user's kernel, with the arrays that it may read as tex0 and on. They are on one device.
struct KernelCode {
    std::string source;
    std::vector<std::pair<ArrayId, Sampler>> textures;
    double secondsAllowed = 10;
};

/// An OpenCL buffer or image with the texels of an array's first level.
struct BufferFromArray {
    ArrayId data;
    Descriptor descriptor;
};

/// Shares the bytes of an OpenCL buffer.
struct SubBuffer {
    ArrayId parent;
    size_t offset = 0;
    Descriptor descriptor;
};

struct KernelResult {
    KernelCode kernel;
    Descriptor descriptor;
};

/// What a source gives now, brought to the extents of an array so that the two can be compared.
struct ReferenceFor {
    ArrayId array;
    ArraySource source;
    std::optional<Region> crop;           ///< The part of the source that the array was cropped to.
    std::optional<LayerMoves> layerMoves; ///< From the source to the array, where the history tells.
};

/// What it took to bring a reference to those extents.
struct ReferenceFit {
    Descriptor descriptor; ///< As the source gives it, and so are the tags.
    Tags tags;
    bool isAltered = false;
    Notes notes;                      ///< They call the array A, and the reference B.
    std::vector<size_t> absentImages; ///< Those that the source has nothing for, in rising order.
};

using ArrayOrigin =
    std::variant<ArraySource, Snapshot, FoundJournal, BufferFromArray, SubBuffer, KernelResult, ReferenceFor, ShownPtr>;

struct OpenArrayRequest {
    std::string name;
    ArrayOrigin origin;
    std::string device;        ///< An open one. An origin that names arrays uses theirs instead.
    bool watchesSource = true; ///< Follow changes of the source's files.
    std::string title;         ///< For the status bar.
    bool isVerifiable = true;  ///< False spares an array that the user never sees the reading of its checksums.
};

/// What an array looks like that is still being opened. It has no id yet, so nothing can be done to it.
struct PartlyLoaded {
    std::string name;
    Frame picture; ///< Of its first image, as far as that has come.
};

struct OpenedArray {
    ArrayState state;
    ViewSettings view; ///< That suits its values.
    Notes notes;
    std::optional<ReferenceFit> fit; ///< For a ReferenceFor.
};

/// Fails with ErrorKind::HistoryFull where it would work with UndoPolicy::Discard.
struct ApplyEdit {
    Edit edit;
    UndoPolicy undo = UndoPolicy::Keep;
    bool isQuiet = false; ///< For small, frequent edits: the status bar does not show it.
};

/// Computes a part of the array, which is the kernel's tex0.
struct RunKernel {
    KernelCode kernel;
    EditPart part;
    UndoPolicy undo = UndoPolicy::Keep;
};

/// Makes the array again from its source. If it has a history, this is one more step of it.
struct Reload {
    UndoPolicy undo = UndoPolicy::Keep;
};

/// Gives the array another source, and makes it again from that, with the slicing that it has. That is no edit, and the
/// source's files are not watched. Fails for an array with a history, unless it may drop that.
struct ShowVersion {
    std::variant<ArraySource, ShownPtr> source;
    bool dropsHistory = false;
};

/// Shows another slice of the array's tensor. The history and the saved state stay as they are.
struct Reslice {
    Slicing slicing;
};

/// Undoes or redoes steps until `position` of them are done.
struct GoToStep {
    size_t position = 0;
};

struct Undo {};
struct Redo {};

struct MoveToDevice {
    std::string device;
};

using Command = std::variant<ApplyEdit, RunKernel, Reload, ShowVersion, Reslice, GoToStep, Undo, Redo, MoveToDevice>;

} // namespace tb
