#pragma once

#include "Suite.h"
#include "support/Must.h"
#include "ui/canvas/CanvasGrid.h"
#include "ui/shell/MainWindow.h"

#include "support/TestArrays.h"
#include <QDialog>
#include <QTemporaryDir>
#include <QTest>
#include <cstring>

namespace tb::test {

/// What opens as an array with these bytes, and zeros in its other levels.
Snapshot snapshotOf(const Descriptor& descriptor, Bytes firstLevel);

/// The real window on a real device, driven as a user would: the CUDA device where TEXELBENCH_REQUIRE names it, else
/// the CPU device. Anything that is not as expected throws, which fails the test.
class Workbench {
public:
    /// Windows that are given the same folder find each other's recovery data there. It starts with a copy of the file
    /// `settings`, if one is named.
    explicit Workbench(const QString& recoveryRoot = {}, const QString& settings = {});
    Workbench(Backends backends, const std::string& device, const QString& recoveryRoot = {},
              const QString& settings = {});

    ui::Session& session() { return m_session; }
    ui::MainWindow& window() { return m_window; }
    ui::CanvasGrid& canvases() { return find<ui::CanvasGrid>("canvases"); }
    /// That of the active pane.
    ui::Canvas& canvas() { return canvases().active(); }
    ui::OpenArray& array();
    ui::Pane& pane() { return *m_session.arrays().paneOf(&array()); }
    /// In a folder that lives as long as the window.
    QString path(const QString& name) const { return m_folder.filePath(name); }

    /// Looks in the topmost dialog first.
    template <class T>
    T& find(const QString& name)
    {
        T* found = dialog() != nullptr ? dialog()->findChild<T*>(name) : nullptr;
        found = found != nullptr ? found : m_window.findChild<T*>(name);
        if (found == nullptr)
            throw std::runtime_error("There is no control named " + name.toStdString());
        return *found;
    }
    QDialog* dialog() const;

    // Each of these waits until the work that it causes is done.
    void settle();
    void trigger(const QString& action);
    void click(const QString& button);
    void choose(const QString& comboBox, const QString& textStart);
    void type(const QString& field, const QString& text);
    void drop(const QStringList& paths);
    /// Picks a path in the file dialog that is open.
    void chooseFile(const QString& file);
    void hover(QPoint position);

    /// Presses the left button on the canvas at the first position, and lets go at the last.
    void drag(const QList<QPoint>& way);
    /// Presses a key in the focused widget, which makes shortcuts work.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Chooses an entry of a menu that is filled as it opens.
    void chooseFromMenu(const QString& menu, const QString& textPart);
    /// Triggers a command, fills in fields of its dialog by typing or choosing, and accepts.
    void submit(const QString& action, const QList<std::pair<QString, QString>>& fields = {});
    /// Opens an array of these channel values.
    template <class T>
    void open(const Descriptor& descriptor, const std::vector<T>& values, const QString& name = "Test")
    {
        m_session.open(name, snapshotOf(descriptor, std::as_bytes(std::span(values))));
        settle();
    }

    /// Until the status bar says that the unsaved changes are protected.
    void waitForProtection();

    QString text(const QString& label);
    /// The middle of a texel of the shown level on the canvas, in a flat view.
    QPoint positionOf(int x, int y, int image, double within = 0.5);
    /// Taken beside the numbers that a large texel shows.
    QColor colorOf(int x, int y, int image) { return colorAt(positionOf(x, y, image, 0.12)); }
    QColor colorAt(QPoint position);
    /// Read back from the device.
    std::vector<std::byte> bytes(size_t level = 0);
    template <class T>
    std::vector<T> values(size_t level = 0)
    {
        const std::vector<std::byte> read = bytes(level);
        std::vector<T> typed(read.size() / sizeof(T));
        std::memcpy(typed.data(), read.data(), read.size());
        return typed;
    }
    /// The texts of the labels that are drawn over the canvas.
    QStringList labels();
    /// Saves a picture of the window into the folder that TEXELBENCH_SCREENSHOTS names, if it is set.
    void screenshot(const QString& name);

    /// Of one in tests/data/h100/buffers, since opening it writes into it. Returns the copy's path.
    QString copyOfCapture(const QString& name) const;
    /// Writes a PNG of one color, with a white texel at its top left.
    QString writeImage(const QString& name, QSize size, QColor color);

private:
    QTemporaryDir m_folder;
    ui::Session m_session;
    ui::MainWindow m_window;
};

/// `type` is NumPy's, such as "<f4", and `shape` as in "(3, 4)". Returns the path.
QString writeNpy(const QString& path, const char* type, const QString& shape, Bytes values);

double residentMiB();

/// The path of a public test file, or empty where TEXELBENCH_TEST_FILES is not set.
QString publicFile(const QString& name);

/// Empty where it cannot be read.
QByteArray bytesOfFile(const QString& path);

} // namespace tb::test

#define TB_VERIFY_CONTAINS(text, part)                                                                                 \
    do {                                                                                                               \
        const auto tbText = QString(text);                                                                             \
        QVERIFY2(tbText.contains(part), qPrintable(tbText));                                                           \
    } while (false)
