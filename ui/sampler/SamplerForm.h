#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QFormLayout>
#include <QLineEdit>

namespace tb::ui {

/// A form over part of the current array's view settings. Each control is bound to a field, both ways.
class SamplerForm : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(SamplerForm)
public:
    explicit SamplerForm(Session& session);

protected:
    using Applies = std::function<bool(const Descriptor&, const ViewSettings&)>;

    /// The row is shown only where `applies` holds.
    void addRow(const QString& label, QWidget* field, const Applies& applies = {});
    /// Calls `show` whenever the view changes.
    void follow(const std::function<void(const Descriptor&, const ViewSettings&)>& show);
    /// Both do nothing while the form is showing the view.
    void changeView(const std::function<void(ViewSettings&)>& change);
    void changeSampling(const std::function<void(Sampling&)>& change);

    template <class Value>
    using Field = std::function<Value&(Sampling&)>;

    QCheckBox* makeSwitch(const char* name, const QString& text, const QString& tip, const Field<bool>& field);

    /// The choices stand for the values 0, 1 and so on.
    template <class Value>
    QComboBox* makeChoices(const char* name, const QString& title, const QStringList& choices,
                           const Field<Value>& field)
    {
        QComboBox* box = narrowBox(name, title);
        box->addItems(choices);
        connect(box, &QComboBox::currentIndexChanged, this, [=, this](int index) {
            changeSampling([&](Sampling& sampling) { field(sampling) = static_cast<Value>(index); });
        });
        follow([=](const Descriptor&, ViewSettings view) {
            box->setCurrentIndex(static_cast<int>(field(view.sampling)));
        });
        return box;
    }

    QDoubleSpinBox* makeLod(const char* name, const QString& title, const std::function<float&(ViewSettings&)>& field);
    /// `parse` changes the view by the text, or fails. Its error is shown below the form.
    QLineEdit* makeText(const char* name, const QString& title,
                        const std::function<std::string(const Descriptor&, const ViewSettings&)>& text,
                        const std::function<Result<void>(const Descriptor&, const std::string&, ViewSettings&)>& parse);
    static QComboBox* narrowBox(const char* name, const QString& title);

    void refresh();

private:
    Session& m_session;
    QFormLayout* m_form = new QFormLayout;
    QLabel* m_typingError = plainLabel("samplerTypingError");
    std::vector<std::function<void(const Descriptor&, const ViewSettings&)>> m_followers;
    bool m_updating = false;
    QLineEdit* m_typedIn = nullptr; ///< While its text is being applied, which must not be rewritten under the cursor.
};

/// The texture descriptor and the resource view.
class SamplerSettingsForm : public SamplerForm {
    Q_DECLARE_TR_FUNCTIONS(SamplerSettingsForm)
public:
    explicit SamplerSettingsForm(Session& session);

private:
    void addCommonRows();
    void addMipRows(const Applies& isOpen);
    void addViewRows(const Applies& isOpen);
};

/// The call and its arguments.
class FetchForm : public SamplerForm {
    Q_DECLARE_TR_FUNCTIONS(FetchForm)
public:
    FetchForm(Session& session, QAction* zoomToFetch);

private:
    void addCallRow();
    void addPlaceRow(QAction* zoomToFetch);
    /// Those that only one call takes.
    void addArgumentRows();
};

} // namespace tb::ui
