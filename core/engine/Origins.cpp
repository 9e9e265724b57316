#include "engine/Origins.h"

#include "document/SliceTexture.h"
#include "engine/EngineParts.h"
#include "engine/ReferenceFitting.h"
#include "import/Buffers.h"
#include "import/InputStamps.h"
#include "live/ShownTexture.h"

namespace tb {
namespace {

UserKernel userKernelOf(const KernelCode& code, const std::vector<Texture>& arrays)
{
    UserKernel kernel{
        .source = code.source, .sampler = code.textures.front().second, .secondsAllowed = code.secondsAllowed};
    for (size_t index = 1; index < arrays.size(); ++index)
        kernel.others.push_back({arrays[index].array, code.textures[index].second});
    return kernel;
}

std::vector<ArrayId> texturesOf(const KernelCode& code)
{
    std::vector<ArrayId> arrays;
    arrays.reserve(code.textures.size());
    for (const auto& [array, sampler] : code.textures)
        arrays.push_back(array);
    return arrays;
}

/// Reloading such an array finds its first texels, whatever has become of what it was made from.
Result<CreatedArray> withOwnCopy(const LoadedArray& loaded, JobContext& context)
{
    const Snapshot copy = TB_TRY(takeSnapshot(loaded.texture, context.store, context.device, context.progress));
    return CreatedArray{loaded, copy};
}

Result<CreatedArray> create(const ArraySource& source, JobContext& context, const std::shared_ptr<ReadAhead>& readAhead,
                            const RegionLoaded& regionLoaded)
{
    const std::uint64_t fingerprint = fingerprintOf(source);
    const LoadedArray loaded = TB_TRY(loadArray(source, context.device, context.progress, readAhead, regionLoaded));
    return CreatedArray{loaded, source, fingerprint};
}

Result<CreatedArray> create(const Snapshot& snapshot, JobContext& context)
{
    const Texture texture = TB_TRY(restoreSnapshot(snapshot, context.device));
    return CreatedArray{{texture}, snapshot};
}

Result<CreatedArray> create(const ShownPtr& shown, JobContext& context)
{
    const LoadedArray loaded = TB_TRY(loadShown(*shown, nullptr, context.device, context.progress));
    return CreatedArray{loaded, shown};
}

Result<CreatedArray> create(const FoundJournal& journal, JobContext& context)
{
    const LoadedArray loaded = TB_TRY(replayJournal(journal, context.device, context.progress));
    return CreatedArray{loaded, journal.header.source ? KeptSource(*journal.header.source) : KeptSource()};
}

Result<CreatedArray> create(const BufferFromArray& buffer, JobContext& context)
{
    const Texture texture = TB_TRY(createFromData(context.texture(), buffer.descriptor, context.device));
    return withOwnCopy({texture}, context);
}

Result<CreatedArray> create(const SubBuffer& part, JobContext& context)
{
    const ArrayPtr array =
        TB_TRY(context.device.createSubBuffer(context.texture().array, part.offset, part.descriptor));
    return CreatedArray{{{array, context.texture().tags}}};
}

Result<CreatedArray> create(const KernelResult& result, JobContext& context)
{
    Notes notes;
    const Texture texture =
        TB_TRY(runIntoNewArray(userKernelOf(result.kernel, context.arrays), context.texture(), result.descriptor,
                               context.report, notes, context.device, context.progress));
    return withOwnCopy({texture, notes}, context);
}

Result<CreatedArray> create(const ReferenceFor& reference, JobContext& context)
{
    LoadedArray loaded = TB_TRY(loadArray(reference.source, context.device, context.progress));
    loaded.texture = TB_TRY(slicedLike(loaded.texture, context.texture(), context.device, context.progress));
    const FittedReference fitted =
        TB_TRY(fitReference(std::move(loaded.texture), context.texture(), reference, context.device, context.progress));
    return CreatedArray{.loaded = {fitted.texture}, .fit = fitted.fit};
}

Result<LoadedArray> loadKept(const KeptSource& source, Device& device, Progress& progress)
{
    if (const auto* files = std::get_if<ArraySource>(&source))
        return loadArray(*files, device, progress);
    if (const auto* snapshot = std::get_if<Snapshot>(&source))
        return restoreSnapshot(*snapshot, device).map([](const Texture& texture) { return LoadedArray{texture}; });
    return fail(ErrorKind::UnreadableFile, "The array has no source: it was recovered, or is part of another buffer.");
}

} // namespace

Result<void> ReloadEdit::apply(Change& change) const
{
    if (const auto* shown = std::get_if<ShownPtr>(&source)) {
        const Texture* before = keepsSlicing && change.texture().tensor ? &change.texture() : nullptr;
        change.replace(TB_TRY(loadShown(**shown, before, change.device(), change.progress())).texture);
        return {};
    }
    const Texture loaded = TB_TRY(loadKept(source, change.device(), change.progress())).texture;
    change.replace(TB_TRY(slicedLike(loaded, change.texture(), change.device(), change.progress())));
    return {};
}

Derivation derivationFrom(const KeptSource& source, std::optional<std::uint64_t> fingerprint)
{
    Derivation derivation{.name = "restoring its first texels from host memory",
                          .edits = std::make_shared<const std::vector<Edit>>(1, Edit(ReloadEdit{source}))};
    const auto* stored = std::get_if<ArraySource>(&source);
    if (stored != nullptr && std::holds_alternative<ImportRequest>(*stored)) {
        derivation.inputs = {inputStamp(*stored, fingerprint.value_or(0))};
        derivation.name = "loading " + derivation.inputs.front().names;
    } else if (stored != nullptr) {
        derivation.name = std::holds_alternative<Sample>(*stored) ? "making the sample" : "making the blank array";
    }
    return derivation;
}

Derivation derivationOf(const ArrayOrigin& origin, const CreatedArray& created)
{
    if (std::holds_alternative<FoundJournal>(origin))
        return {.name = "its recovery", .whyNotRepeatable = "recovery data holds texels and no steps"};
    if (std::holds_alternative<KernelResult>(origin))
        return {.name = "Run Kernel", .whyNotRepeatable = "the CPU device cannot run it"};
    if (std::holds_alternative<std::monostate>(created.source))
        return {.name = "its creation", .whyNotRepeatable = "it took its texels from another array"};
    return derivationFrom(created.source, created.fingerprint);
}

std::optional<std::uint64_t> fingerprintOfKept(const KeptSource& source)
{
    const auto* files = std::get_if<ArraySource>(&source);
    return files != nullptr ? std::optional(fingerprintOf(*files)) : std::nullopt;
}

std::vector<ArrayId> arraysOf(const ArrayOrigin& origin)
{
    if (const auto* buffer = std::get_if<BufferFromArray>(&origin))
        return {buffer->data};
    if (const auto* part = std::get_if<SubBuffer>(&origin))
        return {part->parent};
    if (const auto* reference = std::get_if<ReferenceFor>(&origin))
        return {reference->array};
    const auto* result = std::get_if<KernelResult>(&origin);
    return result != nullptr ? texturesOf(result->kernel) : std::vector<ArrayId>();
}

Result<CreatedArray> createArray(const ArrayOrigin& origin, JobContext& context,
                                 const std::shared_ptr<ReadAhead>& readAhead, const RegionLoaded& regionLoaded)
{
    const auto createKind = [&]<class Kind>(const Kind& kind) {
        if constexpr (std::is_same_v<Kind, ArraySource>)
            return create(kind, context, readAhead, regionLoaded);
        else
            return create(kind, context);
    };
    return std::visit(createKind, origin);
}

Result<KernelEdit> kernelEdit(const RunKernel& run, const EngineParts& parts)
{
    const std::vector<Texture> arrays = TB_TRY(parts.textures(texturesOf(run.kernel)));
    return KernelEdit{userKernelOf(run.kernel, arrays), run.part};
}

} // namespace tb
