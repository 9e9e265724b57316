#pragma once

// The pages of docs/, which are built into the program. A page is named by its path there, with a heading's anchor
// where that matters: "editing.md#history".

#include <QList>
#include <QString>
#include <QUrl>

class QTextDocument;

namespace tb::ui {

inline constexpr const char* kManualContents = "README.md";

struct ManualEntry {
    QString title;
    QString page; ///< Empty for the title of a group.
};

QUrl manualUrl(const QString& page);
/// The groups and pages, in the order of the contents page.
QList<ManualEntry> manualEntries();
/// Whether the page has every word of `query`, in any letter case.
bool pageHasWords(const QString& page, const QString& query);

/// Gives a document that was read from Markdown the spacing, table borders and colors of the manual, and its headings
/// the anchors that links name.
void styleManualPage(QTextDocument& document);

} // namespace tb::ui
