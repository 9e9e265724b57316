#include "engine/jobs/CubeImportJobs.h"

#include "engine/JobContext.h"
#include "import/Arrangement.h"
#include "import/ImportPreview.h"
#include "view/AutoRange.h"
#include "view/Drawing.h"

namespace tb {

Result<CubeInspection> InspectCubes::run(JobContext& context) const
{
    CubeInspection inspection;
    inspection.whole = TB_TRY(whole.run(context));
    const Result<ImportPlan>& plan = inspection.whole.plan;
    if (whole.request && (!plan || isCube(plan->descriptor.shape()) || !whole.request->cubes.empty()))
        inspection.cubes = filesOfCubes(*whole.request);
    return inspection;
}

Result<std::vector<CubePreview>> PreviewCubes::run(JobContext& context) const
{
    const auto side = static_cast<int>(cubePreviewSide(plan.descriptor.depth, 256));
    const Texture texture = TB_TRY(loadPreview(request, plan, side, context.device, context.progress));
    ViewSettings view = TB_TRY(openingView(texture, context.device, context.progress));
    view.mode = ViewMode::Image;
    std::vector<CubePreview> cubes(texture.descriptor().layers());
    for (view.layer = 0; view.layer < cubes.size(); ++view.layer) {
        TB_TRY(context.progress.check());
        CubePreview& cube = cubes[view.layer];
        cube.seams = TB_TRY(checkSeams(texture, 0, view.layer, context.device, context.progress));
        for (view.face = 0; view.face < kFaces; ++view.face) {
            const Composition composition = compose(texture.descriptor(), texture.tags, view, {side, side});
            cube.faces.push_back(TB_TRY(drawView(texture, composition, context.device)).frame);
        }
    }
    return cubes;
}

} // namespace tb
