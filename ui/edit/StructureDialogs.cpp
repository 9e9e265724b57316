#include "ui/edit/StructureDialogs.h"

#include "edits/Redefine.h"
#include "edits/StructureEdits.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/edit/TagsDialog.h"
#include "ui/import/ImportDialog.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>

namespace tb::ui {
namespace {

using Outcome = Result<ArrayDialog::Proposal>;

/// Far above any limit: the validator explains a limit better than a box that refuses a digit.
constexpr size_t kAnySize = 999'999;

size_t countOf(const QSpinBox* box)
{
    return static_cast<size_t>(box->value());
}

/// Proposes an edit if the device would take the array that it makes.
Outcome becoming(const ArrayDialog* dialog, const OpenArray& array, const Descriptor& result, const Edit& edit,
                 const QString& remark = {})
{
    TB_TRY(checkCreatable(result, array.worker().limits()));
    const QString outcome =
        ArrayDialog::tr("Becomes %1; %2.").arg(toQt(summary(result)), toQt(formatBytes(arrayBytes(result))));
    return dialog->editing(edit, (outcome + ' ' + remark).trimmed());
}

Outcome redefining(const ArrayDialog* dialog, const OpenArray& array, const Redefinition& redefinition,
                   const QString& remark = {})
{
    const Descriptor result = TB_TRY(redefined(array.descriptor(), redefinition, array.worker().limits()));
    const Tags& tags = array.texture().tags;
    const ValueHandling values = TB_TRY(redefinedValues(array.descriptor().format, tags, result.format, redefinition));
    QStringList remarks{remark};
    if (values.targetTags().content != tags.content)
        remarks << ArrayDialog::tr("The content becomes: %1.").arg(contentTitle(values.targetTags().content));
    else if (values.targetTags().transfer != values.tags.transfer)
        remarks << ArrayDialog::tr("Color is converted to the format's curve: %1.")
                       .arg(transferTitle(values.targetTags().transfer));
    return becoming(dialog, array, result, redefineEdit(redefinition), remarks.join(' ').trimmed());
}

QString mipsRemark(const OpenArray& array)
{
    return array.descriptor().levelCount() > 1 ? ArrayDialog::tr("The mip levels are made anew.") : QString();
}

QStringList formatNames(const std::vector<Format>& formats)
{
    QStringList names;
    for (const Format format : formats)
        names << toQt(format.name());
    return names;
}

template <class Values, class Value>
size_t indexIn(const Values& values, const Value& value)
{
    return static_cast<size_t>(std::ranges::find(values, value) - values.begin());
}

Format suitedBlockFormat(Format plain, const Tags& tags)
{
    const bool isSigned = texel::hasNegativeCodes(plain.encoding());
    if (plain.channels() == 1)
        return {isSigned ? Encoding::Bc4Snorm : Encoding::Bc4, 1};
    if (tags.content == Content::Normal)
        return {Encoding::Bc5Snorm, 2};
    if (plain.channels() == 2 && !tags.grayAlpha)
        return {isSigned ? Encoding::Bc5Snorm : Encoding::Bc5, 2};
    return texel::isFloat(plain.encoding()) ? Format(Encoding::Bc6h, 3) : Format(Encoding::Bc7, 4, tags.isSrgb());
}

QString blockFormatPurpose(Format format)
{
    switch (format.encoding()) {
    case Encoding::Bc1: return ArrayDialog::tr("Color with on-off alpha, at 4 bits a texel.");
    case Encoding::Bc2: return ArrayDialog::tr("Color with 16 levels of alpha.");
    case Encoding::Bc3: return ArrayDialog::tr("Color with smooth alpha.");
    case Encoding::Bc7: return ArrayDialog::tr("The best for color, with or without alpha.");
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned: return ArrayDialog::tr("High dynamic range color, without alpha.");
    default:
        return format.channels() == 1 ? ArrayDialog::tr("The first channel alone.")
                                      : ArrayDialog::tr("The first two channels, as for normal maps.");
    }
}

} // namespace

void askToInsertLayers(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Insert Layers"), ArrayDialog::tr("Insert"));
    const size_t shown = array.view().layer;
    const QSpinBox* at =
        dialog->addCount("at", ArrayDialog::tr("&Position"), 0, layerCount(array.descriptor()), shown + 1);
    const QSpinBox* count = dialog->addCount("count", ArrayDialog::tr("&Count"), 1, 65536, 1);
    const QComboBox* contents = dialog->addChoices(
        "contents", ArrayDialog::tr("C&ontents"),
        {ArrayDialog::tr("Zeros"),
         ArrayDialog::tr("Copies of %1 %2").arg(toQt(layerNoun(array.descriptor().shape()))).arg(shown)});
    dialog->run([=, &array] {
        return becoming(dialog, array, withLayers(array.descriptor(), layerCount(array.descriptor()) + countOf(count)),
                        insertLayersEdit(countOf(at), countOf(count),
                                         contents->currentIndex() == 1 ? std::optional(shown) : std::nullopt));
    });
}

void askToDeleteLayers(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Delete Layers"), ArrayDialog::tr("Delete"));
    const size_t layers = layerCount(array.descriptor());
    const QSpinBox* first = dialog->addCount("first", ArrayDialog::tr("&From"), 0, layers - 1, array.view().layer);
    const QSpinBox* count = dialog->addCount("count", ArrayDialog::tr("&Count"), 1, layers - 1, 1);
    dialog->run([=, &array] {
        const size_t deleted = std::min(countOf(count), layers - countOf(first));
        return becoming(dialog, array, withLayers(array.descriptor(), layers - deleted),
                        deleteLayersEdit(countOf(first), deleted));
    });
}

void askToMoveLayer(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Move Layer"), ArrayDialog::tr("Move"));
    const size_t last = layerCount(array.descriptor()) - 1;
    const QSpinBox* from = dialog->addCount("from", ArrayDialog::tr("&From"), 0, last, array.view().layer);
    const QSpinBox* to = dialog->addCount("to", ArrayDialog::tr("&To"), 0, last, array.view().layer == 0 ? last : 0);
    dialog->run([=]() -> Outcome {
        if (from->value() == to->value())
            return failWith(ErrorKind::BadArgument, ArrayDialog::tr("Choose two different positions."));
        return dialog->editing(moveLayerEdit(countOf(from), countOf(to)),
                               ArrayDialog::tr("Those in between move up or down by one."));
    });
}

void askToSwapFaces(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Swap Faces"), ArrayDialog::tr("Swap"));
    const QComboBox* first = dialog->addFace("first", ArrayDialog::tr("&Face"), array.view().face);
    const QComboBox* second = dialog->addFace("second", ArrayDialog::tr("&With"), array.view().face ^ 1U);
    const QSpinBox* cube = dialog->addLayer(array.descriptor().layers(), array.view().layer);
    dialog->run([=]() -> Outcome {
        if (first->currentIndex() == second->currentIndex())
            return failWith(ErrorKind::BadArgument, ArrayDialog::tr("Choose two different faces."));
        return dialog->editing(swapFacesEdit(countOf(cube), first->currentIndex(), second->currentIndex()));
    });
}

void askToCrop(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Crop"), ArrayDialog::tr("Crop"));
    const Extent size = array.descriptor().size();
    const bool isVolume = array.descriptor().shape() == Shape::ThreeD;
    const Region start =
        array.selection() && array.selection()->level == 0 ? *array.selection() : Region{0, 0, 0, 0, size};
    const QSpinBox* x = dialog->addCount("x", ArrayDialog::tr("&Left"), 0, size.width - 1, start.x);
    QSpinBox* y = dialog->addCount("y", ArrayDialog::tr("&Top"), 0, size.height - 1, start.y);
    QSpinBox* z =
        dialog->addCount("z", ArrayDialog::tr("&First slice"), 0, size.depth - 1, start.size.depth > 1 ? start.z : 0);
    const QSpinBox* width = dialog->addCount("width", ArrayDialog::tr("&Width"), 1, size.width, start.size.width);
    QSpinBox* height = dialog->addCount("height", ArrayDialog::tr("&Height"), 1, size.height, start.size.height);
    QSpinBox* depth = dialog->addCount("depth", ArrayDialog::tr("&Slices"), 1, size.depth,
                                       start.size.depth > 1 ? start.size.depth : size.depth);
    for (QSpinBox* box : {y, height, z, depth})
        dialog->setRowVisible(box, box == y || box == height ? size.height > 1 : isVolume);
    dialog->run([=, &array] {
        const auto within = [](const QSpinBox* from, const QSpinBox* length, size_t limit) {
            return std::min(countOf(length), limit - countOf(from));
        };
        const Region box{0,
                         countOf(x),
                         countOf(y),
                         countOf(z),
                         {within(x, width, size.width), within(y, height, size.height), within(z, depth, size.depth)}};
        return becoming(dialog, array, withSize(array.descriptor(), box.size), cropEdit(box), mipsRemark(array));
    });
}

void askToResize(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Resize"), ArrayDialog::tr("Resize"));
    const Extent size = array.descriptor().size();
    const Shape shape = array.descriptor().shape();
    const QSpinBox* width = dialog->addCount(
        "width", isCube(shape) ? ArrayDialog::tr("&Side") : ArrayDialog::tr("&Width"), 1, kAnySize, size.width);
    QSpinBox* height = dialog->addCount("height", ArrayDialog::tr("&Height"), 1, kAnySize, size.height);
    QSpinBox* depth = dialog->addCount("depth", ArrayDialog::tr("&Slices"), 1, kAnySize, size.depth);
    QCheckBox* proportional = dialog->addSwitch("proportional", ArrayDialog::tr("&Keep the proportions"), true);
    for (QWidget* field : std::initializer_list<QWidget*>{height, proportional})
        dialog->setRowVisible(field, !isCube(shape) && !isOneDimensional(shape));
    dialog->setRowVisible(depth, shape == Shape::ThreeD);
    dialog->run([=, &array] {
        for (const auto& [box, length] : {std::pair(height, size.height), std::pair(depth, size.depth)}) {
            const QSignalBlocker blocker(box);
            enableUnless(box, proportional->isChecked()
                                  ? ArrayDialog::tr("It follows the width while the proportions are kept.")
                                  : QString());
            if (proportional->isChecked())
                box->setValue(
                    static_cast<int>(std::min((length * countOf(width) + size.width / 2) / size.width, kAnySize)));
        }
        const Extent wanted{countOf(width), countOf(height), countOf(depth)};
        return becoming(dialog, array, withSize(array.descriptor(), wanted), resizeEdit(wanted), mipsRemark(array));
    });
}

void askToRedefine(QWidget* parent, OpenArray& array)
{
    auto* dialog =
        new ArrayDialog(parent, array, ArrayDialog::tr("Change Format, Shape or Flags"), ArrayDialog::tr("Change"));
    const Descriptor before = array.descriptor();
    QStringList shapes;
    std::ranges::transform(kShapes, std::back_inserter(shapes), shapeTitle);
    QStringList layouts;
    std::ranges::transform(kCubeLayouts, std::back_inserter(layouts), layoutTitle);
    layouts[0] = ArrayDialog::tr("As suits the images");
    const QComboBox* format = dialog->addChoices("format", ArrayDialog::tr("&Format"), formatNames(legalFormats()),
                                                 indexIn(legalFormats(), before.format));
    const QCheckBox* normalize =
        dialog->addSwitch("normalize", ArrayDialog::tr("&Normalize integers: their maximum stands for 1"));
    const QComboBox* shape =
        dialog->addChoices("shape", ArrayDialog::tr("&Shape"), shapes, indexIn(kShapes, before.shape()));
    QComboBox* layout = dialog->addChoices("layout", ArrayDialog::tr("Cube &layout"), layouts);
    QSpinBox* mips = dialog->addCount("mips", ArrayDialog::tr("&Mip levels"), 0, 32, before.mipLevels);
    mips->setSpecialValueText(ArrayDialog::tr("Not mipmapped"));
    QSpinBox* pitch = dialog->addCount("pitch", ArrayDialog::tr("&Pitch in bytes"), 0, 99'999'999, before.pitch);
    pitch->setSpecialValueText(ArrayDialog::tr("As cudaMallocPitch chooses"));
    QCheckBox* surface =
        dialog->addSwitch("surface", ArrayDialog::tr("S&urface flag"),
                          before.has(flag::kSurface) || !before.format.isPlain() || before.memory != Memory::Array);
    QCheckBox* gather = dialog->addSwitch("gather", ArrayDialog::tr("&Gather flag"), before.has(flag::kGather));
    dialog->run([=, &array] {
        const Format newFormat = legalFormats()[format->currentIndex()];
        const Shape newShape = kShapes[shape->currentIndex()];
        const bool usesLayout = isCube(newShape) != isCube(before.shape());
        enableUnless(layout,
                     usesLayout ? QString() : ArrayDialog::tr("Only a change to or from a cubemap has a layout."));
        enableUnless(surface, newFormat.isPlain()
                                  ? QString()
                                  : ArrayDialog::tr("Kernels cannot write this format through a surface."));
        Redefinition wanted{.layout = kCubeLayouts[usesLayout ? layout->currentIndex() : 0],
                            .flags = (surface->isChecked() && surface->isEnabled() ? flag::kSurface : 0) |
                                     (gather->isChecked() ? flag::kGather : 0),
                            .normalize = normalize->isChecked()};
        wanted.shape = newShape != before.shape() ? std::optional(newShape) : std::nullopt;
        wanted.format = newFormat != before.format ? std::optional(newFormat) : std::nullopt;
        wanted.mipLevels = countOf(mips) != before.mipLevels ? std::optional(countOf(mips)) : std::nullopt;
        dialog->setRowVisible(pitch, newShape == Shape::Pitch2D);
        for (QWidget* ofArrays : std::initializer_list<QWidget*>{mips, surface, gather})
            dialog->setRowVisible(ofArrays, !isInLinearMemory(newShape));
        if (isInLinearMemory(newShape)) {
            wanted.flags = 0;
            wanted.mipLevels.reset();
        }
        wanted.pitch = newShape == Shape::Pitch2D ? std::optional(countOf(pitch)) : std::nullopt;
        return redefining(dialog, array, wanted);
    });
}

void askToCompress(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Compress"), ArrayDialog::tr("Compress"));
    std::vector<Format> formats;
    std::ranges::copy_if(legalFormats(), std::back_inserter(formats), &Format::isBlockCompressed);
    const Format suited = suitedBlockFormat(array.descriptor().format.decoded(), array.texture().tags);
    const QComboBox* format =
        dialog->addChoices("format", ArrayDialog::tr("&Format"), formatNames(formats), indexIn(formats, suited));
    dialog->run([=, &array] {
        const Format chosen = formats[format->currentIndex()];
        return redefining(dialog, array, {.format = chosen, .normalize = true}, blockFormatPurpose(chosen));
    });
}

void askToGenerateMips(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Generate Mips"), ArrayDialog::tr("Generate"));
    const Descriptor before = array.descriptor();
    const QComboBox* filter = dialog->addChoices(
        "filter", ArrayDialog::tr("&Filter"),
        {ArrayDialog::tr("Box: the mean of the area"), ArrayDialog::tr("Kaiser: sharper, with less aliasing")});
    const QSpinBox* levels = dialog->addCount("levels", ArrayDialog::tr("&Levels"), 1, before.fullMipCount(),
                                              before.levelCount() > 1 ? before.levelCount() : before.fullMipCount());
    const Tags& tags = array.texture().tags;
    QCheckBox* weighted = dialog->addSwitch("weighted", ArrayDialog::tr("&Weigh color by its alpha"), true);
    dialog->setRowVisible(weighted, lightOf(before.format.decoded(), tags).alphaChannel > 0);
    QString remark = tags.isLinear() ? QString() : ArrayDialog::tr("Color is filtered in linear light.");
    if (tags.content == Content::Normal || tags.content == Content::Labels)
        remark = tags.content == Content::Normal
                     ? ArrayDialog::tr("Normals get their length back.")
                     : ArrayDialog::tr("Labels are never blended: each texel takes the nearest.");
    dialog->run([=, &array] {
        Descriptor after = before;
        after.mipLevels = countOf(levels);
        return becoming(
            dialog, array, after,
            generateMipsEdit(static_cast<MipFilter>(filter->currentIndex()), after.mipLevels, weighted->isChecked()),
            remark);
    });
}

} // namespace tb::ui
