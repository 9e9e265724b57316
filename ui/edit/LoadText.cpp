#include "ui/edit/LoadText.h"

#include "base/Text.h"
#include "ui/state/Titles.h"

#include <QObject>

namespace tb::ui {
namespace {

QString imageSizeTitle(Extent size)
{
    return QStringLiteral("%1 × %2").arg(size.width).arg(size.height);
}

} // namespace

QString inputFilesTitle(const std::vector<Path>& paths)
{
    const Path first = absolutePath(paths.front());
    if (paths.size() > 1)
        return QObject::tr("%1 files in %2").arg(paths.size()).arg(fromPath(first.parent_path().filename()));
    return fromPath((first.has_filename() ? first : first.parent_path()).filename());
}

QString inputSizesText(const InputPlan& plan, const InputSlot& slot)
{
    QString input = toQt(counted(plan.layers, slot.takesCubes ? "cube" : "image"));
    if (isProjection(plan.layout))
        input =
            QObject::tr("%1, projected to any face size")
                .arg(toQt(counted(plan.layers, plan.layout == CubeLayout::Equirect ? "panorama" : "octahedral map")));
    else if (!plan.size)
        input = QObject::tr("%1 of several sizes").arg(input);
    else
        input = (slot.takesCubes ? QObject::tr("%1 with faces of %2") : QObject::tr("%1 of %2"))
                    .arg(input, imageSizeTitle(*plan.size));
    const QString array = (slot.takesCubes ? QObject::tr("faces of %1") : QStringLiteral("%1"));
    return QObject::tr("Input: %1, %2\nArray: %3, %4")
        .arg(input, toQt(plan.descriptor.format.name()), array.arg(imageSizeTitle(slot.size)),
             toQt(slot.array.format.name()));
}

QString scalingOfferText(const InputPlan& plan, const InputSlot& slot)
{
    if (!plan.size)
        return QObject::tr("Scal&e all to %1").arg(imageSizeTitle(slot.size));
    return QObject::tr("Scal&e %1 to %2").arg(imageSizeTitle(*plan.size), imageSizeTitle(slot.size));
}

QString inputMipsText(const InputPlan& plan, const InputSlot& slot)
{
    if (slot.level > 0 || slot.array.levelCount() == 1)
        return {};
    if (plan.levels == slot.array.levelCount())
        return QObject::tr("The input brings its own mip levels.");
    return plan.levels == 1
               ? QObject::tr("Its mip levels are generated.")
               : QObject::tr("The input brings %1 mip levels, and the rest are generated.").arg(plan.levels);
}

} // namespace tb::ui
