#include "ui/sampler/SamplerForm.h"

#include "ui/widgets/QtText.h"

#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace tb::ui {

SamplerForm::SamplerForm(Session& session) : m_session(session)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(m_form);
    layout->addWidget(m_typingError);
    m_form->setVerticalSpacing(4);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_typingError->hide();
    connect(&session, &Session::shownChanged, this, &SamplerForm::refresh);
    connect(&session, &Session::currentChanged, this, &SamplerForm::refresh);
}

void SamplerForm::addRow(const QString& label, QWidget* field, const Applies& applies)
{
    if (label.isEmpty()) {
        m_form->addRow(field);
    } else {
        // One width for all, so that the forms line up, and stay still as rows come and go.
        auto* caption = new QLabel(label);
        caption->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Mip filter")));
        m_form->addRow(caption, field);
    }
    if (applies)
        follow([=, this](const Descriptor& descriptor, const ViewSettings& view) {
            m_form->setRowVisible(field, applies(descriptor, view));
        });
}

void SamplerForm::follow(const std::function<void(const Descriptor&, const ViewSettings&)>& show)
{
    m_followers.push_back(show);
}

void SamplerForm::refresh()
{
    const Pane* pane = m_session.pane();
    if (pane == nullptr)
        return;
    const QScopedValueRollback updating(m_updating, true);
    m_typingError->hide();
    for (const auto& show : m_followers)
        show(pane->descriptor(), pane->view());
}

void SamplerForm::changeView(const std::function<void(ViewSettings&)>& change)
{
    if (!m_updating && m_session.current() != nullptr)
        m_session.pane()->changeView(change);
}

void SamplerForm::changeSampling(const std::function<void(Sampling&)>& change)
{
    changeView([&](ViewSettings& view) {
        Sampling sampling = view.sampling;
        change(sampling);
        view = withSampling(m_session.current()->descriptor(), view, sampling);
    });
}

QComboBox* SamplerForm::narrowBox(const char* name, const QString& title)
{
    auto* box = named(new QComboBox, name, title);
    box->setToolTip(title);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

QCheckBox* SamplerForm::makeSwitch(const char* name, const QString& text, const QString& tip, const Field<bool>& field)
{
    auto* box = named(new QCheckBox(text), name);
    box->setToolTip(tip);
    connect(box, &QCheckBox::toggled, this,
            [=, this](bool isOn) { changeSampling([&](Sampling& sampling) { field(sampling) = isOn; }); });
    follow([=](const Descriptor&, ViewSettings view) { box->setChecked(field(view.sampling)); });
    return box;
}

QDoubleSpinBox* SamplerForm::makeLod(const char* name, const QString& title,
                                     const std::function<float&(ViewSettings&)>& field)
{
    auto* box = named(new QDoubleSpinBox, name, title);
    box->setToolTip(title);
    box->setRange(-32, 32);
    box->setDecimals(3);
    box->setSingleStep(0.25);
    box->setKeyboardTracking(false);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &QDoubleSpinBox::valueChanged, this, [=, this](double value) {
        changeView([&](ViewSettings& view) { field(view) = static_cast<float>(value); });
    });
    follow([=](const Descriptor&, ViewSettings view) { box->setValue(field(view)); });
    return box;
}

QLineEdit*
SamplerForm::makeText(const char* name, const QString& title,
                      const std::function<std::string(const Descriptor&, const ViewSettings&)>& text,
                      const std::function<Result<void>(const Descriptor&, const std::string&, ViewSettings&)>& parse)
{
    auto* line = named(new QLineEdit, name, title);
    line->setToolTip(title);
    connect(line, &QLineEdit::textEdited, this, [=, this](const QString& typed) {
        const QScopedValueRollback typing(m_typedIn, line);
        Result<void> parsed;
        changeView(
            [&](ViewSettings& view) { parsed = parse(m_session.current()->descriptor(), typed.toStdString(), view); });
        setProblemText(m_typingError, parsed ? QString() : toQt(parsed.error().cause));
        m_typingError->setVisible(!parsed);
    });
    follow([=, this](const Descriptor& descriptor, const ViewSettings& view) {
        if (m_typedIn == line)
            return;
        line->setText(toQt(text(descriptor, view)));
        line->setCursorPosition(0);
    });
    return line;
}

} // namespace tb::ui
