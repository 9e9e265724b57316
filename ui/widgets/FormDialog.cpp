#include "ui/widgets/FormDialog.h"

#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace tb::ui {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& acceptText) : QDialog(parent)
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_accept = named(buttons->addButton(acceptText, QDialogButtonBox::AcceptRole), "accept");
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    m_feedback->setAlignment(Qt::AlignTop);
    m_feedback->setMinimumWidth(fontMetrics().horizontalAdvance('m') * 34);
    m_body->addLayout(m_form);
    m_body->setSpacing(16);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_body);
    layout->addWidget(m_feedback, 1);
    layout->addWidget(buttons);
}

QPushButton* FormDialog::addOtherButton(const char* name, const QString& text)
{
    QPushButton* button = findChild<QDialogButtonBox*>()->addButton(text, QDialogButtonBox::ResetRole);
    button->setAutoDefault(false);
    return named(button, name);
}

void FormDialog::showProblem(const QString& text)
{
    showFine(text);
    setProblemText(m_feedback, text);
    enableUnless(m_accept, asPlainTooltip(text));
}

void FormDialog::showFine(const QString& remarks)
{
    setProblemText(m_feedback, remarks, false);
    enableUnless(m_accept, {});
    m_accept->setDefault(true);
    // A window does not grow by itself for text that wraps.
    const int width = isVisible() ? m_feedback->width() : m_feedback->minimumWidth();
    m_feedback->setMinimumHeight(0);
    m_feedback->setMinimumHeight(std::max(m_feedback->heightForWidth(width), 2 * fontMetrics().height()));
}

void FormDialog::watch(std::initializer_list<QWidget*> controls)
{
    const auto changed = [this] {
        if (!m_updating)
            refresh();
    };
    for (QWidget* control : controls) {
        if (auto* combo = qobject_cast<QComboBox*>(control))
            connect(combo, &QComboBox::currentIndexChanged, this, changed);
        else if (auto* count = qobject_cast<QSpinBox*>(control))
            connect(count, &QSpinBox::valueChanged, this, changed);
        else if (auto* real = qobject_cast<QDoubleSpinBox*>(control))
            connect(real, &QDoubleSpinBox::valueChanged, this, changed);
        else if (auto* button = qobject_cast<QAbstractButton*>(control))
            connect(button, &QAbstractButton::toggled, this, changed);
        else if (auto* line = qobject_cast<QLineEdit*>(control))
            connect(line, &QLineEdit::textChanged, this, changed);
    }
}

QMessageBox* confirm(QWidget* parent, const QString& question, const QString& agreeText,
                     const std::function<void()>& agreed)
{
    auto* box =
        new QMessageBox(QMessageBox::Question, QStringLiteral("Texelbench"), question, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* agree = named(box->addButton(agreeText, QMessageBox::DestructiveRole), "agree");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box, &QMessageBox::finished, parent, [box, agree, agreed] {
        if (box->clickedButton() == agree)
            agreed();
    });
    box->open();
    return box;
}

} // namespace tb::ui
