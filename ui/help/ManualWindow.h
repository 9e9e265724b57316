#pragma once

#include <QCoreApplication>
#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace tb::ui {

/// Shows the manual: a list of its pages that can be searched, and one page. It has no parent, so that it can be read
/// beside a dialog that blocks the main window.
class ManualWindow : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ManualWindow)

public:
    ManualWindow();

    /// Brings the window to the front. See Manual.h for the names of pages.
    void showPage(const QString& page);

private:
    void listPages();
    void openEntry();
    void followPage(const QUrl& url);

    QLineEdit* m_search;
    QListWidget* m_pages;
    QLabel* m_nothingFound;
    QTextBrowser* m_page;
};

} // namespace tb::ui
