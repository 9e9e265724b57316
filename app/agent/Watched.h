#pragma once

// The program's memory as the agent follows it.

#include "app/agent/Shadow.h"
#include "io/CaptureFormat.h"
#include "texel/Element.h"

namespace tb::agent {

/// What is known of the contents of an array, of a buffer, or of one tensor in a framework's pool.
struct Contents {
    bool hasWrites = false;
    bool hasKernelChanges = false;
    bool isStored = false;               ///< The latest snapshot is up to date.
    CaptureRecord latest;                ///< Its fields. Null if it was skipped.
    std::optional<size_t> deferredEvent; ///< The upload whose snapshot has been put off.
    size_t end = 0;                      ///< In a pool: how far it has been seen to be written.
    size_t latestEnd = 0; ///< The same for the latest write alone, which may be that of a new and shorter tensor.
};

struct Watched {
    size_t id = 0;
    CUcontext context = nullptr;
    Shadow shadow;
    // These two count launches, as Watcher::epoch() does.
    size_t createdAt = 0;
    size_t checkedAt = 0;
    bool isStale = false; ///< A copy has changed it since.
};

/// An array of the program, or the memory under one of its textures.
struct TrackedArray : Watched {
    Descriptor descriptor;
    CUarray array = nullptr;
    CUmipmappedArray mipmapped = nullptr;
    CUdeviceptr address = 0;

    size_t objects = 0;      ///< Its texture objects, if it is memory.
    bool hasSurface = false; ///< Without one, no kernel can change an array.
    BlockPtr packed;         ///< Where its texels are copied for our kernels to read.
    Contents contents;
    size_t event = 0; ///< That the latest snapshot is listed under.

    bool kernelsCanWrite() const { return hasSurface || address != 0; }
};

/// An allocation of linear memory.
struct Buffer : Watched {
    enum Kind : std::uint8_t {
        Plain,
        Managed,
        StreamOrdered,
        Mapped,
        Found, ///< Met in a launch's arguments: pinned, a module's variable, or another API's. Its end goes unseen.
    };
    static constexpr std::array kKindNames{"plain", "managed", "stream-ordered", "mapped", "found"};

    Kind kind = Plain;
    CUdeviceptr address = 0;
    size_t bytes = 0;
    CUdevice device = 0;
    std::string call;
    std::optional<ByteBox> rows; ///< As a pitched allocation asked for them.
    bool isPool = false;         ///< A framework parts it into tensors.
    bool isListed = false;
    std::optional<texel::ElementType>
        declaredType;                    ///< By the latest kernel that was given its start, unless that said bytes.
    std::map<size_t, Contents> contents; ///< By their offsets. Only a pool has any but 0.

    bool hostCanWrite() const { return kind == Managed || kind == Found; }
    /// The offset and the end of the last known tensor of a pool that this offset lies in.
    std::optional<std::pair<size_t, size_t>> tensorAround(size_t offset) const;
};

/// What one check covers: an array, a buffer, or a pool from one pointer up to the launch's next.
struct Span {
    Buffer* buffer = nullptr;
    TrackedArray* array = nullptr;
    size_t begin = 0;
    size_t end = 0;
    bool isArgument = true; ///< Otherwise it is checked only because any kernel could change it.
    std::optional<texel::ElementType> type;
    /// Where a type that had to be guessed is kept for the next launch of that kernel. May be null.
    std::optional<texel::ElementType>* guessedType = nullptr;

    bool isTypeGuessed = false;

    Watched& watched() const { return buffer != nullptr ? static_cast<Watched&>(*buffer) : *array; }
    Contents& contents() const
    {
        return buffer != nullptr ? buffer->contents[buffer->isPool ? begin : 0] : array->contents;
    }
    bool isInPool() const { return buffer != nullptr && buffer->isPool; }
    /// Of the bytes that kernels compare with the shadow.
    CUdeviceptr source() const { return buffer != nullptr ? buffer->address : array->packed->address; }
    CheckJob job(FloatKind kind = FloatKind::None) const
    {
        CheckJob made = watched().shadow.job(source(), begin, end, kind);
        made.isKindGuessed = isTypeGuessed;
        return made;
    }
    /// The fields that name it in the log.
    CaptureRecord record() const;
};

/// For a pointer at this offset. In a pool, the span of a slice begins with its tensor. `isView` says that it is one
/// even if it is aligned as a tensor is.
Span spanOf(Buffer& buffer, size_t offset = 0, bool isView = false);
Span spanOf(TrackedArray& array);

} // namespace tb::agent
