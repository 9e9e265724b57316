#include "ui/widgets/CodeEditor.h"

#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace tb::ui {

class CodeEditor::Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    bool isPython = false;

protected:
    void highlightBlock(const QString& line) override
    {
        // One group for each color. An alternative that starts earlier hides those within it.
        static const QString kCommon = QStringLiteral(
            R"re(|("(?:\\.|[^"\\])*")|(\b\d[\w.]*)|(^\s*#\w+|\b(?:auto|bool|break|case|const|constexpr|continue|def|default|del|do|double|else|extern|false|for|from|if|import|in|inline|not|nullptr|return|signed|sizeof|size_t|static|struct|switch|template|true|typedef|unsigned|using|void|while|Site|__\w+__|u?(?:char|short|int|long|float)[1-4]?)\b)|(\b(?:tex\w+|surf\w+|cu[A-Z]\w+|cuda\w+|CU\w+|make_\w+)))re");
        static const QRegularExpression kCuda(R"((//.*|/\*.*?(?:\*/|$)))" + kCommon);
        static const QRegularExpression kPython("(#.*)" + kCommon);
        const bool isDark = QPalette().color(QPalette::Base).lightness() < 128;
        const std::array<QColor, 5> colors{QColor(isDark ? 0x8b949e : 0x6a737d), severityColor(Severity::Success),
                                           severityColor(Severity::Warning), QColor(isDark ? 0x79b8ff : 0x0550ae),
                                           QColor(isDark ? 0xd2a8ff : 0x8250df)};

        // State 1 is a line that ends within a comment.
        const qsizetype commentEnd = previousBlockState() == 1 ? line.indexOf("*/") : -2;
        const auto start = static_cast<int>(commentEnd == -1 ? line.size() : commentEnd + 2);
        setFormat(0, start, colors[0]);
        setCurrentBlockState(commentEnd == -1 ? 1 : 0);
        for (const QRegularExpressionMatch& match : (isPython ? kPython : kCuda).globalMatch(line, start)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors[match.lastCapturedIndex() - 1]);
            if (match.captured().startsWith("/*") && !match.captured().endsWith("*/"))
                setCurrentBlockState(1);
        }
    }
};

CodeEditor::CodeEditor() : m_highlighter(new Highlighter(document()))
{
    setFont(numberFont());
    setLineWrapMode(NoWrap);
    setAccessibleDescription(tr("Esc moves on to the next control."));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setViewportMargins(fontMetrics().horizontalAdvance("00000"), 0, 0, 0);
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, [this] { m_gutter->update(); });
    connect(document(), &QTextDocument::contentsChange, this, [this](int, int removed, int added) {
        if (removed != added)
            markLines({});
    });
}

void CodeEditor::setPython(bool isPython)
{
    m_highlighter->isPython = isPython;
    m_highlighter->rehighlight();
}

void CodeEditor::markLines(const std::vector<int>& lines)
{
    QColor tint = severityColor(Severity::Error);
    tint.setAlpha(60);
    QList<QTextEdit::ExtraSelection> marks;
    for (const int line : lines) {
        QTextEdit::ExtraSelection mark{QTextCursor(document()->findBlockByNumber(std::min(line, blockCount()) - 1)),
                                       {}};
        mark.format.setBackground(tint);
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks << mark;
    }
    setExtraSelections(marks);
}

void CodeEditor::goToLine(int line)
{
    setTextCursor(QTextCursor(document()->findBlockByNumber(std::min(line, blockCount()) - 1)));
    setFocus();
}

void CodeEditor::replaceAll(const QString& text)
{
    QTextCursor cursor(document());
    cursor.select(QTextCursor::Document);
    cursor.insertText(text);
    moveCursor(QTextCursor::Start);
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), viewportMargins().left(), viewport()->height());
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    const bool isPlainKey = !isReadOnly() && event->modifiers() == Qt::NoModifier;
    if (isPlainKey && event->key() == Qt::Key_Return) {
        static const QRegularExpression kIndent(R"(^\s*)");
        const QString before = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText('\n' + kIndent.match(before).captured() + (before.endsWith('{') ? "    " : ""));
        ensureCursorVisible();
    } else if (isPlainKey && event->key() == Qt::Key_Tab) {
        insertPlainText("    ");
    } else if (isPlainKey && event->key() == Qt::Key_Escape) {
        // Our own base class would refuse.
        QWidget::focusNextPrevChild(true); // NOLINT(bugprone-parent-virtual-call)
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->rehighlight();
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_gutter && event->type() == QEvent::Paint)
        paintLineNumbers();
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::paintLineNumbers()
{
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), palette().window());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > height())
            break;
        painter.drawText(QRectF(0, line.top(), m_gutter->width() - 6, line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace tb::ui
