#pragma once

// What the engine tells the window about its devices, jobs and arrays. All of it is plain values.

#include "device/DeviceInfo.h"
#include "document/History.h"
#include "import/ArraySource.h"
#include "model/Limits.h"

#include <map>
#include <set>

namespace tb {

/// Neither is ever used twice.
enum class ArrayId : std::uint32_t { None }; // NOLINT(performance-enum-size): it counts up
enum class JobId : std::uint64_t { None };   // NOLINT(performance-enum-size)

/// A device that has been opened. It stays open, at the same address, for as long as the engine lives.
struct DeviceState {
    DeviceInfo info;
    Limits limits;
    std::set<std::string> enabledPeers;
    std::optional<MemoryUse> memory;
    bool isLost = false; ///< Its arrays cannot be read: its context has ended, or they did not come back from a reset.
};

struct DeviceList {
    std::vector<DeviceInfo> available;
    std::map<std::string, std::string> missing; ///< For each back end without a device, the reason.
    std::map<std::string, DeviceState> open;
    bool isOpening = false;
};

struct JobStatus {
    JobId id;
    std::string title;
    std::string stage;
    double fraction = 0;
    bool isCancelled = false;
};

/// Where an array was opened or last reloaded. Unlike its source, that stays when it is saved.
struct HistoryStart {
    std::optional<ArraySource> source;
    size_t position = 0; ///< In the history.
};

/// An open array, as of the last command that has ended.
struct ArrayState {
    ArrayId id = ArrayId::None;
    std::string key; ///< Names its journals, and its entry in a workspace.
    std::string name;
    std::string device;
    Descriptor descriptor;
    Tags tags;
    std::optional<SliceInfo> tensor; ///< Where the array shows a slice of one.
    History history;
    std::optional<ArraySource> source;
    /// Of the source's files when they were read or written, where it is known.
    std::optional<std::uint64_t> fingerprint;
    /// How many of the steps were done when the source gave the array, with its tags. Empty where neither undo nor redo
    /// can get back to that.
    std::optional<size_t> sourcePosition;
    std::optional<HistoryStart> start; ///< Empty where undo cannot get back there.
    size_t replacements = 0;           ///< Goes up when it gets another descriptor, other tags or another device.
    size_t writes = 0;                 ///< Goes up whenever its texels may have changed.
    size_t edits = 0;                  ///< The same, but not for another slice of its tensor.
    size_t sourceSwitches = 0;         ///< Goes up when it gets another source, as by a save.
    size_t fileChanges = 0;            ///< Goes up when the files of its source are found to have changed.
    size_t reloads = 0;                ///< Goes up when it has been made again from files that had changed.
    bool isResliced = false;           ///< It has shown another slice than the one that it was opened with.
    bool isIdle = true;                ///< No command is running or waiting.
    bool isBeingEdited = false;        ///< One is that does more than show another slice or version.
    bool isModified = false;
    bool filesHaveChanged = false; ///< Since they were read or written, as far as is known.
    bool isNamedByUser = false;
};

/// Whether unsaved changes would outlast a crash.
struct Protection {
    /// From best to worst.
    enum Level : std::uint8_t { NothingUnsaved, Protected, NotYet, Failed };
    Level level = NothingUnsaved;
    std::string whyFailed;
};

} // namespace tb
