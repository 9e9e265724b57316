#include "ui/help/Manual.h"

#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>

namespace tb::ui {
namespace {

QString pageText(const QString& page)
{
    QFile file(':' + manualUrl(page).path());
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As GitHub makes it, since the same pages are read there.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation("[^\\w -]");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

bool isCodeLine(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

void styleFragments(const QTextBlock& block)
{
    // A change of format splits and joins fragments, so they are collected first.
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        QTextCharFormat format;
        if (range.format.fontFixedPitch() || isCodeLine(block)) {
            format.setFontFamilies(numberFont().families());
            format.setFontPointSize(block.document()->defaultFont().pointSizeF() * 0.95);
        }
        if (!range.format.anchorHref().isEmpty())
            format.setForeground(severityColor(Severity::Note));
        if (block.blockFormat().headingLevel() > 0 && range.start == 0) {
            format.setAnchor(true);
            format.setAnchorNames({anchorOf(block.text())});
        }
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(format);
    }
}

void styleBlock(const QTextBlock& block)
{
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (format.headingLevel() > 0) {
        format.setTopMargin(block.position() == 0 ? 0 : 20);
        format.setBottomMargin(6);
    } else if (isCodeLine(block)) {
        format.setBackground(QApplication::palette().window());
        format.setNonBreakableLines(false);
        format.setTopMargin(isCodeLine(block.previous()) ? 0 : 8);
        format.setBottomMargin(isCodeLine(block.next()) ? 0 : 8);
    } else if (cursor.currentTable() == nullptr) {
        format.setTopMargin(block.textList() != nullptr ? 4 : 9);
        format.setBottomMargin(format.topMargin());
    }
    cursor.setBlockFormat(format);
}

void styleTable(QTextTable& table)
{
    QTextTableFormat format = table.format();
    format.setBorder(1);
    format.setBorderCollapse(true);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(QApplication::palette().brush(QPalette::Disabled, QPalette::Text));
    format.setTopMargin(8);
    format.setCellSpacing(0);
    format.setCellPadding(5);
    table.setFormat(format);
}

} // namespace

QUrl manualUrl(const QString& page)
{
    return QUrl("qrc:/docs/").resolved(QUrl(page));
}

QList<ManualEntry> manualEntries()
{
    static const QRegularExpression groupOrLink(R"(^##+ (.+)$|\[([^\]]+)\]\(([^)#]+\.md)\))",
                                                QRegularExpression::MultilineOption);
    QList<ManualEntry> entries;
    for (const QRegularExpressionMatch& match : groupOrLink.globalMatch(pageText(kManualContents))) {
        if (match.hasCaptured(1))
            entries.append({match.captured(1), {}});
        else if (!entries.isEmpty() && std::ranges::count(entries, match.captured(3), &ManualEntry::page) == 0)
            entries.append({match.captured(2).remove('`').simplified(), match.captured(3)});
    }
    return entries;
}

bool pageHasWords(const QString& page, const QString& query)
{
    const QString text = pageText(page);
    return std::ranges::all_of(query.split(' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

void styleManualPage(QTextDocument& document)
{
    QTextCursor editing(&document);
    editing.beginEditBlock();
    document.setDocumentMargin(18);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        styleBlock(block);
        styleFragments(block);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table);
    }
    editing.endEditBlock();
}

} // namespace tb::ui
