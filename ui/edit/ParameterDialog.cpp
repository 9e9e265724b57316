#include "ui/edit/ParameterDialog.h"

#include "ui/common/FileChooser.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/widgets/QtText.h"

#include <QAction>
#include <QCheckBox>
#include <QLineEdit>
#include <QStyle>

namespace tb::ui {
namespace {

struct ParameterField {
    QWidget* widget = nullptr; ///< Null for the part, which is always shown.
    /// Gives the widget's value to the same parameter of a fresh draft.
    std::function<Result<void>(const EditParameter&)> store;
};

ParameterField addPartField(ArrayDialog& dialog, const Pane& pane, const EditParameter& from)
{
    // One of a file stays with its slice, for which Copy as Command has a form.
    using enum ArrayDialog::Preferred;
    const auto preferred = from.prefersTensor && !pane.array().state().source ? Tensor : Array;
    const unsigned all = (1U << pane.descriptor().format.decoded().channels()) - 1;
    const unsigned shown = pane.view().channels & all;
    const unsigned channels = from.sparesHiddenChannels && shown != all ? shown : kEveryChannel;
    return {nullptr, [&dialog, channels, title = dialog.windowTitle(),
                      chosen = dialog.addPart(preferred)](const EditParameter& parameter) {
                *parameter.part = chosen();
                parameter.part->channels = dialog.coversTensor() ? kEveryChannel : channels;
                dialog.setWindowTitle(parameter.part->channels == kEveryChannel
                                          ? title
                                          : ArrayDialog::tr("%1 (Shown Channels Only)").arg(title));
                return Result<void>();
            }};
}

ParameterField addNumberField(ArrayDialog& dialog, const char* name, const QString& label, const EditParameter& from,
                              size_t layers)
{
    using enum EditParameter::Control;
    const size_t last = from.control == Position ? layers : layers - 1;
    const size_t most = from.control == Count ? std::min<size_t>(from.most, 999'999'999) : last;
    QSpinBox* box = dialog.addCount(name, label, from.least, most, from.least);
    // The value below the least stands for none.
    if (!from.unsetTitle.empty()) {
        box->setMinimum(box->minimum() - 1);
        box->setSpecialValueText(toQt(from.unsetTitle));
    }
    box->setValue(from.words.empty() ? box->minimum() : toQt(from.words.front()).toInt());
    box->selectAll();
    return {box, [box](const EditParameter& parameter) {
                const bool isUnset = !parameter.unsetTitle.empty() && box->value() == box->minimum();
                return isUnset ? Result<void>() : parameter.read(std::to_string(box->value()));
            }};
}

void addFileButton(QLineEdit* line)
{
    const QString title = ArrayDialog::tr("Choose a File");
    QAction* choose =
        line->addAction(line->style()->standardIcon(QStyle::SP_DialogOpenButton), QLineEdit::TrailingPosition);
    choose->setText(title);
    choose->setShortcut(QKeySequence::Open);
    choose->setShortcutContext(Qt::WidgetShortcut);
    line->setMinimumWidth(line->fontMetrics().averageCharWidth() * 56);
    QObject::connect(choose, &QAction::triggered, line, [line, title] {
        chooseFileToOpen(line->window(), title, imageFileFilter(),
                         [line](const Path& path) { line->setText(fromPath(path)); });
    });
}

ParameterField addParameterField(ArrayDialog& dialog, const Pane& pane, const EditParameter& from, QString& mnemonics)
{
    if (from.control == EditParameter::Control::Part)
        return addPartField(dialog, pane, from);
    const QByteArray name = toQt(from.label).toLower().remove(' ').toUtf8();
    const QString label = withMnemonic(toQt(from.label), mnemonics);
    const std::string word = from.words.empty() ? std::string() : from.words.front();
    switch (from.control) {
    case EditParameter::Control::File:
    case EditParameter::Control::Text: {
        QLineEdit* line = dialog.addText(name, label, toQt(word));
        line->setPlaceholderText(toQt(from.unsetTitle));
        if (from.control == EditParameter::Control::File)
            addFileButton(line);
        return {line, [line](const EditParameter& parameter) { return parameter.read(line->text().toStdString()); }};
    }
    case EditParameter::Control::Switch: {
        QCheckBox* box = dialog.addSwitch(name, label, word == switchText(true));
        return {box, [box](const EditParameter& parameter) { return parameter.read(switchText(box->isChecked())); }};
    }
    case EditParameter::Control::Choice: {
        QStringList titles;
        for (const EditParameter::Choice& choice : from.choices)
            titles << toQt(choice.title);
        const auto chosen = std::ranges::find(from.choices, word, &EditParameter::Choice::word);
        QComboBox* box = dialog.addChoices(name, label, titles, chosen - from.choices.begin());
        return {box, [box](const EditParameter& parameter) {
                    return parameter.read(parameter.choices[box->currentIndex()].word);
                }};
    }
    default: return addNumberField(dialog, name, label, from, layerCount(pane.descriptor()));
    }
}

} // namespace

void askForParameters(QWidget* parent, Pane& pane, const EditKind& kind)
{
    auto* dialog = new ArrayDialog(parent, pane, toQt(kind.info.title), ArrayDialog::tr("Apply"));
    // Help goes by these names.
    if (kind.info.topic != EditInfo::Topic::General)
        dialog->setObjectName(kind.info.topic == EditInfo::Topic::Lighting ? "lightingEdit" : "materialEdit");
    const EditCursor cursor{pane.view().layer, pane.view().face, pane.array().brushValue().toStdString()};
    const EditDraft suggested = kind.draft(kind.suggest(pane.descriptor(), cursor));
    QString mnemonics = kind.info.group == EditInfo::Group::Texels ? "p" : "";
    std::vector<ParameterField> fields;
    fields.reserve(suggested.parameters.size());
    for (const EditParameter& parameter : suggested.parameters)
        fields.push_back(addParameterField(*dialog, pane, parameter, mnemonics));
    dialog->run([dialog, fields, &kind]() -> Result<ArrayDialog::Proposal> {
        const EditDraft draft = kind.draft(kind.defaults);
        for (size_t index = 0; index < fields.size(); ++index)
            TB_TRY(fields[index].store(draft.parameters[index]));
        const std::vector<std::string> unused = TB_TRY(dialog->preview(draft.edit())).unused;
        for (size_t index = 0; index < fields.size(); ++index) {
            if (fields[index].widget != nullptr)
                dialog->setRowVisible(fields[index].widget,
                                      std::ranges::count(unused, draft.parameters[index].label) == 0);
        }
        return dialog->editing(draft.edit(), toQt(kind.info.help));
    });
}

QString withMnemonic(QString text, QString& taken)
{
    for (qsizetype index = 0; index < text.size(); ++index) {
        if (const QChar letter = text[index].toLower(); letter.isLetter() && !taken.contains(letter)) {
            taken += letter;
            return text.insert(index, '&');
        }
    }
    return text;
}

} // namespace tb::ui
