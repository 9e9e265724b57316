#include "workflows/import/Import.h"

#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "workflows/PixelWork.h"
#include "workflows/import/ParallelDecode.h"

#include <algorithm>

namespace tb {
namespace {

/// Takes the texels of the planned files to their places in the array. A file that needs no change streams straight
/// there; any other is first gathered in an array of its own.
class Importer {
public:
    Importer(const ImportPlan& plan, PixelWork& work, Array& target)
        : m_plan(plan), m_work(work), m_target(target), m_staged(plan.parts.size())
    {
    }

    /// Any thread may ask.
    bool wants(size_t index, size_t level, size_t image) const
    {
        const auto holds = [&](const Cut& cut) {
            return image >= cut.from.z && image < cut.from.z + cut.from.size.depth;
        };
        return level < m_plan.levelsFromFiles && std::ranges::any_of(m_plan.parts[index].cuts, holds);
    }

    Result<void> write(size_t index, Region region, Bytes bytes)
    {
        if (region.level >= m_plan.levelsFromFiles)
            return {};
        const ImportPart& part = m_plan.parts[index];
        if (streamsStraight(part)) {
            region.z += part.cuts.front().targetImage;
            TB_TRY(m_work.device().upload({&m_target, region}, bytes));
            return {};
        }
        if (!m_staged[index]) {
            Descriptor staged = part.file.decoder.descriptor;
            staged.flags &= flag::kShape | flag::kVideo;
            if (staged.format.isBlockCompressed() && storesSameBits(staged.format, m_target.format()))
                staged.format = m_target.format();
            staged.mipLevels = m_plan.levelsFromFiles > 1 ? m_plan.levelsFromFiles : 0;
            m_staged[index] = TB_TRY(m_work.device().create(withSurfaceWhereLegal(staged, m_work.device().limits())));
        }
        TB_TRY(m_work.device().upload({m_staged[index].get(), region}, bytes));
        return {};
    }

    Result<void> finish(size_t index)
    {
        const ArrayPtr staged = std::exchange(m_staged[index], nullptr);
        if (!staged)
            return {};
        const ImportPart& part = m_plan.parts[index];
        for (const Cut& cut : part.cuts) {
            for (size_t level = 0; level < m_plan.levelsFromFiles; ++level)
                TB_TRY(place(*staged, cut, level, valueHandling(part)));
        }
        return {};
    }

private:
    ValueHandling valueHandling(const ImportPart& part) const { return {part.file.decoder.tags, {m_plan.normalize}}; }

    /// A volume in one file fills the array at every level, whatever the depth of either.
    bool fillsVolume() const { return m_plan.descriptor.shape() == Shape::ThreeD && m_plan.parts.size() == 1; }

    ArrayRegion targetOf(const Cut& cut, size_t level) const
    {
        return fillsVolume() ? wholeLevel(m_target, level)
                             : wholeImages(m_target, level, cut.targetImage, cut.from.size.depth);
    }

    bool streamsStraight(const ImportPart& part) const
    {
        const Descriptor& stored = part.file.decoder.descriptor;
        const Cut& cut = part.cuts.front();
        return part.cuts.size() == 1 && cut.from == wholeLevel(stored) && cut.orientation == texel::Orientation{} &&
               m_plan.layout != CubeLayout::Equirect && cut.from.size == targetOf(cut, 0).region.size &&
               storesSameBits(stored.format, m_target.format());
    }

    Result<void> place(Array& staged, const Cut& cut, size_t level, const ValueHandling& values)
    {
        ArrayRegion source{&staged, cut.from};
        if (level > 0)
            source =
                fillsVolume() ? wholeLevel(staged, level) : wholeImages(staged, level, cut.from.z, cut.from.size.depth);
        if (m_plan.layout != CubeLayout::Equirect)
            return m_work.transform(source, targetOf(cut, level), values, cut.orientation);

        ArrayPtr upright;
        if (cut.orientation != texel::Orientation{}) {
            upright = TB_TRY(m_work.temporary(staged.format().decoded(), orientedSize(cut.from.size, cut.orientation)));
            TB_TRY(m_work.transform(source, wholeLevel(*upright), {values.tags}, cut.orientation));
            source = wholeLevel(*upright);
        }
        return m_work.panoramaToCube(source, wholeImages(m_target, 0, cut.targetImage, kFaces), values,
                                     m_plan.equirect);
    }

    const ImportPlan& m_plan;
    PixelWork& m_work;
    Array& m_target;
    std::vector<ArrayPtr> m_staged;
};

} // namespace

Result<Made> runImport(const ImportPlan& plan, Device& device, Progress& progress)
{
    if (plan.beforeFlattening) {
        ImportPlan ofImages = plan;
        ofImages.descriptor = *std::exchange(ofImages.beforeFlattening, std::nullopt);
        Made made = TB_TRY(runImport(ofImages, device, progress));
        const ArrayPtr row = TB_TRY(device.create(plan.descriptor));
        TB_TRY(PixelWork(device, progress).copyInMemoryOrder(wholeLevel(*made.texture.array), wholeLevel(*row)));
        made.texture.array = row;
        return made;
    }
    progress.beginStage("Loading");
    TB_TRY(progress.check());
    const ArrayPtr array = TB_TRY(device.create(plan.descriptor));
    PixelWork work(device, progress);
    work.measureCompression();
    Importer importer(plan, work, *array);

    std::vector<const SourceFile*> files;
    files.reserve(plan.parts.size());
    for (const ImportPart& part : plan.parts)
        files.push_back(&part.file);
    std::atomic<size_t> narrowed = 0;
    const DecodeReceiver receiver{
        std::bind_front(&Importer::wants, &importer), [&](size_t count) { narrowed += count; },
        std::bind_front(&Importer::write, &importer), std::bind_front(&Importer::finish, &importer)};
    TB_TRY(decodeInParallel(files, receiver, progress));

    Made made{{array, plan.tags}, plan.notes};
    work.countClamped(narrowed);
    work.noteLosses(array->format(), made.notes);
    if (plan.levelsFromFiles < plan.descriptor.levelCount()) {
        progress.beginStage("Generating mip levels");
        TB_TRY(work.generateMips(*array, plan.tags, plan.levelsFromFiles));
    }
    return made;
}

Recipe importRecipe(ImportRequest request)
{
    const auto load = [request](Device& device, Progress& progress) -> Result<Made> {
        progress.beginStage("Reading headers");
        return runImport(TB_TRY(planImport(request, device.limits())), device, progress);
    };
    return {load, std::move(request)};
}

} // namespace tb
