#pragma once

#include "ui/shell/Menus.h"

#include <QCoreApplication>

namespace tb::ui {

class ManualWindow;

/// The Help menu, and the way from what is on show to its page of the manual. The window owns it.
class Help : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Help)

public:
    explicit Help(const MenuContext& context);
    ~Help() override;

    void fillMenu(QMenu* menu, QMenuBar& menus);
    /// See help/Manual.h for the names of pages.
    void showPage(const QString& page);

protected:
    /// F1 in the window's dialogs, which block its shortcuts.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString pageForWindow() const;

    MenuContext m_context;
    std::unique_ptr<ManualWindow> m_manual; ///< Made when it is first needed.
};

} // namespace tb::ui
