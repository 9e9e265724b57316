#include "ui/edit/ArrayDialog.h"

#include "edits/TexelEdits.h"
#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {

ArrayDialog::ArrayDialog(QWidget* parent, OpenArray& array, const QString& title, const QString& acceptText)
    : FormDialog(parent, title, acceptText), m_array(array)
{
    connect(&array, &OpenArray::redefined, this, &QDialog::reject);
    connect(&array, &QObject::destroyed, this, &QDialog::reject);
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

std::function<Regions()> ArrayDialog::addPart(bool prefersImage)
{
    const Descriptor& descriptor = m_array.descriptor();
    const Region image = m_array.shownRegion();
    const QString imageTitle = toQt(capitalized(imageName(descriptor, image.z)));
    const bool hasLevels = descriptor.levelCount() > 1;
    QStringList titles;
    std::vector<Regions> parts;
    const auto offer = [&](const QString& title, const Regions& regions) {
        titles << title;
        parts.push_back(regions);
    };
    if (const std::optional<Region>& selection = m_array.selection())
        offer(tr("The selection"), {*selection});
    offer(tr("The whole array"), wholeArray(descriptor));
    if (descriptor.depth > 1 && hasLevels && descriptor.shape() != Shape::ThreeD) {
        Regions chain;
        for (size_t level = 0; level < descriptor.levelCount(); ++level)
            chain.push_back(wholeImages(descriptor, level, image.z));
        offer(tr("%1, with its mip levels").arg(imageTitle), chain);
    }
    const qsizetype firstNamedLevel = titles.size();
    if (descriptor.depth > 1)
        offer(hasLevels ? tr("%1, mip level %2").arg(imageTitle).arg(image.level) : imageTitle, {image});
    if (hasLevels)
        offer(tr("Mip level %1").arg(image.level), {wholeLevel(descriptor, image.level)});
    const QComboBox* box =
        addChoices("part", tr("&Part"), titles, prefersImage && !m_array.selection() && descriptor.depth > 1 ? 1 : 0);
    m_namesLevel = [=] { return box->currentIndex() >= firstNamedLevel; };
    return [box, parts] { return parts[box->currentIndex()]; };
}

ArrayDialog::Proposal ArrayDialog::editing(const Edit& edit, const QString& remark) const
{
    return {[&array = m_array, chosen = m_namesLevel() ? inLevelAlone(edit) : edit] { array.edits().apply(chosen); },
            remark};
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
