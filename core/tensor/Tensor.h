#pragma once

#include "base/Checked.h"
#include "base/GpuBytes.h"
#include "base/Progress.h"
#include "tensor/TensorInfo.h"

#include <map>

namespace tb {

/// Edits, journals and the copy on a GPU count a tensor's bytes in pages of this size.
constexpr size_t kTensorPageBytes = 64 * kKiB;

/// Fills `bytes` from `offset` on. Both are whole elements. Several threads call it at once.
using ReadElements = std::function<Result<void>(size_t offset, MutableBytes bytes)>;

/// False for a tensor that would take more than half of the free memory.
bool hasRoomToHold(size_t bytes);

/// Elements in C order and the machine's byte order, in a file, in memory or on a GPU. A tensor never changes, so any
/// thread may have a copy. An edit gives a new one, which shares all but the pages that it wrote.
class Tensor {
public:
    using Page = std::array<std::byte, kTensorPageBytes>;

    Tensor(TensorInfo info, ReadElements read);
    Tensor(TensorInfo info, HostBuffer elements);
    Tensor(TensorInfo info, std::shared_ptr<const GpuBytes> elements);

    const TensorInfo& info() const { return m_info; }
    /// The same bytes under another description of as many.
    Tensor describedAs(TensorInfo info) const;

    Result<void> read(size_t offset, MutableBytes bytes) const;

    /// Null unless the elements are in memory. They are those from before any edit.
    const std::byte* unedited() const { return m_memory ? m_memory->data() : nullptr; }
    /// Null unless the elements lie on a GPU, and none has been edited.
    const GpuBytes* onGpu() const { return m_edited.empty() ? m_onGpu.get() : nullptr; }
    /// True where reading it needs no file.
    bool isHeld() const { return unedited() != nullptr || onGpu() != nullptr; }
    /// By their numbers.
    const std::map<size_t, std::shared_ptr<const Page>>& editedPages() const { return m_edited; }

    /// A tensor that no longer depends on its file. Without hasRoomToHold(), it is returned as it is.
    Result<Tensor> inMemory(Progress& progress) const;

    /// True also where both are edits of a third.
    bool isEditOf(const Tensor& other) const { return m_read == other.m_read; }
    /// In rising order. Empty unless isEditOf().
    std::optional<std::vector<size_t>> pagesChangedSince(const Tensor& other) const;

private:
    friend class TensorWriter;

    TensorInfo m_info;
    std::shared_ptr<const ReadElements> m_read; ///< Also what tells the edits of one tensor from other tensors.
    std::shared_ptr<const HostBuffer> m_memory;
    std::shared_ptr<const GpuBytes> m_onGpu;
    std::map<size_t, std::shared_ptr<const Page>> m_edited;
};

/// Makes an edited tensor.
class TensorWriter {
public:
    explicit TensorWriter(Tensor tensor) : m_tensor(std::move(tensor)) {}

    /// Fails with ErrorKind::HistoryFull where the memory has no room for another page.
    Result<void> write(size_t offset, Bytes bytes);
    Tensor finish() && { return std::move(m_tensor); }

private:
    Result<Tensor::Page*> ownPage(size_t number);

    Tensor m_tensor;
    std::vector<Tensor::Page*> m_own; ///< By number. Null for those that are still shared.
    size_t m_ownCount = 0;
};

/// Calls use(chunk, offset, bytes) for consecutive chunks of whole elements, several at a time on other threads.
/// `chunk` is below kChunksAtOnce and differs among those. After each batch, merge(count) runs on this thread; false
/// ends the pass.
constexpr size_t kChunksAtOnce = 64;
Result<void> forEachChunk(const Tensor& tensor, Progress& progress,
                          const std::function<Result<void>(size_t chunk, size_t offset, Bytes bytes)>& use,
                          const std::function<bool(size_t count)>& merge);

} // namespace tb
