#include "ui/edit/StructureDialogs.h"

#include "edits/Redefine.h"
#include "edits/Size.h"
#include "model/Validation.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/edit/BlockFormatPanel.h"
#include "ui/edit/BlockFormats.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>

namespace tb::ui {
namespace {

/// Far above any limit: the validator explains a limit better than a box that refuses a digit.
constexpr size_t kAnySize = 999'999;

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

/// A row of the panel chooses its format in `box`, which lists `formats`.
BlockFormatPanel* addBlockFormatPanel(ArrayDialog* dialog, const Pane& pane, QComboBox* box,
                                      const std::vector<Format>& formats)
{
    auto* panel = new BlockFormatPanel(
        pane, [dialog](const Edit& edit) { return dialog->preview(edit); },
        [box, formats](Format format) { box->setCurrentIndex(static_cast<int>(indexIn(formats, format))); });
    dialog->addPanel(panel);
    // A row of texels has no blocks.
    panel->setHidden(isOneDimensional(pane.descriptor().shape()));
    return panel;
}

} // namespace

void askToCrop(QWidget* parent, Pane& pane)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Crop"), ArrayDialog::tr("Crop"));
    const Extent size = pane.descriptor().size();
    const bool isVolume = pane.descriptor().shape() == Shape::ThreeD;
    const Region start =
        pane.selection() && pane.selection()->level == 0 ? *pane.selection() : Region{0, 0, 0, 0, size};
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
    dialog->run([=] {
        const auto within = [](const QSpinBox* from, const QSpinBox* length, size_t limit) {
            return std::min(countOf(length), limit - countOf(from));
        };
        CropEdit crop{TexelRect{countOf(x), countOf(y), within(x, width, size.width), within(y, height, size.height)}};
        if (isVolume)
            crop.slices = SliceRange{countOf(z), countOf(z) + within(z, depth, size.depth)};
        return dialog->editing(crop);
    });
}

void askToResize(QWidget* parent, Pane& pane)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Resize"), ArrayDialog::tr("Resize"));
    const Extent size = pane.descriptor().size();
    const Shape shape = pane.descriptor().shape();
    const QSpinBox* width = dialog->addCount(
        "width", isCube(shape) ? ArrayDialog::tr("&Side") : ArrayDialog::tr("&Width"), 1, kAnySize, size.width);
    QSpinBox* height = dialog->addCount("height", ArrayDialog::tr("&Height"), 1, kAnySize, size.height);
    QSpinBox* depth = dialog->addCount("depth", ArrayDialog::tr("&Slices"), 1, kAnySize, size.depth);
    QCheckBox* proportional = dialog->addSwitch("proportional", ArrayDialog::tr("&Keep the proportions"), true);
    for (QWidget* field : std::initializer_list<QWidget*>{height, proportional})
        dialog->setRowVisible(field, !isCube(shape) && !isOneDimensional(shape));
    dialog->setRowVisible(depth, shape == Shape::ThreeD);
    dialog->run([=] {
        for (const auto& [box, length] : {std::pair(height, size.height), std::pair(depth, size.depth)}) {
            const QSignalBlocker blocker(box);
            enableUnless(box, proportional->isChecked()
                                  ? ArrayDialog::tr("It follows the width while the proportions are kept.")
                                  : QString());
            if (proportional->isChecked())
                box->setValue(static_cast<int>(std::min(length * countOf(width) / size.width, kAnySize)));
        }
        ResizeEdit resize{{countOf(width), countOf(height), countOf(depth)}};
        // A width alone keeps the proportions of any array that the edit is repeated on. It rounds the height down.
        const bool isWidthAlone = isCube(shape) || (proportional->isChecked() && shape != Shape::ThreeD);
        resize.size.resize(isWidthAlone ? 1 : axisCount(shape));
        return dialog->editing(resize);
    });
}

void askToRedefine(QWidget* parent, Pane& pane)
{
    auto* dialog =
        new ArrayDialog(parent, pane, ArrayDialog::tr("Change Format, Shape or Flags"), ArrayDialog::tr("Change"));
    const Descriptor before = pane.descriptor();
    QStringList shapes;
    std::ranges::transform(kShapes, std::back_inserter(shapes), shapeTitle);
    QStringList layouts;
    std::ranges::transform(kCubeLayouts, std::back_inserter(layouts), layoutTitle);
    layouts[0] = ArrayDialog::tr("As suits the images");
    QComboBox* format = dialog->addChoices("format", ArrayDialog::tr("&Format"), formatNames(legalFormats()),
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
    const bool startsWithSurface =
        before.has(flag::kSurface) || !before.format.isPlain() || before.memory != Memory::Array;
    QCheckBox* surface = dialog->addSwitch("surface", ArrayDialog::tr("S&urface flag"), startsWithSurface);
    QCheckBox* gather = dialog->addSwitch("gather", ArrayDialog::tr("&Gather flag"), before.has(flag::kGather));
    BlockFormatPanel* panel = addBlockFormatPanel(dialog, pane, format, legalFormats());
    dialog->run([=] {
        const Format newFormat = legalFormats()[format->currentIndex()];
        const Shape newShape = kShapes[shape->currentIndex()];
        const bool usesLayout = isCube(newShape) != isCube(before.shape());
        enableUnless(layout,
                     usesLayout ? QString() : ArrayDialog::tr("Only a change to or from a cubemap has a layout."));
        enableUnless(surface, newFormat.isPlain()
                                  ? QString()
                                  : ArrayDialog::tr("Kernels cannot write this format through a surface."));
        Redefinition wanted{.layout = usesLayout && layout->currentIndex() > 0
                                          ? std::optional(kCubeLayouts[layout->currentIndex()])
                                          : std::nullopt,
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
        // What the user has left alone stays unset, so that another array keeps its own when the edit is repeated.
        const bool declinesSurface =
            startsWithSurface && surface->isEnabled() && !surface->isChecked() && !isInLinearMemory(newShape);
        if (!declinesSurface &&
            wanted.flags == (before.flags & ~flag::kShape & ~(surface->isEnabled() ? 0 : flag::kSurface)))
            wanted.flags.reset();
        if (newShape == Shape::Pitch2D && (wanted.shape || wanted.format || countOf(pitch) != before.pitch))
            wanted.pitch = countOf(pitch);
        panel->showFor(wanted);
        return dialog->editing(redefineEdit(wanted));
    });
}

void askToCompress(QWidget* parent, Pane& pane)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Compress"), ArrayDialog::tr("Compress"));
    std::vector<Format> formats;
    std::ranges::copy_if(legalFormats(), std::back_inserter(formats), &Format::isBlockCompressed);
    const Format suited = suitedBlockFormats(pane.descriptor().format, pane.tags()).front();
    QComboBox* format =
        dialog->addChoices("format", ArrayDialog::tr("&Format"), formatNames(formats), indexIn(formats, suited));
    BlockFormatPanel* panel = addBlockFormatPanel(dialog, pane, format, formats);
    const bool areIntegers = texel::isInteger(pane.descriptor().format.decoded().encoding());
    dialog->run([=] {
        const Redefinition wanted{.format = formats[format->currentIndex()], .normalize = areIntegers};
        panel->showFor(wanted);
        return dialog->editing(redefineEdit(wanted), blockFormatPurpose(*wanted.format));
    });
}

} // namespace tb::ui
