#include "tensor/Tensor.h"

#include "base/Parallel.h"
#include "base/SystemMemory.h"
#include "base/Text.h"

#include <algorithm>

namespace tb {

Tensor::Tensor(TensorInfo info, ReadElements read)
    : m_info(std::move(info)), m_read(std::make_shared<const ReadElements>(std::move(read)))
{
}

Tensor::Tensor(TensorInfo info, HostBuffer elements) : Tensor(std::move(info), ReadElements())
{
    m_memory = std::make_shared<const HostBuffer>(std::move(elements));
}

Tensor::Tensor(TensorInfo info, std::shared_ptr<const GpuBytes> elements)
    : Tensor(std::move(info), std::bind_front(&GpuBytes::read, elements))
{
    m_onGpu = std::move(elements);
}

Tensor Tensor::describedAs(TensorInfo info) const
{
    Tensor described = *this;
    described.m_info = std::move(info);
    return described;
}

Result<void> Tensor::read(size_t offset, MutableBytes bytes) const
{
    if (bytes.empty())
        return {};
    if (m_memory)
        std::memcpy(bytes.data(), m_memory->data() + offset, bytes.size());
    else
        TB_TRY((*m_read)(offset, bytes));
    const size_t end = offset + bytes.size();
    for (auto page = m_edited.lower_bound(offset / kTensorPageBytes);
         page != m_edited.end() && page->first * kTensorPageBytes < end; ++page) {
        const size_t start = page->first * kTensorPageBytes;
        const size_t from = std::max(start, offset);
        std::memcpy(&bytes[from - offset], &(*page->second)[from - start],
                    std::min(start + kTensorPageBytes, end) - from);
    }
    return {};
}

bool hasRoomToHold(size_t bytes)
{
    return bytes <= 32 * kMiB || bytes <= availableHostMemory() / 2;
}

Result<Tensor> Tensor::inMemory(Progress& progress) const
{
    const size_t bytes = m_info.bytes();
    if (m_memory || !hasRoomToHold(bytes))
        return *this;
    HostBuffer memory = TB_TRY(HostBuffer::allocate(bytes));
    constexpr size_t kBatch = 256 * kMiB;
    constexpr size_t kPiece = 4 * kMiB;
    for (size_t start = 0; start < bytes; start += kBatch) {
        TB_TRY(progress.advance(static_cast<double>(start), static_cast<double>(bytes)));
        TB_TRY(
            tryInParallel(divideRoundingUp(std::min(kBatch, bytes - start), kPiece), 1, [&](size_t begin, size_t end) {
                const size_t offset = start + begin * kPiece;
                return (*m_read)(offset,
                                 memory.bytes().subspan(offset, std::min((end - begin) * kPiece, bytes - offset)));
            }));
    }
    Tensor held = *this;
    held.m_memory = std::make_shared<const HostBuffer>(std::move(memory));
    return held;
}

std::optional<std::vector<size_t>> Tensor::pagesChangedSince(const Tensor& other) const
{
    if (!isEditOf(other))
        return std::nullopt;
    std::vector<std::pair<size_t, std::shared_ptr<const Page>>> unlike;
    std::ranges::set_symmetric_difference(m_edited, other.m_edited, std::back_inserter(unlike));
    std::vector<size_t> pages;
    for (const auto& [number, page] : unlike) {
        if (pages.empty() || pages.back() != number)
            pages.push_back(number);
    }
    return pages;
}

Result<Tensor::Page*> TensorWriter::ownPage(size_t number)
{
    constexpr size_t kPagesPerCheck = 1024;
    constexpr size_t kLeftFree = 4 * kPagesPerCheck * kTensorPageBytes;
    if (++m_ownCount % kPagesPerCheck == 0 && availableHostMemory() < kLeftFree)
        return fail(ErrorKind::HistoryFull, "The host memory has no room for more of the edited tensor: {} are free.",
                    formatBytes(availableHostMemory()));
    const auto page = std::make_shared<Tensor::Page>();
    const size_t start = number * kTensorPageBytes;
    TB_TRY(m_tensor.read(start, std::span(*page).first(std::min(kTensorPageBytes, m_tensor.info().bytes() - start))));
    m_tensor.m_edited[number] = page;
    m_own.resize(std::max(m_own.size(), number + 1));
    return m_own[number] = page.get();
}

Result<void> TensorWriter::write(size_t offset, Bytes bytes)
{
    while (!bytes.empty()) {
        const size_t number = offset / kTensorPageBytes;
        const size_t within = offset % kTensorPageBytes;
        const size_t length = std::min(bytes.size(), kTensorPageBytes - within);
        Tensor::Page* page =
            number < m_own.size() && m_own[number] != nullptr ? m_own[number] : TB_TRY(ownPage(number));
        std::memcpy(&(*page)[within], bytes.data(), length);
        offset += length;
        bytes = bytes.subspan(length);
    }
    return {};
}

Result<void> forEachChunk(const Tensor& tensor, Progress& progress,
                          const std::function<Result<void>(size_t chunk, size_t offset, Bytes bytes)>& use,
                          const std::function<bool(size_t count)>& merge)
{
    // Small enough to stay in the cache between the read and the use.
    constexpr size_t kChunkBytes = 512 * kKiB;
    const size_t total = tensor.info().bytes();
    const std::byte* memory = tensor.editedPages().empty() ? tensor.unedited() : nullptr;
    for (size_t start = 0; start < total; start += kChunksAtOnce * kChunkBytes) {
        TB_TRY(progress.advance(static_cast<double>(start), static_cast<double>(total)));
        const size_t count = std::min(kChunksAtOnce, divideRoundingUp(total - start, kChunkBytes));
        const auto useChunks = [&](size_t begin, size_t end) -> Result<void> {
            std::vector<std::byte> buffer(memory != nullptr ? 0 : std::min(kChunkBytes, total));
            for (size_t chunk = begin; chunk < end; ++chunk) {
                const size_t offset = start + chunk * kChunkBytes;
                const size_t length = std::min(kChunkBytes, total - offset);
                if (memory == nullptr)
                    TB_TRY(tensor.read(offset, std::span(buffer).first(length)));
                TB_TRY(use(chunk, offset, {memory != nullptr ? memory + offset : buffer.data(), length}));
            }
            return {};
        };
        TB_TRY(tryInParallel(count, 4, useChunks));
        if (!merge(count))
            break;
    }
    return {};
}

} // namespace tb
