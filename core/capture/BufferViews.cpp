#include "capture/BufferViews.h"

#include "base/Fields.h"
#include "capture/CaptureFolder.h"
#include "capture/Hash.h"
#include "capture/SnapshotValues.h"
#include "capture/UsualNan.h"

namespace tb {

namespace {

/// Writes the views that a folder lacks. A view is named by what it says, so one that exists is right.
class ViewWriter {
public:
    explicit ViewWriter(const Path& folder) : m_folder((folder / "").native()) {}

    /// Empty where it cannot be written.
    Path fileOf(BufferView view)
    {
        // Thousands of snapshots may differ in nothing but the name of their bytes.
        const std::string name = Json(std::exchange(view.file, {})).dump();
        auto known = std::ranges::find(m_texts, view, &std::pair<BufferView, std::string>::first);
        if (known == m_texts.end()) {
            m_texts.resize(std::min<size_t>(m_texts.size(), 15));
            known = m_texts.emplace(m_texts.begin(), view, fieldsToJson(view).dump() + "\n");
        }
        const std::string text = std::string(known->second).replace(known->second.find("\"\""), 2, name);
        Path path = m_folder + hashText(text) + ".buffer";
        std::error_code ignored;
        const Result<void> written = file_size(path, ignored) == text.size() ? Result<void>() : write(path, text);
        m_failure = written ? m_failure : written.error();
        return written ? path : Path();
    }

    const std::optional<Error>& failure() const { return m_failure; }

private:
    static Result<void> write(const Path& path, std::string_view text)
    {
        OutputFile file = TB_TRY(OutputFile::create(path, IfExists::Replace));
        file.skipSync();
        TB_TRY(file.write(text));
        return file.commit();
    }

    std::string m_folder;
    std::vector<std::pair<BufferView, std::string>> m_texts; ///< The latest, without a file's name.
    std::optional<Error> m_failure;
};

/// The agent has counted all of the bytes, which in a pool has other tensors too, and whatever looks like a NaN.
void countAgain(CapturedSnapshot& snapshot, bool isTypeSure)
{
    const BufferLayout& layout = snapshot.bytes->layout;
    const ElementType scalar = scalarOf(layout.type);
    const Result<Tensor> tensor = openBuffer(*snapshot.bytes, layout);
    const Result<HostBuffer> elements = HostBuffer::allocate(layout.info().bytes());
    if (!tensor || !elements || !tensor->read(0, elements->bytes()))
        return;
    const size_t size = elementBytes(layout.type);
    forElementsWithin(layout, snapshot.unwritten, [&](size_t first, size_t count) {
        std::memset(elements->data() + first * size, 0, count * size);
    });
    const size_t step = elementBytes(scalar);
    std::uint64_t infinity = 0;
    storeNumber(scalar, INFINITY, reinterpret_cast<std::byte*>(&infinity));
    const std::uint64_t allButSign = ~std::uint64_t{0} >> (65 - 8 * step);
    snapshot.nans = snapshot.infinities = 0;
    for (size_t at = 0; at < elements->size(); at += step) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, elements->data() + at, step);
        snapshot.infinities += (bits & allButSign) == infinity ? 1 : 0;
        snapshot.nans +=
            (bits & allButSign) > infinity && (isTypeSure || isUsualNan(bits, infinity, allButSign)) ? 1 : 0;
    }
}

void fitLayout(const CapturedBuffer& buffer, CapturedSnapshot& snapshot)
{
    BufferBytes& bytes = *snapshot.bytes;
    bytes.layout = buffer.layout();
    if (bytes.layout.end() > bytes.count) {
        const ElementType type = elementBytes(bytes.layout.type) <= bytes.count ? bytes.layout.type : ElementType::U8;
        bytes.layout = {type, {bytes.count / elementBytes(type)}, "w"};
    }
    constexpr std::array kCounted{ElementType::F16, ElementType::BF16, ElementType::F32, ElementType::F64};
    const auto* type = std::ranges::find(kCounted, scalarOf(bytes.layout.type));
    snapshot.nans = type != kCounted.end() ? bytes.nans[type - kCounted.begin()] : 0;
    snapshot.infinities = type != kCounted.end() ? bytes.infinities[type - kCounted.begin()] : 0;
    if (snapshot.nans + snapshot.infinities > 0 && (buffer.isInPool || buffer.chosen || !buffer.hasDeclaredType))
        countAgain(snapshot, buffer.hasDeclaredType || buffer.chosen);
    const size_t zeros = std::min(bytes.zerosAtEnd, bytes.count);
    const size_t zeroElements = countElementsWithin(bytes.layout, {{bytes.count - zeros, zeros}});
    // A few zeros at the end are most likely results.
    snapshot.zerosAtEnd = zeroElements >= std::max<size_t>(bytes.layout.info().count() / 100, 16) ? zeroElements : 0;
}

} // namespace

void applyLayouts(Capture& capture)
{
    ViewWriter views(capture.folder / kCaptureArraysName);
    for (CaptureEvent& event : capture.events) {
        for (CapturedSnapshot& snapshot : event.snapshots) {
            if (snapshot.bytes)
                fitLayout(*capture.resources[snapshot.resource].buffer, snapshot);
            const std::optional<BufferLayout> layout =
                snapshot.bytes || !snapshot.unwritten.empty() ? layoutOfSnapshot(capture, snapshot) : std::nullopt;
            if (!layout)
                continue;
            snapshot.elements = layout->info().count();
            snapshot.unwrittenElements = countElementsWithin(*layout, snapshot.unwritten);
            BufferView view{snapshot.storedFile().filename(), *layout};
            if (snapshot.unwrittenElements > 0) {
                view.unwritten = snapshot.unwritten;
                snapshot.unwrittenFile = views.fileOf({view.file, view.layout, view.unwritten, true});
            }
            if (snapshot.bytes)
                snapshot.file = views.fileOf(view);
            if (snapshot.file.empty())
                snapshot.file = snapshot.bytes->file;
        }
    }
    if (views.failure())
        capture.notes.push_back(fmt::format("Some buffers open as plain bytes, because their layouts cannot be written "
                                            "into the capture. {} Copy the folder to where you can write.",
                                            views.failure()->cause));
}

} // namespace tb
