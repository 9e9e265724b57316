// The libFuzzer entry for every parser of ours. The variable FUZZ_PARSER chooses one.

#include "FuzzOwnFormats.h"
#include "base/Fields.h"
#include "capture/CapturedBuffer.h"
#include "capture/TypeGuess.h"
#include "hdf5/Lzf.h"
#include "io/TensorFile.h"
#include "io/codecs/Exif.h"
#include "io/codecs/Raw.h"
#include "io/codecs/TiffSeries.h"
#include "live/Slot.h"
#include "model/Profile.h"
#include "support/Exercise.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace tb::test {
namespace {

InputFile fileHolding(std::string_view contents)
{
    static const int memory = memfd_create("fuzz", 0);
    if (ftruncate(memory, 0) != 0 || pwrite(memory, contents.data(), contents.size(), 0) < 0)
        std::abort();
    return InputFile::open(fmt::format("/proc/self/fd/{}", memory)).value();
}

/// The input is a description, or a line of options, then a zero byte and the data.
void fuzzRaw(std::string_view input)
{
    const std::string_view text = input.substr(0, input.find('\0'));
    const InputFile file = fileHolding(input.substr(std::min(text.size() + 1, input.size())));
    std::vector<std::string> words = split(text, " ");
    words.resize(8);
    const auto number = [&](size_t index) { return parseUnsigned(words[index]).value_or(0); };
    const RawLayout layout{words[0],
                           {number(1), number(2), number(3)},
                           number(4),
                           number(5),
                           input.size() % 7 == 0,
                           parseUnsigned(words[6]),
                           parseUnsigned(words[7])};
    if (const auto decoder = text.starts_with('{') ? openDescribedRaw(file, text) : openRaw(file, {.raw = layout}))
        static_cast<void>(exerciseDecoder(file, *decoder));
}

/// The description of a running program's frame, with line ends for its zero bytes. Its slot ends with its last
/// element.
void fuzzFrame(std::string text)
{
    std::ranges::replace(text, '\n', '\0');
    const Result<live::FrameDescription> frame = live::parseDescription(text);
    if (!frame || frame->endOffset > kMiB || frame->info.bytes() > kMiB)
        return;
    const live::Slot slot{.bytes = frame->endOffset, .onHost = HostBuffer::allocate(frame->endOffset).value()};
    if (Shown shown = frame->shown; live::copyFrame(*frame, slot, {}, shown))
        static_cast<void>(live::writeBack(*frame, *shown.elements, slot));
}

/// The input is taken as a typed layout, a kernel's name, a buffer's values and a view in turn.
void fuzzBuffer(std::string_view input)
{
    if (const Result<BufferLayout> layout = parseBufferLayout(input, kMiB);
        layout && parseBufferLayout(layoutText(*layout), kMiB) != layout.value())
        std::abort();
    parametersOf(input, input.size() % 5);
    shortKernelName(input);
    guessTypeOf(std::as_bytes(std::span(input)));
    if (const Result<BufferView> view = fieldsFromJson<BufferView>(input); view && checkLayout(view->layout, 64 * kKiB))
        forElementsWithin(view->layout, view->unwritten, [&](size_t first, size_t count) {
            if (first + count > view->layout.info().count())
                std::abort();
        });
}

void readSmallTensors(const TensorFile& file)
{
    Progress progress;
    size_t bytes = 0;
    for (const TensorEntry* entry : file.tensors()) {
        bytes = checkedAdd(bytes, checkedAdd(entry->info.tensor.bytes(), kKiB));
        if (bytes > 2 * kMiB)
            return;
        if (const Result<Tensor> tensor = entry->open(progress))
            static_cast<void>(tensor->inMemory(progress));
    }
}

void fuzz(std::string_view name, std::string_view input)
{
    if (name == "raw")
        return fuzzRaw(input);
    if (name == "frame")
        return fuzzFrame(std::string(input));
    if (name == "buffer")
        return fuzzBuffer(input);
    if (name == "typed")
        return fuzzTypedText(input);
    if (name == "capture")
        return fuzzCapture(input);
    if (name == "stored")
        return fuzzStoredData(input);
    if (name == "series") {
        for (const size_t pages : {1, 6, 24})
            findTiffSeries(std::string(input), pages, 2 + input.size() % 2);
        return;
    }
    if (name == "metadata") {
        orientationFromExif(input);
        static_cast<void>(profileFromJson(input));
        std::vector<std::uint8_t> expanded(input.size() * 3);
        expandLzf({reinterpret_cast<const std::uint8_t*>(input.data()), input.size()}, expanded);
        return;
    }
    const InputFile file = fileHolding(input);
    for (const Reader& reader : readers()) {
        const bool isOurs = std::ranges::count(reader.extensions, fmt::format(".{}", name)) > 0 ||
                            (name == "pnm" && reader.name == "PFM");
        if (!isOurs || !reader.recognizes(input))
            continue;
        if (const auto decoder = openWith(reader, file, {}))
            static_cast<void>(exerciseDecoder(file, *decoder));
        if (const auto listed = reader.list != nullptr ? reader.list(file) : std::nullopt; listed && *listed)
            readSmallTensors(**listed);
    }
}

} // namespace
} // namespace tb::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size)
{
    static const char* const parser = std::getenv("FUZZ_PARSER");
    tb::test::fuzz(parser != nullptr ? parser : "", {reinterpret_cast<const char*>(data), size});
    return 0;
}
