#include "import/Import.h"

#include "document/SliceTexture.h"
#include "import/ImportMeaning.h"
#include "import/ParallelDecode.h"
#include "import/ReadAhead.h"
#include "io/TensorFile.h"
#include "measure/Harmonics.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "pixels/CubeImages.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

/// Where whole images, or a cell of each, lie in a mip level.
Region inLevel(const Region& finest, size_t level)
{
    const auto halved = [&](size_t length) { return std::max<size_t>(length >> level, 1); };
    return {level,
            finest.x >> level,
            finest.y >> level,
            finest.z,
            {halved(finest.size.width), halved(finest.size.height), finest.size.depth}};
}

/// Takes the texels of the planned files to their places in the array. A file that needs no change streams straight
/// there; any other is first gathered in an array of its own.
class Importer {
public:
    Importer(const ImportPlan& plan, PixelWork& work, const ArrayPtr& target, const RegionLoaded& loaded)
        : m_plan(plan), m_work(work), m_texture{target, plan.tags}, m_target(*target), m_loaded(loaded),
          m_staged(plan.parts.size()), m_levels(plan.levelsInEachFile()), m_partsOfLevel(plan.levelsFromFiles)
    {
        for (const ImportPart& part : plan.parts)
            ++m_partsOfLevel[part.level];
    }

    Result<void> write(size_t index, Region region, const DecodedTexels& texels)
    {
        const ImportPart& part = m_plan.parts[index];
        if (streamsStraight(part)) {
            region.level += part.level;
            region.z += part.placements.front().targetImage;
            TB_TRY(upload({&m_target, region}, texels));
            noteLoaded(region);
            return {};
        }
        if (!m_staged[index]) {
            Descriptor staged = part.file.decoder.descriptor;
            staged.flags &= flag::kShape | flag::kVideo;
            if (staged.format.isBlockCompressed() && storesSameBits(staged.format, m_target.format()))
                staged.format = m_target.format();
            staged.mipLevels = m_levels > 1 ? m_levels : 0;
            m_staged[index] =
                TB_TRY(m_work.device().createTemporary(withSurfaceWhereLegal(staged, m_work.device().limits())));
        }
        return upload({m_staged[index].get(), region}, texels);
    }

    Result<void> finish(size_t index)
    {
        const ArrayPtr staged = std::exchange(m_staged[index], nullptr);
        if (!staged)
            return {};
        const ImportPart& part = m_plan.parts[index];
        // Levels that were filtered as something else are made again, unless they were made by hand.
        if (m_levels > 1 && !filtersAlike(part.fileTags, part.file.decoder.tags)) {
            if (const auto filter = TB_TRY(m_work.findMipFilter(*staged, part.fileTags)))
                TB_TRY(m_work.generateMips(*staged, part.file.decoder.tags, 1, {*filter}));
        }
        for (const ImagePlacement& placement : part.placements) {
            for (size_t level = 0; level < m_levels; ++level)
                TB_TRY(place(*staged, part, placement, level));
            noteLoaded(targetOf(part, placement, 0).region);
        }
        return {};
    }

private:
    Result<void> upload(const ArrayRegion& target, const DecodedTexels& texels)
    {
        Device& device = m_work.device();
        const auto* bytes = std::get_if<Bytes>(&texels);
        TB_TRY(bytes != nullptr ? device.upload(target, *bytes) : device.uploadFrom(target, std::get<ReadAt>(texels)));
        return {};
    }

    void noteLoaded(const Region& region) const
    {
        if (m_loaded && region.level == 0)
            m_loaded(m_texture, region);
    }

    ValueHandling valueHandling(const ImportPart& part) const
    {
        return {part.file.decoder.tags, conversionOf(m_plan, part), m_plan.tags};
    }

    /// A volume in one file fills the array at every level, whatever the depth of either.
    bool fillsVolume(const ImportPart& part) const
    {
        return m_plan.descriptor.shape() == Shape::ThreeD && m_partsOfLevel[part.level] == 1;
    }

    /// `level` is the file's.
    ArrayRegion targetOf(const ImportPart& part, const ImagePlacement& placement, size_t level) const
    {
        if (fillsVolume(part))
            return wholeLevel(m_target, part.level + level);
        return wholeImages(m_target, part.level + level, placement.targetImage, placement.from.size.depth);
    }

    bool streamsStraight(const ImportPart& part) const
    {
        const Descriptor& stored = part.file.decoder.descriptor;
        const ImagePlacement& placement = part.placements.front();
        return part.placements.size() == 1 && placement.from == wholeLevel(stored) &&
               placement.orientation == texel::Orientation{} && !isProjection(m_plan.layout) &&
               placement.from.size == targetOf(part, placement, 0).region.size &&
               (m_levels == 1 || filtersAlike(part.fileTags, part.file.decoder.tags)) &&
               changesNoBit(stored.format, part.file.decoder.tags, m_target.format(), m_plan.tags,
                            conversionOf(m_plan, part));
    }

    Result<void> place(Array& staged, const ImportPart& part, const ImagePlacement& placement, size_t level)
    {
        const ValueHandling values = valueHandling(part);
        ArrayRegion source = level > 0 && fillsVolume(part) ? wholeLevel(staged, level)
                                                            : ArrayRegion{&staged, inLevel(placement.from, level)};
        if (!isProjection(m_plan.layout))
            return m_work.transform(source, targetOf(part, placement, level), values, placement.orientation);

        ArrayPtr upright;
        if (placement.orientation != texel::Orientation{}) {
            upright = TB_TRY(
                m_work.temporary(staged.format().decoded(), orientedSize(source.region.size, placement.orientation)));
            TB_TRY(m_work.transform(source, wholeLevel(*upright), {values.tags}, placement.orientation));
            source = wholeLevel(*upright);
        }
        return gatherCube(source, wholeImages(m_target, part.level + level, placement.targetImage, kFaces),
                          m_plan.layout.value_or(CubeLayout::Equirect), m_plan.equirect, values, m_work);
    }

    const ImportPlan& m_plan;
    PixelWork& m_work;
    Texture m_texture;
    Array& m_target;
    const RegionLoaded& m_loaded;
    std::vector<ArrayPtr> m_staged;
    size_t m_levels; ///< That are read from each file.
    std::vector<size_t> m_partsOfLevel;
};

/// Refuses 64-bit values that 32 bits cannot come near, and records those that they round.
Result<void> accountForNarrowing(const ImportPlan& plan, Narrowed narrowed, LoadedArray& made)
{
    const Decoder& decoder = plan.parts.front().file.decoder;
    const Format narrow = decoder.descriptor.format;
    const std::string type(narrow.row().name);
    if (narrowed.clamped > 0 && !plan.acceptsNarrowing) {
        // Floats come near a tensor's integers, which 32 bits would clamp.
        const Format nearest = decoder.slice ? Format(Encoding::F32, narrow.channels()) : narrow;
        return Failure(
            Error{ErrorKind::UnsupportedFile,
                  fmt::format("It has {} beyond the range of {}, and CUDA has no 64-bit format.",
                              counted(narrowed.clamped, "value"), type),
                  fmt::format("read {}", plan.parts.size() == 1 ? plan.parts.front().file.path.string() : "the input"),
                  {Setting::Format, nearest.name()}});
    }
    if (narrowed.clamped > 0)
        made.notes.push_back(clampingNote(narrowed.clamped, type));
    if (narrowed.clamped + narrowed.rounded > 0) {
        Provenance& source = made.texture.tags.source;
        const bool isAskedFor = plan.namesFormat || plan.conversion.keepValues;
        source.omitted.push_back(
            {isAskedFor ? Omission::Kind::Unchosen : Omission::Kind::Precision,
             fmt::format("the low bits of {}", counted(narrowed.clamped + narrowed.rounded, "64-bit value")),
             isAskedFor ? Remedy{} : Remedy{Setting::Format, plan.descriptor.format.name()}});
    }
    return {};
}

Result<LoadedArray> loadFiles(const ImportPlan& plan, PixelWork& work, const RegionLoaded& loaded)
{
    const ArrayPtr array = TB_TRY(work.device().create(plan.descriptor));
    work.measureCompression();
    Importer importer(plan, work, array, loaded);
    std::unique_ptr<ParallelDecode> decode = plan.readAhead ? plan.readAhead->takeFor(plan) : nullptr;
    if (!decode)
        decode = std::make_unique<ParallelDecode>(plan);
    const DecodeReceiver receiver{std::bind_front(&Importer::write, &importer),
                                  std::bind_front(&Importer::finish, &importer)};
    const Narrowed narrowed = TB_TRY(decode->deliver(receiver, work.progress()));
    LoadedArray made{{array, plan.tags}, plan.notes};
    TB_TRY(accountForNarrowing(plan, narrowed, made));
    return made;
}

/// A gray picture may be a mask, whose codes stay if the narrower integers hold them all. Only loading tells.
Result<std::optional<LoadedArray>> loadAsMask(ImportPlan plan, Device& device, Progress& progress,
                                              const RegionLoaded& loaded)
{
    const auto mayBeMask = [&](const ImportPart& part) {
        const Decoder& decoder = part.file.decoder;
        return mayKeepCodes(decoder.descriptor.format, decoder.tags, plan.descriptor.format, plan.conversion);
    };
    if (std::ranges::none_of(plan.parts, mayBeMask))
        return std::nullopt;
    plan.conversion.codesFit = true;
    PixelWork work(device, progress);
    LoadedArray made = TB_TRY(loadFiles(plan, work, loaded));
    return work.clamped() == 0 ? std::optional(std::move(made)) : std::nullopt;
}

Result<TensorSlice> openPlannedSlice(const ImportPlan& plan, Progress& progress)
{
    const std::optional<TensorFile> tensors = TB_TRY(listTensors(plan.parts.front().file.path));
    return openSlice(tensors.value_or(TensorFile()), *plan.tensor, progress);
}

Result<LoadedArray> loadTensor(const ImportPlan& plan, PixelWork& work, const RegionLoaded& loaded)
{
    const std::string attempt = fmt::format("read {}", plan.parts.front().file.path.string());
    const TensorSlice opened = TB_TRY(attempting(attempt, openPlannedSlice(plan, work.progress())));
    const TensorSlice slice = TB_TRY(attempting(attempt, fittedToDevice(opened, work.device(), work.progress())));
    if (plan.isDecoded() && slice.slicing == plan.tensor->slicing) {
        LoadedArray made = TB_TRY(loadFiles(plan, work, loaded));
        made.texture.tensor = std::make_shared<const TensorSlice>(slice);
        return made;
    }
    const Texture texture = TB_TRY(attempting(attempt, showSlice(slice, plan.tags, work.device(), work.progress())));
    return LoadedArray{texture, plan.notes};
}

} // namespace

Result<void> settleFormat(ImportPlan& plan, Progress& progress)
{
    if (!plan.tensor || !isWide(plan.tensor->tensor.type) || isFloating(plan.tensor->tensor.type))
        return {};
    const TensorSlice slice = TB_TRY(openPlannedSlice(plan, progress));
    plan.tensor->slicing.asFloats = TB_TRY(needsFloats(slice.tensor, progress));
    plan.descriptor.format = plan.tensor->descriptor().format;
    if (plan.tensor->slicing.asFloats)
        plan.notes.emplace_back("Some of the integers do not fit 32 bits, so the array holds them as floats.");
    return {};
}

Result<LoadedArray> runImport(const ImportPlan& plan, Device& device, Progress& progress, const RegionLoaded& loaded)
{
    if (plan.beforeFlattening) {
        ImportPlan ofImages = plan;
        ofImages.descriptor = *std::exchange(ofImages.beforeFlattening, std::nullopt);
        LoadedArray made = TB_TRY(runImport(ofImages, device, progress));
        const ArrayPtr row = TB_TRY(device.create(plan.descriptor));
        TB_TRY(PixelWork(device, progress).copyInMemoryOrder(wholeLevel(*made.texture.array), wholeLevel(*row)));
        made.texture.array = row;
        return made;
    }
    progress.beginStage("Loading");
    TB_TRY(progress.check());
    PixelWork work(device, progress);
    if (plan.tensor)
        return loadTensor(plan, work, loaded);
    std::optional<LoadedArray> mask = TB_TRY(loadAsMask(plan, device, progress, loaded));
    LoadedArray made = mask ? std::move(*mask) : TB_TRY(loadFiles(plan, work, loaded));
    Array& array = *made.texture.array;
    if (work.clamped() > 0 && plan.levelsFromFiles == plan.descriptor.levelCount())
        TB_TRY(markClampedLight(made.texture, device, progress));
    work.noteLosses(array.format(), made.notes);
    if (plan.levelsFromFiles < plan.descriptor.levelCount()) {
        progress.beginStage("Generating mip levels");
        TB_TRY(work.generateMips(array, plan.conversion.keepValues ? withSeparateAlpha(plan.tags) : plan.tags,
                                 plan.levelsFromFiles));
    }
    return made;
}

} // namespace tb
