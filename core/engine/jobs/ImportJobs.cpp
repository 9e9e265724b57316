#include "engine/jobs/ImportJobs.h"

#include "engine/JobContext.h"
#include "import/FaceReadings.h"
#include "import/ImportPreview.h"
#include "import/InputSet.h"
#include "io/TensorFile.h"
#include "view/AutoRange.h"
#include "view/Drawing.h"

namespace tb {
namespace {

FaceChoices placesOfOneCube(const std::vector<Path>& files, const ReadOptions& reading)
{
    const NamedCubes named = findNamedCubes(files, kFaces);
    if (named.cubes.size() != 1)
        return kFacesAsFound;
    Notes ignored;
    return openSourceFiles({named.cubes[0].begin(), named.cubes[0].end()}, reading)
        .and_then([&](const std::vector<SourceFile>& faces) { return placeNamedFaces(faces, ignored); })
        .value_or(kFacesAsFound);
}

} // namespace

Result<ImportPlan> PlanImport::run(JobContext& context) const
{
    return planImport(request, context.device.limits());
}

Result<std::vector<EntryInfo>> ListEntries::run(JobContext& /*context*/) const
{
    return TB_TRY(listTensors(file)).value_or(TensorFile()).list();
}

Result<ImportInspection> InspectImport::run(JobContext& context) const
{
    TB_TRY(context.progress.check());
    Notes ignored;
    ImportInspection inspection{
        request.and_then([&](const ImportRequest& valid) { return planImport(valid, context.device.limits()); }),
        listInputFiles({inputs}, ignored).value_or(std::vector<Path>())};
    if (request && placesFaces && (!request->shape || isCube(*request->shape)))
        inspection.placed = placesOfOneCube(inspection.files, request->reading);
    return inspection;
}

Result<ImportPreview> PreviewImport::run(JobContext& context) const
{
    const Texture texture = TB_TRY(
        loadPreview(request, plan, isCube(plan.descriptor.shape()) ? 256 : 1024, context.device, context.progress));
    ImportPreview preview;
    if (asFaces)
        preview.seams = TB_TRY(checkEveryCube(texture, 0, 0, context.device, context.progress));
    ViewSettings view = TB_TRY(openingView(texture, context.device, context.progress));
    view.layer = preview.seams ? preview.seams->cube : view.layer;
    view.mode = asFaces ? ViewMode::Image : view.mode;
    for (; view.face < (asFaces ? kFaces : 1); ++view.face) {
        const Composition composition = compose(texture.descriptor(), texture.tags, view, viewport);
        preview.frames.push_back(TB_TRY(drawView(texture, composition, context.device)).frame);
    }
    return preview;
}

} // namespace tb
