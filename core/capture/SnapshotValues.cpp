#include "capture/SnapshotValues.h"

#include "io/CaptureSettings.h"
#include "io/TensorFile.h"
#include "model/HostImage.h"

namespace tb {
namespace {

Result<Tensor> openArraySnapshot(const Path& path)
{
    const SourceFile file = TB_TRY(openSourceFile(path));
    const Descriptor& descriptor = file.decoder.descriptor;
    const auto image = std::make_shared<const HostImage>(TB_TRY(HostImage::allocate(descriptor)));
    TB_TRY(file.decode({[&](const Region& region, Bytes packed) {
        image->write(region, packed);
        return Result<void>();
    }}));
    const ElementType type = layoutOfLevel(descriptor, 0).value_or(BufferLayout()).type;
    return Tensor({type, {arrayBytes(descriptor) / elementBytes(type)}}, [image](size_t offset, MutableBytes bytes) {
        std::memcpy(bytes.data(), image->level(0).data() + offset, bytes.size());
        return Result<void>();
    });
}

/// Of the texel at an index, within the bytes that the layout is of.
Result<BufferLayout> texelAt(const BufferLayout& layout, const Index& index)
{
    const bool lacksChannel = index.size() + 1 == layout.shape.size() && layout.axes.ends_with(role::kChannel);
    if ((index.size() != layout.shape.size() && !lacksChannel) ||
        !std::equal(index.begin(), index.end(), layout.shape.begin(), std::less()))
        return fail(ErrorKind::BadArgument, "The index {} does not lie within the shape {}.", indexText(index),
                    shapeText(layout.shape));
    BufferLayout texel{layout.type, {lacksChannel ? layout.shape.back() : 1}, "w", layout.offset};
    const Index strides = layout.strides();
    for (size_t axis = 0; axis < index.size(); ++axis)
        texel.offset += index[axis] * strides[axis];
    return texel;
}

Result<ElementHistory::Entry> readEntry(const CapturedSnapshot& snapshot, const BufferLayout& texel, Progress& progress)
{
    if (snapshot.file.empty() || (snapshot.bytes && texel.end() > snapshot.bytes->count))
        return ElementHistory::Entry{.text = "not recorded"};
    if (countElementsWithin(texel, snapshot.unwritten) == texel.shape.front())
        return ElementHistory::Entry{.text = "never written"};
    const Tensor tensor =
        TB_TRY(snapshot.bytes ? openBuffer(*snapshot.bytes, texel) : openSnapshot(snapshot, progress));
    const size_t offset = snapshot.bytes ? 0 : texel.offset;
    std::vector<std::byte> bytes(texel.info().bytes());
    if (offset + bytes.size() > tensor.info().bytes())
        return fail(ErrorKind::DamagedFile, "{} is not of the array's size.", snapshot.file.string());
    TB_TRY(tensor.read(offset, bytes));
    ElementHistory::Entry entry{};
    const ElementType scalar = scalarOf(texel.type);
    for (size_t at = 0; at < bytes.size(); at += elementBytes(scalar)) {
        entry.numbers.push_back(loadNumber(scalar, &bytes[at]));
        entry.text += (at == 0 ? "" : ", ") + numberText(scalar, entry.numbers.back());
    }
    return entry;
}

} // namespace

std::optional<BufferLayout> layoutOfArray(const CapturedResource& resource)
{
    return resource.descriptor ? layoutOfLevel(*resource.descriptor, 0) : std::nullopt;
}

std::optional<BufferLayout> layoutOfSnapshot(const Capture& capture, const CapturedSnapshot& snapshot)
{
    return snapshot.bytes ? snapshot.bytes->layout : layoutOfArray(capture.resources[snapshot.resource]);
}

Result<Tensor> openBuffer(const BufferBytes& bytes, const BufferLayout& layout)
{
    const auto open = [&]() -> Result<Tensor> {
        TB_TRY(checkLayout(layout, bytes.count));
        const InputFile input = TB_TRY(InputFile::open(bytes.file));
        const std::shared_ptr<const InputFile> file = TB_TRY(input.share());
        const Tensor stored = TB_TRY(tensorInFile(file, kBufferHeaderBytes, {ElementType::U8, {bytes.count}}));
        return stridedTensor(layout.info(), stored, layout.offset, layout.strides());
    };
    return attempting(fmt::format("read {}", bytes.file.string()), open());
}

Result<Tensor> openSnapshot(const CapturedSnapshot& snapshot, Progress& progress)
{
    if (snapshot.bytes)
        return openBuffer(*snapshot.bytes, snapshot.bytes->layout);
    const std::optional<TensorFile> tensors = TB_TRY(listTensors(snapshot.file));
    if (!tensors)
        return openArraySnapshot(snapshot.file);
    return TB_TRY(tensors->find(""))->open(progress);
}

Result<ElementHistory> findHistory(const Capture& capture, size_t resource, const Index& index, size_t level,
                                   Progress& progress)
{
    const CapturedResource& wanted = capture.resources[resource];
    const std::optional<BufferLayout> layout = wanted.buffer       ? wanted.buffer->layout()
                                               : wanted.descriptor ? layoutOfLevel(*wanted.descriptor, level)
                                                                   : std::nullopt;
    if (!layout)
        return fail(ErrorKind::BadArgument, "Only buffers, and arrays of a plain format, have a history of values.");
    const BufferLayout texel = TB_TRY(texelAt(*layout, index));
    ElementHistory history;
    for (size_t event = 0; event < capture.events.size(); ++event) {
        for (const CapturedSnapshot& snapshot : capture.events[event].snapshots) {
            if (snapshot.resource != resource)
                continue;
            TB_TRY(progress.advance(static_cast<double>(event), static_cast<double>(capture.events.size())));
            ElementHistory::Entry entry = TB_TRY(readEntry(snapshot, texel, progress));
            entry.event = event;
            if (history.entries.empty() || history.entries.back().text != entry.text)
                history.entries.push_back(std::move(entry));
        }
    }
    return history;
}

} // namespace tb
