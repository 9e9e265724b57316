#include "workflows/Export.h"

#include "io/ArrayDescription.h"
#include "workflows/CubeImages.h"

namespace tb {
namespace {

class Exporter {
public:
    Exporter(const ExportPlan& plan, const Texture& texture, PixelWork& work)
        : m_plan(plan), m_texture(texture), m_work(work), m_values{texture.tags, plan.conversion}
    {
        for (const ExportedFile& file : plan.files)
            m_totalBytes += arrayBytes(file.descriptor);
    }

    /// The file is on its way to the disk, under its temporary name.
    Result<OutputFile> write(const ExportedFile& file)
    {
        OutputFile output = TB_TRY(OutputFile::create(file.path));
        ArrayPtr arranged;
        if (m_plan.layout)
            arranged = TB_TRY(arrangeCubes(file, *m_plan.layout));
        const auto read = [&](const Region& region, MutableBytes bytes) -> Result<void> {
            TB_TRY(arranged ? readBack({arranged.get(), region}, bytes) : readConverted(file, region, bytes));
            m_doneBytes += bytes.size();
            return m_work.progress().advance(static_cast<double>(m_doneBytes), static_cast<double>(m_totalBytes));
        };
        TB_TRY(m_plan.encoder->encode(output, {file.descriptor, m_plan.tags, read}));
        TB_TRY(output.flush());
        return output;
    }

private:
    Result<void> readBack(const ArrayRegion& source, MutableBytes bytes)
    {
        TB_TRY(m_work.device().readBack(source, bytes));
        return {};
    }

    Result<void> readConverted(const ExportedFile& file, Region region, MutableBytes bytes)
    {
        region.level += m_plan.firstLevel;
        region.z += file.firstImage;
        const ArrayRegion source{m_texture.array.get(), region};
        const Format stored = file.descriptor.format;
        if (storesSameBits(source.array->format(), stored) && m_plan.conversion.transfer == texel::Transfer::Keep)
            return readBack(source, bytes);
        const ArrayPtr converted = TB_TRY(m_work.temporary(stored, region.size));
        TB_TRY(m_work.transform(source, wholeLevel(*converted), m_values));
        return readBack(wholeLevel(*converted), bytes);
    }

    /// The cells of a cross that hold no face stay zero, which is transparent.
    Result<ArrayPtr> arrangeCubes(const ExportedFile& file, CubeLayout layout)
    {
        const Extent size = file.descriptor.levelExtent(0);
        ArrayPtr arranged = TB_TRY(m_work.temporary(file.descriptor.format, size));
        for (size_t cube = 0; cube < size.depth; ++cube) {
            TB_TRY(layOutCube(wholeImages(*m_texture.array, m_plan.firstLevel, file.firstImage + cube * kFaces, kFaces),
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

Result<OutputFile> writeDescription(const ExportedFile& file, const Tags& tags)
{
    OutputFile output = TB_TRY(OutputFile::create(rawDescriptionPath(file.path)));
    TB_TRY(output.write(arrayDescriptionToJson({file.descriptor, tags})));
    TB_TRY(output.finish());
    return output;
}

} // namespace

Result<void> checkDestinations(const ExportPlan& plan)
{
    for (const Path& path : writtenPaths(plan)) {
        if (!plan.replace)
            TB_TRY(checkDoesNotExist(path));
    }
    return {};
}

Result<Notes> runExport(const ExportPlan& plan, const Texture& texture, Device& device, Progress& progress)
{
    progress.beginStage("Saving");
    TB_TRY(checkDestinations(plan));
    PixelWork work(device, progress);
    Exporter exporter(plan, texture, work);
    const std::vector<Path> paths = writtenPaths(plan);
    const auto attempt = [&](size_t index) { return fmt::format("write {}", paths[index].string()); };

    std::vector<OutputFile> written;
    size_t finished = 0;
    const auto finishWritten = [&]() -> Result<void> {
        for (; finished < written.size(); ++finished)
            TB_TRY(attempting(attempt(finished), written[finished].finish()));
        return {};
    };
    for (const ExportedFile& file : plan.files) {
        // The disk takes each file while the next is encoded.
        OutputFile data = TB_TRY(attempting(attempt(written.size()), exporter.write(file)));
        TB_TRY(finishWritten());
        written.push_back(std::move(data));
        if (plan.encoder->hasDescriptionFile) {
            OutputFile description = TB_TRY(attempting(attempt(written.size()), writeDescription(file, plan.tags)));
            written.push_back(std::move(description));
        }
    }
    TB_TRY(finishWritten());
    for (size_t index = 0; index < written.size(); ++index)
        TB_TRY(attempting(attempt(index), written[index].commit()));
    syncFolderOf(paths.front());
    Notes notes;
    work.noteLosses(plan.files.front().descriptor.format, notes);
    return notes;
}

} // namespace tb
