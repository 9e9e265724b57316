#include "ui/limits/CopyFields.h"

#include "model/MemcpyText.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void CopyFields::Row::setVisible(bool isVisible) const
{
    for (QWidget* widget : std::initializer_list<QWidget*>{name, box, unit})
        widget->setVisible(isVisible);
}

void CopyFields::add(QGridLayout* grid, MemcpyField field, const QString& objectName,
                     const std::function<void(size_t)>& edited)
{
    const Row added{field, new QLabel, new QDoubleSpinBox, new QLabel};
    added.name->setObjectName(objectName + "Name");
    added.name->setBuddy(added.box);
    added.unit->setObjectName(objectName + "Unit");
    added.box->setObjectName(objectName);
    added.box->setDecimals(0);
    added.box->setRange(0, 1e15);
    added.box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    added.box->setMinimumWidth(added.box->fontMetrics().horizontalAdvance('0') * 11);
    if (field.number == MemcpyNumber::BufferBytes)
        added.box->setSpecialValueText(tr("Not known"));
    const int line = grid->rowCount();
    grid->addWidget(added.name, line, 0);
    grid->addWidget(added.box, line, 1);
    grid->addWidget(added.unit, line, 2);
    grid->setColumnStretch(1, 1);
    QObject::connect(added.box, &QDoubleSpinBox::valueChanged, added.box,
                     [edited](double value) { edited(static_cast<size_t>(value)); });
    m_rows.push_back(added);
}

void CopyFields::show(const Memcpy& copy)
{
    for (const Row& shown : m_rows) {
        const bool isBuffer = shown.field.number == MemcpyNumber::BufferBytes;
        const bool applies = isBuffer ? !copy.ends[shown.field.end].isArray() : copy.takes(shown.field);
        shown.setVisible(applies);
        if (!applies)
            continue;
        const QString name = toQt(memcpyFieldName(copy, shown.field));
        shown.name->setText(isBuffer ? tr("Buffer size") : name);
        shown.unit->setText(toQt(memcpyFieldUnit(copy, shown.field) + "s"));
        shown.box->setAccessibleName(tr("%1, in %2").arg(name, shown.unit->text()));
        // Setting the value that a box already has would disturb the typing in it.
        if (const auto value = static_cast<double>(copy[shown.field]); shown.box->value() != value) {
            const QSignalBlocker blocker(shown.box);
            shown.box->setValue(value);
        }
    }
}

} // namespace tb::ui
