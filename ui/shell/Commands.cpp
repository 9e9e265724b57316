#include "ui/shell/Commands.h"

#include "ui/widgets/Controls.h"

#include <QFile>

namespace tb::ui {

Commands::Commands(QObject* parent, Session& session) : QObject(parent), m_session(session)
{
    connect(&session, &Session::stateChanged, this, &Commands::refresh);
    connect(&session, &Session::devicesChanged, this, &Commands::refresh);
    connect(&session.recovery(), &Recovery::offerChanged, this, &Commands::refresh);
}

QAction* Commands::add(QMenu* menu, const Command& command)
{
    auto* action = new QAction(command.text, this);
    action->setObjectName(command.name);
    action->setShortcut(command.shortcut);
    if (QFile::exists(QStringLiteral(":/icons/%1.svg").arg(command.name)))
        action->setIcon(themedIcon(command.name));
    if (!command.shortcut.isEmpty())
        action->setToolTip(
            QStringLiteral("%1 (%2)").arg(action->toolTip(), command.shortcut.toString(QKeySequence::NativeText)));
    connect(action, &QAction::triggered, this, [this, run = command.run] {
        run();
        refresh();
    });
    if (command.whyNot) {
        m_refreshers.emplace_back([action, whyNot = command.whyNot, last = std::optional<QString>()]() mutable {
            if (const QString reason = whyNot(); std::exchange(last, reason) != reason)
                enableUnless(action, reason);
        });
        m_refreshers.back()();
    }
    menu->addAction(action);
    menu->setToolTipsVisible(true);
    return action;
}

QAction* Commands::addToggle(QMenu* menu, const Command& command, const std::function<bool()>& isOn)
{
    QAction* action = add(menu, command);
    action->setCheckable(true);
    m_refreshers.emplace_back([action, isOn] { action->setChecked(action->isEnabled() && isOn()); });
    m_refreshers.back()();
    return action;
}

void Commands::hideWhile(QAction* action, const WhyNot& whyNot)
{
    m_refreshers.emplace_back([action, whyNot] { action->setVisible(whyNot().isEmpty()); });
    m_refreshers.back()();
}

Commands::WhyNot Commands::needsDevice() const
{
    return [this] { return m_session.device() != nullptr ? QString() : tr("No device is ready yet."); };
}

Commands::WhyNot Commands::needsArray() const
{
    return needsArray([](const Pane&) { return true; }, {});
}

Commands::WhyNot Commands::needsArray(const std::function<bool(const Pane&)>& suits, const QString& otherwise) const
{
    return [=, this] {
        if (m_session.current() == nullptr)
            return tr("Open an array first.");
        return suits(*m_session.pane()) ? QString() : otherwise;
    };
}

Commands::WhyNot Commands::needsIdleArray(const WhyNot& more) const
{
    const WhyNot idle =
        needsArray([](const Pane& pane) { return !pane.array().isBeingEdited(); }, tr("An edit is still under way."));
    return [idle, more] {
        const QString reason = idle();
        return reason.isEmpty() && more ? more() : reason;
    };
}

void Commands::refresh()
{
    for (const auto& refresher : m_refreshers)
        refresher();
}

} // namespace tb::ui
