#include "ui/edit/TagsDialog.h"

#include "edits/TagEdits.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {
namespace {

/// A combo box over values, which also offers the present one where that is none of the usual.
template <class Value>
class ValueChoice {
public:
    template <class Title>
    ValueChoice(ArrayDialog& dialog, const char* name, const QString& label, std::vector<Value> values, Value present,
                const Title& title)
        : m_values(std::move(values))
    {
        const auto index = static_cast<size_t>(std::ranges::find(m_values, present) - m_values.begin());
        if (index == m_values.size())
            m_values.push_back(present);
        QStringList titles;
        for (const Value& value : m_values)
            titles << title(value);
        m_box = dialog.addChoices(name, label, titles, index);
    }

    QComboBox* box() const { return m_box; }
    Value value() const { return m_values[static_cast<size_t>(m_box->currentIndex())]; }

private:
    std::vector<Value> m_values;
    QComboBox* m_box;
};

std::vector<Primaries> offeredPrimaries()
{
    std::vector<Primaries> all;
    std::ranges::transform(namedPrimaries(), std::back_inserter(all), &NamedPrimaries::primaries);
    return all;
}

/// A value that the user has left alone is not part of the edit, so that the edit suits other arrays too.
template <class Value>
std::optional<Value> ifChanged(const Value& value, const Value& present)
{
    return value != present ? std::optional(value) : std::nullopt;
}

/// The fields on what the values are. Returns what reads them, and hides those that do not apply.
std::function<Result<TagsEdit>()> addMeaningFields(ArrayDialog& dialog, Format format, const Tags& present)
{
    using enum ColorSpace;
    const ValueChoice<Content> content(dialog, "content", ArrayDialog::tr("&Content"),
                                       {Content::Color, Content::Data, Content::Normal, Content::Labels, Content::Flow},
                                       present.content, contentTitle);
    const Tags asColor = present.isColor() ? present : withContent(present, Content::Color, format);
    const ValueChoice<texel::Transfer> curve(dialog, "curve", ArrayDialog::tr("C&urve"),
                                             {{Linear}, {Srgb}, {Gamma, 1.8F}, {Gamma, 2.4F}, {Bt709}, {Pq}, {Hlg}},
                                             asColor.transfer, transferTitle);
    const ValueChoice<Primaries> primaries(dialog, "primaries", ArrayDialog::tr("&Primaries"), offeredPrimaries(),
                                           present.primaries,
                                           [](const Primaries& each) { return toQt(primariesText(each)); });
    const int channels = format.decoded().channels();
    QCheckBox* grayAlpha =
        dialog.addSwitch("grayAlpha", ArrayDialog::tr("The two channels are &gray and alpha"), present.grayAlpha);
    const ValueChoice<Alpha> alpha(dialog, "alpha", ArrayDialog::tr("&Alpha"),
                                   {Alpha::Straight, Alpha::Premultiplied, Alpha::None}, asColor.alpha, alphaTitle);
    const ValueChoice<YuvMatrix> matrix(dialog, "yuvMatrix", ArrayDialog::tr("YUV &matrix"),
                                        {YuvMatrix::Bt601, YuvMatrix::Bt709, YuvMatrix::Bt2020}, present.yuvMatrix,
                                        [](YuvMatrix each) { return "BT." + toQt(yuvMatrixName(each)); });
    QCheckBox* fullRange =
        dialog.addSwitch("fullRange", ArrayDialog::tr("&Full range"), present.yuvRange == YuvRange::Full);
    return [=, &dialog]() -> Result<TagsEdit> {
        const bool isColor = content.value() == Content::Color;
        dialog.setRowVisible(curve.box(), isColor);
        dialog.setRowVisible(primaries.box(), isColor && channels == 4);
        dialog.setRowVisible(grayAlpha, channels == 2);
        dialog.setRowVisible(alpha.box(), isColor && (channels == 4 || grayAlpha->isChecked()));
        dialog.setRowVisible(matrix.box(), format.isYuv());
        dialog.setRowVisible(fullRange, format.isYuv());
        TagsEdit edit{.content = ifChanged(content.value(), present.content)};
        if (isColor) {
            // Naming the alpha confirms a guess that this is color.
            if (present.isGuessed && alpha.value() != present.alpha)
                edit.content = Content::Color;
            edit.colorSpace = ifChanged(curve.value(), asColor.transfer);
            edit.primaries = ifChanged(primaries.value(), asColor.primaries);
        }
        const Tags implied = TB_TRY(edit.applyTo(present, format));
        edit.alpha = isColor ? ifChanged(alpha.value(), implied.alpha) : std::nullopt;
        edit.grayAlpha = ifChanged(grayAlpha->isChecked() && channels == 2, implied.grayAlpha && channels == 2);
        edit.yuvMatrix = ifChanged(matrix.value(), present.yuvMatrix);
        edit.yuvRange = ifChanged(fullRange->isChecked() ? YuvRange::Full : YuvRange::Limited, present.yuvRange);
        return edit;
    };
}

/// The fields on where the texels lie. Returns what adds them to an edit.
std::function<Result<void>(TagsEdit&)> addGeometryFields(ArrayDialog& dialog, Shape shape, const Tags& present)
{
    const ValueChoice<texel::Orientation> rows(dialog, "orientation", ArrayDialog::tr("&Rows"), {{}, {false, true}},
                                               present.upright(), orientationTitle);
    const size_t axes = axisCount(shape);
    const QString steps = present.spacing ? toQt(spacingText({present.spacing->step}, axes)) : QString();
    QLineEdit* spacing = dialog.addText("spacing", ArrayDialog::tr("&Spacing"), steps);
    QLineEdit* unit = dialog.addText("unit", ArrayDialog::tr("U&nit"), toQt(present.spacing.value_or(Spacing{}).unit));
    const Windows windows = present.windows.value_or(Windows{});
    QLineEdit* origin = dialog.addText("dataWindow", ArrayDialog::tr("&Data window"),
                                       present.windows ? toQt(fmt::format("{}, {}", windows.x, windows.y)) : QString());
    QLineEdit* frame =
        dialog.addText("displayWindow", ArrayDialog::tr("Display &window"),
                       present.windows ? toQt(fmt::format("{}", fmt::join(windows.display, ", "))) : QString());
    spacing->setPlaceholderText(QStringLiteral("X, Y, Z").left(3 * static_cast<qsizetype>(axes) - 2));
    origin->setPlaceholderText(ArrayDialog::tr("X, Y of the first texel"));
    frame->setPlaceholderText(ArrayDialog::tr("X, Y, width, height"));
    for (QLineEdit* field : {spacing, unit, origin, frame}) {
        field->deselect();
        dialog.setRowVisible(field, field == spacing || field == unit ? !isCube(shape) : shape == Shape::TwoD);
    }
    dialog.setRowVisible(rows.box(), !isCube(shape) && !isOneDimensional(shape));
    return [=](TagsEdit& edit) -> Result<void> {
        if (rows.value() != present.upright())
            edit.bottomUp = rows.value().flipY;
        if (spacing->text().trimmed().isEmpty()) {
            edit.dropsSpacing = present.spacing.has_value();
        } else {
            if (spacing->text() != steps)
                edit.spacing = TB_TRY(parseSpacing(spacing->text().toStdString()));
            edit.unit = ifChanged(unit->text().trimmed().toStdString(), present.spacing.value_or(Spacing{}).unit);
        }
        if ((origin->text() + frame->text()).trimmed().isEmpty())
            edit.dropsWindows = present.windows.has_value();
        else if (const Windows typed = TB_TRY(parseWindows(origin->text().toStdString(), frame->text().toStdString()));
                 typed != present.windows)
            edit.windows = typed;
        return {};
    };
}

} // namespace

void askToChangeTags(QWidget* parent, Pane& pane)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Change Tags"), ArrayDialog::tr("Change"));
    const Format format = pane.descriptor().format;
    const Tags& present = pane.tags();
    const auto meaning = addMeaningFields(*dialog, format, present);
    QCheckBox* convert =
        dialog->addSwitch("convert", ArrayDialog::tr("Con&vert the values, so that color keeps its look"));
    const auto addGeometry = addGeometryFields(*dialog, pane.descriptor().shape(), present);
    dialog->run([=]() -> Result<ArrayDialog::Proposal> {
        TagsEdit edit = TB_TRY(meaning());
        const bool canConvert = present.isColor() && edit.content.value_or(Content::Color) == Content::Color;
        dialog->setRowVisible(convert, canConvert);
        edit.convertsValues = canConvert && convert->isChecked();
        TB_TRY(addGeometry(edit));
        return dialog->editing(edit);
    });
}

} // namespace tb::ui
