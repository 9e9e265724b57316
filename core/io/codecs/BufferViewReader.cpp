// The small file that makes a tensor of a captured buffer.

#include "base/Fields.h"
#include "io/BufferLayout.h"
#include "io/CaptureSettings.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"

namespace tb {
namespace {

/// Without the axis of channels.
TensorEntry maskEntry(const BufferView& view)
{
    TensorInfo info{ElementType::U8, view.layout.shape};
    std::string axes = view.layout.axes;
    const size_t channels = axes.ends_with(role::kChannel) ? info.shape.back() : 1;
    if (axes.ends_with(role::kChannel)) {
        axes.pop_back();
        info.shape.pop_back();
    }
    const auto open = [=](Progress&) -> Result<Tensor> {
        HostBuffer mask = TB_TRY(HostBuffer::allocate(info.bytes()));
        forElementsWithin(view.layout, view.unwritten, [&](size_t first, size_t count) {
            std::fill(mask.data() + first / channels, mask.data() + (first + count - 1) / channels + 1, std::byte{1});
        });
        return Tensor(info, std::move(mask));
    };
    Tags tags;
    tags.content = Content::Labels;
    return {{{}, info}, open, axes, tags};
}

Result<std::optional<TensorFile>> listBufferView(const InputFile& input)
{
    const std::string text = TB_TRY(readTextFile(input.path(), kMiB));
    const BufferView view = TB_TRY(fieldsFromJson<BufferView>(text));
    const Result<InputFile> opened = InputFile::open(input.path().parent_path() / view.file);
    if (!opened)
        return fail(ErrorKind::UnreadableFile, "Its bytes are in {}, which must lie beside it. {}",
                    printable(view.file), opened.error().cause);
    const std::shared_ptr<const InputFile> file = TB_TRY(opened->share());
    const size_t bytes = file->size() - (view.isMask ? 0 : std::min(file->size(), kBufferHeaderBytes));
    if (const Result<void> fits = checkLayout(view.layout, bytes); !fits)
        return fail(ErrorKind::DamagedFile, "{}", fits.error().cause);
    if (view.isMask)
        return TensorFile{{maskEntry(view)}};

    const auto open = [file, bytes, layout = view.layout](Progress& progress) -> Result<Tensor> {
        if (layout.pitch == 0 && layout.imagePitch == 0)
            return tensorInFile(file, kBufferHeaderBytes + layout.offset, layout.info());
        const Tensor stored = TB_TRY(tensorInFile(file, kBufferHeaderBytes, {ElementType::U8, {bytes}}));
        const Tensor held = TB_TRY(stored.inMemory(progress));
        return stridedTensor(layout.info(), held, layout.offset, layout.strides());
    };
    TensorFile tensors{{{{{}, view.layout.info()}, open, view.layout.axes}}};
    if (const size_t unwritten = countElementsWithin(view.layout, view.unwritten); unwritten > 0)
        tensors.notes.push_back(fmt::format("{} of its {} had never been written when it was captured.", unwritten,
                                            counted(view.layout.info().count(), "element")));
    return tensors;
}

} // namespace

Reader bufferViewReader()
{
    const auto recognizes = [](std::string_view head) {
        return trimmed(head).starts_with('{') && head.find("\"texelbench_buffer\"") != std::string_view::npos;
    };
    return {"captured buffer", {".buffer"}, recognizes, nullptr, listBufferView};
}

} // namespace tb
