#pragma once

#include <QPlainTextEdit>

namespace tb::ui {

/// Source code in CUDA C++ or Python, with colors, line numbers and marked lines.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT
public:
    CodeEditor();

    void setPython(bool isPython);
    /// Lines count from 1. The marks go when the text changes.
    void markLines(const std::vector<int>& lines);
    void goToLine(int line);
    /// As one step that Undo takes back.
    void replaceAll(const QString& text);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Highlighter;

    void paintLineNumbers();

    Highlighter* m_highlighter;
    QWidget* m_gutter = new QWidget(this);
};

} // namespace tb::ui
