#include "ui/recovery/RecoveryWidgets.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/QtText.h"

#include <QDateTime>
#include <QFileInfo>
#include <QPushButton>

namespace tb::ui {
namespace {

QString offerText(const std::vector<FoundJournal>& journals)
{
    QStringList names;
    for (const FoundJournal& journal : journals)
        names << toQt(journal.header.name);
    const QDateTime written = QFileInfo(fromPath(journals.back().folder)).lastModified();
    return Recovery::tr("Unsaved changes from %1 can be recovered: %2.")
        .arg(QLocale().toString(written, Recovery::tr("d MMM, HH:mm")), names.join(", "));
}

} // namespace

QWidget* makeRecoveryBar(Session& session, QAction* recover)
{
    Recovery& recovery = session.recovery();
    auto* bar = named(new TintedBar, "recoveryBar");
    QLabel* text = plainLabel("recoveryText");
    auto* take = named(new QPushButton(Recovery::tr("Recover")), "recoveryTake");
    auto* discard = named(new QPushButton(Recovery::tr("Discard…")), "recoveryDiscard");
    auto* later = named(new QPushButton(Recovery::tr("Later")), "recoveryLater");
    later->setToolTip(Recovery::tr("They stay in the File menu, and are offered at the next start"));
    text->setMinimumWidth(100);
    bar->setSeverity(Severity::Warning);
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(text, 1);
    for (QPushButton* button : {take, discard, later})
        layout->addWidget(button);

    const auto follow = [take, recover] { enableUnless(take, recover->isEnabled() ? QString() : recover->toolTip()); };
    QObject::connect(recover, &QAction::changed, take, follow);
    QObject::connect(take, &QPushButton::clicked, recover, &QAction::trigger);
    QObject::connect(later, &QPushButton::clicked, bar, &QWidget::hide);
    QObject::connect(discard, &QPushButton::clicked, bar, [bar, &recovery] {
        confirm(bar, Recovery::tr("Discard these unsaved changes for good?"), Recovery::tr("Discard Changes"),
                [&recovery] { recovery.discardOffered(); });
    });
    QObject::connect(&recovery, &Recovery::offerChanged, bar, [=, &recovery] {
        const std::vector<FoundJournal> journals = recovery.offered();
        text->setText(journals.empty() ? QString() : offerText(journals));
        bar->setVisible(!journals.empty());
    });
    follow();
    bar->hide();
    return bar;
}

QWidget* makeProtectionLabel(Engine& engine)
{
    QLabel* label = plainLabel("protection");
    label->setWordWrap(false);
    label->setIndent(6);
    QObject::connect(&engine, &Engine::protectionChanged, label, [label, &engine] {
        using enum Protection::Level;
        const auto [state, whyFailed] = engine.protection();
        label->setToolTip(state == Failed ? asPlainTooltip(toQt(whyFailed))
                                          : Recovery::tr("Protected changes are offered back after a crash"));
        if (state == Failed)
            showInColor(label, Recovery::tr("Unsaved changes: not protected"), Severity::Error);
        else if (state == NotYet)
            showInColor(label, Recovery::tr("Unsaved changes: not yet protected"), Severity::Warning);
        else
            setProblemText(label, state == Protected ? Recovery::tr("Unsaved changes: protected") : QString(), false);
    });
    return label;
}

} // namespace tb::ui
