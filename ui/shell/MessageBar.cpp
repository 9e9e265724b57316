#include "ui/shell/MessageBar.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace tb::ui {

MessageBar::MessageBar(Session& session) : m_action(named(new QPushButton, "messageAction"))
{
    QToolButton* dismiss = iconButton("messageDismiss", "close", tr("Dismiss (Esc)"));
    dismiss->setShortcut(Qt::Key_Escape);
    // A long path has no place to wrap, and must not widen the window.
    m_text->setMinimumWidth(100);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_action);
    layout->addWidget(dismiss);

    connect(dismiss, &QToolButton::clicked, this, [this] { present({}); });
    connect(m_action, &QPushButton::clicked, this, [this] {
        const auto action = m_message.action;
        present({});
        action();
    });
    connect(&session, &Session::told, this, &MessageBar::present);
    connect(&session.engine(), &Engine::jobBegun, this, [this] { present({}); });
    hide();
}

void MessageBar::present(const Message& message)
{
    m_message = message;
    m_text->setText(message.text);
    m_action->setText(message.actionText);
    m_action->setVisible(static_cast<bool>(message.action));
    setVisible(!message.text.isEmpty());
    setSeverity(message.severity);
}

} // namespace tb::ui
