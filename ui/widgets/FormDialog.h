#pragma once

#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QDialog>
#include <QFormLayout>

class QMessageBox;
class QPushButton;

namespace tb::ui {

/// A form with a line of feedback and a button that is enabled only while the form makes sense. Show it with open();
/// it deletes itself when it closes.
class FormDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(FormDialog)

public:
    FormDialog(QWidget* parent, const QString& title, const QString& acceptText);

protected:
    QFormLayout* form() const { return m_form; }
    /// Holds the form; a preview or the like may be added beside it.
    QHBoxLayout* body() const { return m_body; }

    /// Beside the two that end the dialog.
    QPushButton* addOtherButton(const char* name, const QString& text);

    void showProblem(const QString& text);
    void showFine(const QString& remarks = {});
    /// Calls refresh() whenever one of these combo, spin and check boxes or line edits changes.
    void watch(std::initializer_list<QWidget*> controls);
    virtual void refresh() = 0;

    /// While set, changes of the controls come from the dialog itself and are not reacted to.
    bool m_updating = false;

private:
    QHBoxLayout* m_body = new QHBoxLayout;
    QFormLayout* m_form = new QFormLayout;
    QLabel* m_feedback = plainLabel("feedback");
    QPushButton* m_accept = nullptr;
};

/// Asks a question whose default answer is "Cancel", and calls `agreed` if the user takes the other.
QMessageBox* confirm(QWidget* parent, const QString& question, const QString& agreeText,
                     const std::function<void()>& agreed);

} // namespace tb::ui
