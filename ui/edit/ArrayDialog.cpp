#include "ui/edit/ArrayDialog.h"

#include "edits/EverySlice.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {

ArrayDialog::ArrayDialog(QWidget* parent, const Pane& pane, const QString& title, const QString& acceptText)
    : FormDialog(parent, title, acceptText), m_pane(pane), m_array(pane.array())
{
    connect(&m_array, &OpenArray::redefined, this, &QDialog::reject);
    connect(&m_array, &QObject::destroyed, this, &QDialog::reject);
}

template <class Field>
Field* ArrayDialog::addField(Field* field, const char* name, const QString& label)
{
    form()->addRow(label, named(field, name, QString(label).remove('&')));
    watch({field});
    return field;
}

QLineEdit* ArrayDialog::addText(const char* name, const QString& label, const QString& text)
{
    QLineEdit* field = addField(new QLineEdit(text), name, label);
    field->selectAll();
    return field;
}

QSpinBox* ArrayDialog::addCount(const char* name, const QString& label, size_t least, size_t most, size_t value)
{
    auto* box = new QSpinBox;
    box->setRange(static_cast<int>(least), static_cast<int>(most));
    box->setValue(static_cast<int>(value));
    box->selectAll();
    return addField(box, name, label);
}

QComboBox* ArrayDialog::addChoices(const char* name, const QString& label, const QStringList& choices, size_t chosen)
{
    auto* box = new QComboBox;
    box->addItems(choices);
    box->setMaxVisibleItems(20);
    box->setCurrentIndex(static_cast<int>(chosen));
    return addField(box, name, label);
}

QCheckBox* ArrayDialog::addSwitch(const char* name, const QString& text, bool isOn)
{
    auto* box = new QCheckBox(text);
    box->setChecked(isOn);
    return addField(box, name, {});
}

QComboBox* ArrayDialog::addFace(const char* name, const QString& label, size_t face)
{
    QStringList faces;
    for (size_t index = 0; index < kFaces; ++index)
        faces << toQt(faceLabel(index));
    QComboBox* box = addChoices(name, label, faces, face);
    setRowVisible(box, isCube(m_array.descriptor().shape()));
    return box;
}

QSpinBox* ArrayDialog::addLayer(size_t count, size_t layer)
{
    const Shape shape = m_array.descriptor().shape();
    const QString flat = shape == Shape::ThreeD ? tr("&Slice") : tr("&Layer");
    QSpinBox* box = addCount("layer", isCube(shape) ? tr("&Cube") : flat, 0, count - 1, layer);
    setRowVisible(box, count > 1);
    return box;
}

std::function<EditPart()> ArrayDialog::addPart(Preferred preferred)
{
    const Descriptor& descriptor = m_array.descriptor();
    const Region shown = m_pane.shownRegion();
    const QString imageTitle = toQt(capitalized(imageName(descriptor, shown.z)));
    const bool hasLevels = descriptor.levelCount() > 1;
    QStringList titles;
    std::vector<EditPart> parts;
    const auto offer = [&](const QString& title, EditPart part, std::optional<size_t> level = {}) {
        titles << title;
        part.level = level && hasLevels ? level : part.level;
        parts.push_back(part);
    };
    if (const std::optional<Region>& selection = m_pane.selection())
        offer(tr("The selection"), partOfRegion(descriptor, *selection));
    offer(m_array.slice() && !m_array.slice()->isWhole() ? tr("The slice that is shown") : tr("The whole array"), {});
    if (descriptor.depth > 1 && hasLevels && descriptor.shape() != Shape::ThreeD)
        offer(tr("%1, with its mip levels").arg(imageTitle), partOfImage(descriptor, shown.z), kEveryLevel);
    if (descriptor.depth > 1)
        offer(hasLevels ? tr("%1, mip level %2").arg(imageTitle).arg(shown.level) : imageTitle,
              partOfImage(descriptor, shown.z), shown.level);
    if (hasLevels)
        offer(tr("Mip level %1").arg(shown.level), {}, shown.level);
    if (m_array.slice() && !m_array.slice()->isWhole()) {
        m_tensorChoice = static_cast<int>(parts.size());
        offer(tr("The whole tensor"), {});
    }
    int first = 0;
    if (!m_pane.selection() && preferred == Preferred::Tensor)
        first = std::max(m_tensorChoice, 0);
    else if (!m_pane.selection() && preferred == Preferred::Image && descriptor.depth > 1)
        first = 1;
    m_part = addChoices("part", tr("&Part"), titles, first);
    return [box = m_part, parts] { return parts[box->currentIndex()]; };
}

Result<EditPreview> ArrayDialog::preview(const Edit& edit) const
{
    EditPreview result = TB_TRY(previewEdit(
        edit, {m_array.descriptor(), m_array.tags(), m_array.limits(), m_array.slice() ? &*m_array.slice() : nullptr}));
    if (result.descriptor)
        TB_TRY(checkCreatable(*result.descriptor, m_array.limits()));
    return result;
}

Result<ArrayDialog::Proposal> ArrayDialog::editing(const Edit& edit, const QString& remark) const
{
    const EditPreview foreseen = TB_TRY(preview(edit));
    QStringList remarks{remark, toQt(foreseen.remark)};
    if (const auto& result = foreseen.descriptor)
        remarks.insert(1, tr("Becomes %1; %2.").arg(toQt(summary(*result)), toQt(formatBytes(arrayBytes(*result)))));
    remarks.removeAll(QString());
    return Proposal{
        [&array = m_array, edit = coversTensor() ? Edit(EverySliceEdit{edit}) : edit] { array.apply(edit); },
        remarks.join(' ')};
}

void ArrayDialog::run(std::function<Result<Proposal>()> propose)
{
    m_propose = std::move(propose);
    refresh();
    open();
    for (int row = form()->rowCount(); row-- > 0;) {
        if (form()->isRowVisible(row))
            form()->itemAt(row, QFormLayout::FieldRole)->widget()->setFocus(Qt::TabFocusReason);
    }
}

void ArrayDialog::refresh()
{
    if (!m_propose)
        return;
    if (const Result<Proposal> proposal = m_propose())
        showFine(proposal->remark);
    else
        showProblem(toQt(proposal.error().message()));
}

void ArrayDialog::accept()
{
    if (const Result<Proposal> proposal = m_propose()) {
        FormDialog::accept();
        proposal->act();
    }
}

} // namespace tb::ui
