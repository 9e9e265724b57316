#include "ui/edit/TexelDialogs.h"

#include "edits/TexelEdits.h"
#include "io/FaceNames.h"
#include "model/TexelText.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {
namespace {

using Proposed = Result<ArrayDialog::Proposal>;

std::string textOf(const QLineEdit* field)
{
    return field->text().toStdString();
}

/// The channels that an edit of values may write: those in sight. The dialog says so where that is not all of them.
unsigned channelsInSight(ArrayDialog& dialog, const OpenArray& array)
{
    const unsigned all = (1U << array.descriptor().format.decoded().channels()) - 1;
    if ((array.view().channels & all) == all)
        return 0xF;
    dialog.setWindowTitle(ArrayDialog::tr("%1 (Shown Channels Only)").arg(dialog.windowTitle()));
    return array.view().channels;
}

} // namespace

void askToFill(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Fill"), ArrayDialog::tr("Fill"));
    const unsigned channels = channelsInSight(*dialog, array);
    const QLineEdit* value = dialog->addText("value", ArrayDialog::tr("&Value"), array.brushValue());
    dialog->run([=, part = dialog->addPart(), format = array.descriptor().format]() -> Proposed {
        const texel::Bits bits = TB_TRY(parseTexel(format.decoded(), textOf(value)));
        const QString stored = format.isPlain()
                                   ? ArrayDialog::tr("Stored as %1.").arg(toQt(bitsText(format, bits)))
                                   : ArrayDialog::tr("Stored as nearly as %1 can.").arg(toQt(format.name()));
        return dialog->editing(fillEdit(part(), textOf(value), "Fill", channels),
                               ArrayDialog::tr("One value for all channels, or one for each. %1").arg(stored));
    });
}

void askForPattern(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Test Pattern"), ArrayDialog::tr("Fill"));
    const unsigned channels = channelsInSight(*dialog, array);
    const QComboBox* kind = dialog->addChoices("pattern", ArrayDialog::tr("Pa&ttern"),
                                               {ArrayDialog::tr("Checker"), ArrayDialog::tr("Gradient"),
                                                ArrayDialog::tr("Coordinates"), ArrayDialog::tr("Labelled faces"),
                                                ArrayDialog::tr("A color for each mip"), ArrayDialog::tr("Noise")});
    QSpinBox* size = dialog->addCount("cellSize", ArrayDialog::tr("&Square size"), 1, 65536, 8);
    QSpinBox* seed = dialog->addCount("seed", ArrayDialog::tr("S&eed"), 0, 999'999'999, 1);
    const QStringList remarks{
        ArrayDialog::tr("Black and white squares, which shift by one from image to image."),
        ArrayDialog::tr("Red rises with x, green with y, and blue with the slice, layer or face."),
        ArrayDialog::tr("Each texel stores its own x, y and z; with one channel, its index in memory order."),
        ArrayDialog::tr("The name of each face over its directions as colors, without seams."),
        ArrayDialog::tr("Red, orange, yellow, green, cyan, blue, magenta and white, from level 0 on."),
        ArrayDialog::tr("Uniform from black to white, and the same for the same seed.")};
    dialog->run([=, part = dialog->addPart()]() -> Proposed {
        const PatternChoice pattern{static_cast<texel::PatternKind>(kind->currentIndex()),
                                    static_cast<size_t>(size->value()), static_cast<size_t>(seed->value()), channels};
        dialog->setRowVisible(size, pattern.kind == texel::PatternKind::Checker);
        dialog->setRowVisible(seed, pattern.kind == texel::PatternKind::Noise);
        return dialog->editing(patternEdit(part(), pattern), remarks[kind->currentIndex()]);
    });
}

void askToOrient(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Flip or Rotate"), ArrayDialog::tr("Apply"));
    const QComboBox* way =
        dialog->addChoices("orientation", ArrayDialog::tr("&Change"),
                           {ArrayDialog::tr("Flip left to right"), ArrayDialog::tr("Flip top to bottom"),
                            ArrayDialog::tr("Rotate 90° clockwise"), ArrayDialog::tr("Rotate 180°"),
                            ArrayDialog::tr("Rotate 90° counterclockwise")});
    dialog->run([=, part = dialog->addPart(isCube(array.descriptor().shape())),
                 descriptor = array.descriptor()]() -> Proposed {
        constexpr texel::Orientation kNone;
        constexpr std::array kWays{kNone.mirrored(), kNone.upsideDown(), kNone.turned(), texel::kHalfTurn,
                                   texel::kHalfTurn.turned()};
        const texel::Orientation orientation = kWays[way->currentIndex()];
        TB_TRY(checkOrientable(descriptor, part(), orientation));
        return dialog->editing(orientEdit(part(), orientation),
                               descriptor.depth > 1 ? ArrayDialog::tr("Each image is changed on its own.") : QString());
    });
}

void askToSwizzle(QWidget* parent, OpenArray& array)
{
    const Format format = array.descriptor().format.decoded();
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Swizzle"), ArrayDialog::tr("Swizzle"));
    const QLineEdit* letters =
        dialog->addText("letters", ArrayDialog::tr("&Channels"),
                        format.channels() == 4 ? "bgra" : QStringLiteral("gr").right(format.channels()));
    dialog->run([=, part = dialog->addPart()]() -> Proposed {
        TB_TRY(parseSwizzle(format, textOf(letters)));
        return dialog->editing(
            swizzleEdit(part(), textOf(letters)),
            ArrayDialog::tr("For each channel, the one that it takes: r, g, b or a; or 0, or 1 for full intensity."));
    });
}

void askToScaleAndBias(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Scale and Bias"), ArrayDialog::tr("Apply"));
    const unsigned channels = channelsInSight(*dialog, array);
    const QLineEdit* scale = dialog->addText("scale", ArrayDialog::tr("&Scale"), "1");
    const QLineEdit* bias = dialog->addText("bias", ArrayDialog::tr("&Bias"), "0");
    dialog->run([=, part = dialog->addPart(), format = array.descriptor().format.decoded()]() -> Proposed {
        for (const QLineEdit* field : {scale, bias})
            TB_TRY(parseFactors(format, {}, textOf(field), 0));
        return dialog->editing(
            scaleBiasEdit(part(), textOf(scale), textOf(bias), channels),
            ArrayDialog::tr(
                "Each value becomes value × scale + bias. Give a number for each channel, or one for all but alpha."));
    });
}

void askToReplaceNan(QWidget* parent, OpenArray& array)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Replace NaN"), ArrayDialog::tr("Replace"));
    const unsigned channels = channelsInSight(*dialog, array);
    const QLineEdit* value = dialog->addText("value", ArrayDialog::tr("&With"), "0");
    const QCheckBox* infinities = dialog->addSwitch("infinities", ArrayDialog::tr("&Infinities too"));
    dialog->run([=, part = dialog->addPart(), format = array.descriptor().format.decoded()]() -> Proposed {
        TB_TRY(parseTexel(format, textOf(value)));
        return dialog->editing(replaceNanEdit(part(), textOf(value), infinities->isChecked(), channels),
                               ArrayDialog::tr("One value for all channels, or one for each."));
    });
}

void askToLoadImage(QWidget* parent, OpenArray& array, const Path& path)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Load %1").arg(fromPath(path.filename())),
                                   ArrayDialog::tr("Load"));
    const Descriptor& descriptor = array.descriptor();
    const Region shown = array.shownRegion();
    const size_t perLayer = isCube(descriptor.shape()) ? kFaces : 1;
    const QSpinBox* layer = dialog->addLayer(descriptor.levelExtent(shown.level).depth / perLayer, shown.z / perLayer);
    const QComboBox* face = dialog->addFace("face", ArrayDialog::tr("&Face"),
                                            faceFromFileName(path).value_or(NamedFace{array.view().face, {}}).face);
    const QCheckBox* scale = dialog->addSwitch("scale", ArrayDialog::tr("Scale the picture if its size differs"));
    const QString remark =
        ArrayDialog::tr("The picture is converted to %1 and replaces %2 × %3 texels of mip level %4.")
            .arg(toQt(descriptor.format.name()))
            .arg(shown.size.width)
            .arg(shown.size.height)
            .arg(shown.level);
    dialog->run([=]() -> Proposed {
        return dialog->editing(loadImageEdit(path, shown.level,
                                             layer->value() * perLayer + face->currentIndex() % perLayer,
                                             scale->isChecked()),
                               remark);
    });
}

void askForTexel(QWidget* parent, OpenArray& array, const Navigator& navigator)
{
    auto* dialog = new ArrayDialog(parent, array, ArrayDialog::tr("Go to Texel"), ArrayDialog::tr("Go"));
    const Descriptor descriptor = array.descriptor();
    const Region start = array.pin() ? array.pin()->region() : array.shownRegion();
    const size_t perLayer = isCube(descriptor.shape()) ? kFaces : 1;
    const QSpinBox* x = dialog->addCount("x", ArrayDialog::tr("&X"), 0, 999'999, start.x);
    QSpinBox* y = dialog->addCount("y", ArrayDialog::tr("&Y"), 0, 999'999, start.y);
    const QSpinBox* layer = dialog->addLayer(layerCount(descriptor), start.z / perLayer);
    const QComboBox* face = dialog->addFace("face", ArrayDialog::tr("&Face"), start.z % perLayer);
    QSpinBox* level =
        dialog->addCount("level", ArrayDialog::tr("&Mip level"), 0, descriptor.levelCount() - 1, start.level);
    dialog->setRowVisible(y, !isOneDimensional(descriptor.shape()));
    dialog->setRowVisible(level, descriptor.levelCount() > 1);
    dialog->run([=, &navigator]() -> Proposed {
        const PickedTexel texel{
            static_cast<size_t>(level->value()),
            {x->value(), y->value(), static_cast<int>(layer->value() * perLayer + face->currentIndex() % perLayer)}};
        const texel::Int3 size = forKernels(descriptor.levelExtent(texel.level));
        const QString limits =
            ArrayDialog::tr("In this level x runs from 0 to %1, and y from 0 to %2.").arg(size.x - 1).arg(size.y - 1);
        if (texel.place.z >= size.z)
            return failWith(ErrorKind::BadArgument,
                            ArrayDialog::tr("The last slice of this level is %1.").arg(size.z - 1));
        if (texel.place.x >= size.x || texel.place.y >= size.y)
            return failWith(ErrorKind::BadArgument, limits);
        return ArrayDialog::Proposal{[texel, &navigator] { navigator.goTo(texel); }, limits};
    });
}

} // namespace tb::ui
