#include "recovery/TensorJournal.h"

#include "document/Texture.h"
#include "io/TensorFile.h"

namespace tb {

Descriptor pagesAsRows(const TensorInfo& info)
{
    return imageDescriptor(kTensorPageBytes, divideRoundingUp(info.bytes(), kTensorPageBytes), {Encoding::U8, 1});
}

std::optional<std::vector<Region>> changedPageRows(const TensorSlicePtr& before, const TensorSlicePtr& after)
{
    const std::optional<std::vector<size_t>> pages =
        before && after ? after->tensor.pagesChangedSince(before->tensor) : std::nullopt;
    if (!pages)
        return std::nullopt;
    constexpr size_t kMostRegions = 4096;
    const size_t widestGap = pages->size() > kMostRegions ? pages->back() / kMostRegions : 0;
    std::vector<Region> rows;
    for (const size_t page : *pages) {
        if (rows.empty() || page > rows.back().y + rows.back().size.height + widestGap)
            rows.push_back({0, 0, page, 0, {kTensorPageBytes, 1, 1}});
        rows.back().size.height = page - rows.back().y + 1;
    }
    return rows;
}

Result<void> readPages(const Tensor& tensor, const Region& rows, MutableBytes bytes)
{
    const size_t start = rows.y * kTensorPageBytes;
    return tensor.read(start, bytes.first(std::min(bytes.size(), tensor.info().bytes() - start)));
}

Result<void> writePages(const InputFile& file, size_t& offset, const Region& rows, const TensorInfo& info,
                        TensorWriter& writer)
{
    if (rows.size.width != kTensorPageBytes || !checkRegion(pagesAsRows(info), rows))
        return fail(ErrorKind::DamagedFile, "{} has changes that are no pages of the tensor.", file.path().string());
    for (size_t page = rows.y; page < rows.y + rows.size.height; ++page, offset += kTensorPageBytes) {
        const size_t start = page * kTensorPageBytes;
        const HostBuffer bytes = TB_TRY(file.read(offset, std::min(kTensorPageBytes, info.bytes() - start)));
        TB_TRY(writer.write(start, bytes.bytes()));
    }
    return {};
}

Result<Tensor> tensorFromBase(const Path& base, const TensorInfo& info, Progress& progress)
{
    const InputFile file = TB_TRY(InputFile::open(base));
    const std::shared_ptr<const InputFile> shared = TB_TRY(file.share());
    return TB_TRY(tensorInFile(shared, 0, info)).inMemory(progress);
}

Result<Tensor> tensorFromSource(const ArraySource& source, const TensorInfo& info, Device& device, Progress& progress)
{
    const TensorSlicePtr slice = TB_TRY(loadArray(source, device, progress)).texture.tensor;
    if (!slice || slice->tensor.info().type != info.type || slice->tensor.info().count() != info.count())
        return fail(ErrorKind::DamagedFile, "Its source no longer gives a tensor of the same size.");
    return slice->tensor.describedAs(info).inMemory(progress);
}

} // namespace tb
