#include "export/Export.h"

#include "document/Texture.h"
#include "export/TensorExport.h"
#include "io/ArrayDescription.h"
#include "measure/Statistics.h"
#include "model/Geometry.h"
#include "pixels/CubeImages.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

class Exporter {
public:
    Exporter(const ExportPlan& plan, const Texture& texture, PixelWork& work)
        : m_plan(plan), m_texture(texture), m_work(work), m_values{texture.tags, plan.conversion, plan.tags}
    {
        for (const ExportedFile& file : plan.files)
            m_totalBytes += arrayBytes(file.descriptor);
    }

    Result<void> write(const ExportedFile& file, OutputFile& output)
    {
        std::vector<ArrayPtr> arranged; // For each level.
        for (size_t level = 0; m_plan.layout && level < file.descriptor.levelCount(); ++level)
            arranged.push_back(TB_TRY(arrangeCubes(file, level, *m_plan.layout)));
        const auto read = [&](const Region& region, MutableBytes bytes) -> Result<void> {
            if (!arranged.empty())
                TB_TRY(readBack({arranged[region.level].get(), {0, region.x, region.y, region.z, region.size}}, bytes));
            else
                TB_TRY(file.grid ? readCells(file, region, bytes) : readConverted(file, region, bytes));
            m_doneBytes += bytes.size();
            return m_work.progress().advance(static_cast<double>(m_doneBytes), static_cast<double>(m_totalBytes));
        };
        const bool isOpaque = m_plan.isOpaque && file.level == m_plan.firstLevel;
        return m_plan.encoder->encode(output, {file.descriptor, tagsOf(file), read, isOpaque});
    }

    /// The texels of a coarser level lie further apart.
    Tags tagsOf(const ExportedFile& file) const
    {
        if (file.level == m_plan.firstLevel)
            return m_plan.tags;
        return scaledTags(m_plan.tags, m_plan.files.front().descriptor.size(), file.descriptor.size());
    }

private:
    Result<void> readBack(const ArrayRegion& source, MutableBytes bytes)
    {
        TB_TRY(m_work.device().readBack(source, bytes));
        return {};
    }

    Result<void> readConverted(const ExportedFile& file, Region region, MutableBytes bytes)
    {
        region.level += file.level;
        region.z += file.firstImage;
        const ArrayRegion source{m_texture.array.get(), unflipped(m_texture.descriptor(), region, m_plan.flips)};
        const Format stored = file.descriptor.format;
        if (!m_plan.changesBits)
            return readBack(source, bytes);
        const ArrayPtr converted = TB_TRY(m_work.temporary(stored, region.size));
        TB_TRY(m_work.transform(source, wholeLevel(*converted), m_values, m_plan.flips));
        return readBack(wholeLevel(*converted), bytes);
    }

    /// A strip is put together on the host, since it may be wider than any array. Empty cells stay zero.
    Result<void> readCells(const ExportedFile& file, const Region& region, MutableBytes bytes)
    {
        const Format format = file.descriptor.format;
        const Extent size = m_texture.descriptor().levelExtent(file.level);
        const Extent largest{std::min(size.width, region.size.width), std::min(size.height, region.size.height), 1};
        const HostBuffer buffer = TB_TRY(HostBuffer::allocate(packedBytes(format, largest)));
        std::ranges::fill(bytes, std::byte{});
        for (size_t slice = 0; slice < file.grid->slices; ++slice) {
            const Region cell = file.grid->cell(slice, size);
            const Region shared = sharedRectangle(cell, region);
            if (shared.size.width == 0 || shared.size.height == 0)
                continue;
            TB_TRY(readConverted(file, {0, shared.x - cell.x, shared.y - cell.y, slice, shared.size},
                                 {buffer.data(), packedBytes(format, shared.size)}));
            copyBox(
                format, shared.size, packedStorage(format, shared.size, buffer.data()),
                packedStorage(format, region.size, bytes.data(), {0, shared.x - region.x, shared.y - region.y, 0, {}}));
        }
        return {};
    }

    /// The cells of a cross that hold no face stay zero, which is transparent.
    Result<ArrayPtr> arrangeCubes(const ExportedFile& file, size_t level, CubeLayout layout)
    {
        const Extent size = file.descriptor.levelExtent(level);
        ArrayPtr arranged = TB_TRY(m_work.temporary(file.descriptor.format, size));
        for (size_t cube = 0; cube < size.depth; ++cube) {
            TB_TRY(
                layOutCube(wholeImages(*m_texture.array, file.level + level, file.firstImage + cube * kFaces, kFaces),
                           wholeImages(*arranged, 0, cube), layout, m_plan.equirect, m_values, m_work));
        }
        return arranged;
    }

    const ExportPlan& m_plan;
    const Texture& m_texture;
    PixelWork& m_work;
    ValueHandling m_values;
    size_t m_totalBytes = 0;
    size_t m_doneBytes = 0;
};

} // namespace

Result<ValueSpan> measureSpan(const Texture& texture, const Region& texels, Device& device, Progress& progress)
{
    PixelWork work(device, progress);
    ValueSpan span;
    const texel::RawStatistics statistics = TB_TRY(gatherStatistics(texture, texels, {}, work));
    std::ranges::copy(statistics.sums, span.channels.begin());
    const int colors = texture.tags.colorChannels(texture.array->format().decoded());
    if (!texture.tags.isGuessed || !texel::isFloat(texture.array->format().decoded().encoding()))
        return span;
    constexpr int kBinsPerUnit = 64;
    const texel::RawStatistics counted = TB_TRY(gatherStatistics(texture, texels, {-1, kBinsPerUnit}, work));
    const auto share = [&](int first, int end) {
        double count = 0;
        for (int c = 0; c < colors; ++c)
            count = std::accumulate(counted.counts[c] + first, counted.counts[c] + end, count);
        return count / colors / static_cast<double>(texels.size.width * texels.size.height * texels.size.depth);
    };
    span.negative = share(0, kBinsPerUnit - 1);
    span.beyondWhite = share(2 * kBinsPerUnit + 1, texel::kHistogramBins);
    return span;
}

Result<ExportPlan> planExport(const Texture& texture, const ExportRequest& request, Device& device, Progress& progress)
{
    const std::optional<SliceInfo> slice = texture.tensor ? std::optional(texture.tensor->info()) : std::nullopt;
    ExportPlan plan = TB_TRY(planSave(texture.descriptor(), texture.tags, slice, request));
    if (!plan.needsSpan)
        return plan;
    const ValueSpan span = TB_TRY(measureSpan(texture, plan.texels, device, progress));
    return planSave(texture.descriptor(), texture.tags, slice, request, span);
}

Result<Notes> runExport(const ExportPlan& plan, const Texture& texture, Device& device, Progress& progress)
{
    if (plan.tensor) {
        if (!texture.tensor)
            return fail(ErrorKind::BadArgument, "The array is no longer a slice of a tensor.");
        const TensorSlice slice = plan.tensor->takesSlice ? TB_TRY(takeOut(*texture.tensor)) : *texture.tensor;
        return runTensorExport(plan, fileOfSlice(slice), progress);
    }
    progress.beginStage("Saving");
    Notes notes;
    OutputSet files = TB_TRY(beginSave(plan, notes));
    PixelWork work(device, progress);
    Exporter exporter(plan, texture, work);
    for (const ExportedFile& file : plan.files) {
        TB_TRY(files.add(file.path, [&](OutputFile& output) { return exporter.write(file, output); }));
        if (plan.encoder->hasDescriptionFile)
            TB_TRY(files.addText(rawDescriptionPath(file.path),
                                 arrayDescriptionToJson({file.descriptor, exporter.tagsOf(file)})));
    }
    TB_TRY(files.commit());
    work.noteLosses(plan.files.front().descriptor.format, notes);
    return notes;
}

} // namespace tb
