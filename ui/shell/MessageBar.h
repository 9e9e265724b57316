#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QPushButton;

namespace tb::ui {

/// The latest error, result or note, over the picture or page. It stays until it is dismissed, replaced, or new work
/// begins.
class MessageBar : public TintedBar {
    Q_DECLARE_TR_FUNCTIONS(MessageBar)

public:
    explicit MessageBar(Session& session);

private:
    void present(const Message& message);

    Message m_message;
    QLabel* m_text = plainLabel("message");
    QPushButton* m_action;
};

} // namespace tb::ui
