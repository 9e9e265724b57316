#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QFrame>

class QLabel;
class QLineEdit;

namespace tb::ui {

/// A field on the canvas for typing the pinned texel's value. Enter writes it; Esc, or leaving the field, does not.
class TexelPrompt : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(TexelPrompt)

public:
    TexelPrompt(Session& session, QWidget* canvas);

    /// The current array must have a pin.
    void openAt(QPoint texelCenter);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Shows why the text is no value, and returns whether it is one.
    bool judge();
    void dismiss();

    Session& m_session;
    QLineEdit* m_value;
    QLabel* m_hint;
    PickedTexel m_texel;
};

} // namespace tb::ui
