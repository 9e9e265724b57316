#include "Workbench.h"

#include "app/Backends.h"
#include "base/Checked.h"
#include "engine/JobContext.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>

#include <QApplication>
#include <QMenu>
#include <fstream>

namespace tb::test {
namespace {

void require(bool condition, const QString& complaint)
{
    if (!condition)
        throw std::runtime_error(complaint.toStdString());
}

/// Qt 6.4 writes beyond its arrays when a QFormLayout has both text that wraps and a hidden row. The crash comes later,
/// and only sometimes.
void requireSafeForms(const QWidget& window)
{
    for (const QFormLayout* form : window.findChildren<QFormLayout*>()) {
        for (int row = 0; form->hasHeightForWidth() && row < form->rowCount(); ++row)
            require(form->isRowVisible(row), "A QFormLayout with text that wraps hides a row. Use a QGridLayout");
    }
}

struct DoNothing {
    static Result<void> run(JobContext& /*context*/) { return {}; }
};

struct ReadLevel {
    size_t level = 0;

    Result<std::vector<std::byte>> run(JobContext& context) const
    {
        const ArrayRegion whole = wholeLevel(*context.texture().array, level);
        std::vector<std::byte> read(packedBytes(whole.array->format(), whole.region.size));
        TB_TRY(context.device.readBack(whole, read, {.logged = false}));
        return read;
    }
};

/// Keeps the tests away from the user's settings. It must run before the window reads them.
Backends backendsWithSettingsIn(const QTemporaryDir& folder, const QString& settings, Backends backends)
{
    QCoreApplication::setOrganizationName("texelbench-tests");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    if (const QFileInfo file(QSettings().fileName()); !settings.isEmpty())
        require(file.dir().mkpath(".") && QFile::copy(settings, file.filePath()), "The settings cannot be copied");
    return backends;
}

} // namespace

Workbench::Workbench(const QString& recoveryRoot, const QString& settings)
    : Workbench(allBackends(), qEnvironmentVariable("TEXELBENCH_REQUIRE").contains("cuda") ? "cuda" : "cpu",
                recoveryRoot, settings)
{
}

Workbench::Workbench(Backends backends, const std::string& device, const QString& recoveryRoot, const QString& settings)
    : m_session(backendsWithSettingsIn(m_folder, settings, std::move(backends)), SpillStore::forThisMachine(),
                (recoveryRoot.isEmpty() ? path("recovery") : recoveryRoot).toStdString()),
      m_window(m_session)
{
    // The offscreen platform complains of this at each change of a layout.
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& text) {
            if (!text.contains("propagateSizeHints"))
                usual(type, context, text);
        });
    m_window.resize(1366, 768);
    m_window.show();
    m_session.selectDevice(device);
    settle();
    require(m_session.device() != nullptr, text("message"));
}

ui::OpenArray& Workbench::array()
{
    require(m_session.current() != nullptr, "No array is open. " + text("message"));
    return *m_session.current();
}

QDialog* Workbench::dialog() const
{
    QDialog* topmost = nullptr;
    for (QDialog* each : m_window.findChildren<QDialog*>())
        topmost = each->isVisible() ? each : topmost;
    return topmost;
}

void Workbench::settle()
{
    const auto isQuiet = [this] {
        return !m_session.devices().isOpening && m_session.recovery().isReady() && m_session.engine().isIdle() &&
               canvases().isSettled() && std::ranges::all_of(m_session.panes().all(), [](const ui::Pane* each) {
                   return each->array().isIdle();
               });
    };
    // An empty job comes back after the requests before it; a second round catches those that their answers cause.
    for (int round = 0; round < 2; ++round) {
        require(QTest::qWaitFor(isQuiet, 120'000), "The window did not come to rest");
        if (const DeviceState* device = m_session.device())
            m_session.engine().run({.device = device->info.id}, DoNothing(), {}, nullptr, [](const auto&) {});
    }
    require(QTest::qWaitFor(isQuiet, 120'000), "The window did not come to rest");
    requireSafeForms(m_window);
}

void Workbench::trigger(const QString& action)
{
    require(find<QAction>(action).isEnabled(), action + " is disabled: " + find<QAction>(action).toolTip());
    find<QAction>(action).trigger();
    settle();
}

void Workbench::click(const QString& button)
{
    auto& target = find<QAbstractButton>(button);
    require(target.isEnabled() && target.isVisible(), button + " cannot be clicked: " + target.toolTip());
    QTest::mouseClick(&target, Qt::LeftButton, {}, {8, target.height() / 2});
    settle();
}

void Workbench::choose(const QString& comboBox, const QString& textStart)
{
    auto& box = find<QComboBox>(comboBox);
    const int index = box.findText(textStart, Qt::MatchStartsWith);
    require(index >= 0 && box.isEnabled() && box.isVisible(), comboBox + " does not offer " + textStart);
    box.setCurrentIndex(index);
    Q_EMIT box.activated(index);
    settle();
}

void Workbench::type(const QString& field, const QString& text)
{
    auto& target = find<QWidget>(field);
    require(target.isEnabled() && target.isVisible(), field + " takes no text");
    target.activateWindow();
    target.setFocus();
    require(QTest::qWaitFor([&] { return target.hasFocus(); }), field + " does not take the focus");
    QTest::keyClick(&target, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&target, text);
    if (auto* spin = qobject_cast<QAbstractSpinBox*>(&target))
        spin->interpretText();
    settle();
}

void Workbench::drop(const QStringList& paths)
{
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), QUrl::fromLocalFile);
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter(QPoint(600, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent dropped({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&m_window, &enter);
    QCoreApplication::sendEvent(&m_window, &dropped);
    settle();
}

void Workbench::chooseFile(const QString& file)
{
    require(qobject_cast<QFileDialog*>(dialog()) != nullptr, "No file dialog is open");
    find<QLineEdit>("fileNameEdit").setText(file);
    dialog()->accept();
    settle();
}

void Workbench::hover(QPoint position)
{
    QMouseEvent move(QEvent::MouseMove, position, canvas().mapToGlobal(position), Qt::NoButton, Qt::NoButton, {});
    QCoreApplication::sendEvent(&canvas(), &move);
    settle();
}

void Workbench::drag(const QList<QPoint>& way)
{
    QTest::mousePress(&canvas(), Qt::LeftButton, {}, way.front());
    for (const QPoint position : way)
        hover(position);
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, way.back());
    settle();
}

void Workbench::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    if (dialog() == nullptr)
        m_window.activateWindow();
    require(QTest::qWaitFor([] { return QApplication::focusWidget() != nullptr; }), "Nothing has the focus");
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    settle();
}

void Workbench::chooseFromMenu(const QString& menu, const QString& textPart)
{
    Q_EMIT find<QMenu>(menu).aboutToShow();
    const QList<QAction*> entries = find<QMenu>(menu).actions();
    const auto entry =
        std::ranges::find_if(entries, [&](const QAction* each) { return each->text().contains(textPart); });
    require(entry != entries.end() && (*entry)->isEnabled(), menu + " does not offer " + textPart);
    (*entry)->trigger();
    settle();
}

void Workbench::submit(const QString& action, const QList<std::pair<QString, QString>>& fields)
{
    trigger(action);
    for (const auto& [field, text] : fields) {
        if (qobject_cast<QComboBox*>(&find<QWidget>(field)) != nullptr)
            choose(field, text);
        else
            type(field, text);
    }
    click("accept");
}

QStringList Workbench::labels()
{
    QStringList texts;
    for (const Annotations::Label& label : canvas().shown().annotations.labels)
        texts << QString::fromStdString(label.text);
    return texts;
}

void Workbench::waitForProtection()
{
    const bool isProtected = QTest::qWaitFor([this] { return text("protection").endsWith(": protected"); }, 120'000);
    require(isProtected, text("protection") + ' ' + text("message"));
}

QString Workbench::text(const QString& label)
{
    return find<QLabel>(label).text();
}

QPoint Workbench::positionOf(int x, int y, int image, double within)
{
    const std::vector<texel::Panel>& panels = canvas().shown().layer().panels;
    const auto panel = std::ranges::find(panels, image, &texel::Panel::image);
    require(panel != panels.end(), "The image is not on the canvas");
    return {panel->area.left + qFloor((x - panel->firstColumn + within - panel->offsetX) / panel->texelsPerPixelX),
            panel->area.top + qFloor((y - panel->firstRow + within - panel->offsetY) / panel->texelsPerPixelY)};
}

QColor Workbench::colorAt(QPoint position)
{
    return canvas().grab().toImage().pixelColor(position);
}

std::vector<std::byte> Workbench::bytes(size_t level)
{
    std::optional<Result<std::vector<std::byte>>> read;
    m_session.engine().run(array().target(), ReadLevel{level}, {}, &m_session,
                           [&](const auto& reply) { read = reply; });
    require(QTest::qWaitFor([&] { return read.has_value(); }, 120'000) && *read, "The readback failed");
    return **read;
}

Snapshot snapshotOf(const Descriptor& descriptor, Bytes firstLevel)
{
    HostBuffer bytes = HostBuffer::allocate(firstLevel.size()).value();
    std::ranges::copy(firstLevel, bytes.data());
    return {descriptor, {}, {{wholeLevel(descriptor), SpillStore::forThisMachine()->keep(std::move(bytes)).value()}}};
}

void Workbench::screenshot(const QString& name)
{
    if (!qEnvironmentVariableIsSet("TEXELBENCH_SCREENSHOTS"))
        return;
    QTest::qWait(150);
    m_window.grab().save(qEnvironmentVariable("TEXELBENCH_SCREENSHOTS") + '/' + name + ".png");
}

QString Workbench::copyOfCapture(const QString& name) const
{
    std::filesystem::copy(("tests/data/h100/buffers/" + name).toStdString(), path(name).toStdString(),
                          std::filesystem::copy_options::recursive);
    return path(name);
}

QString Workbench::writeImage(const QString& name, QSize size, QColor color)
{
    QImage image(size, QImage::Format_RGB888);
    image.fill(color);
    image.setPixelColor(0, 0, Qt::white);
    require(QFileInfo(path(name)).dir().mkpath(".") && image.save(path(name)), "Could not write " + name);
    return path(name);
}

QString writeNpy(const QString& path, const char* type, const QString& shape, Bytes values)
{
    const QString header = QStringLiteral("{'descr': '%1', 'fortran_order': False, 'shape': %2}").arg(type, shape);
    QFile file(path);
    require(file.open(QIODevice::WriteOnly), "Could not write " + path);
    file.write(QByteArray("\x93NUMPY\1\0\x76\0", 10) + header.toUtf8().leftJustified(117) + '\n');
    file.write(reinterpret_cast<const char*>(values.data()), std::ssize(values));
    return path;
}

double residentMiB()
{
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * 4096 / kMiB;
}

QString publicFile(const QString& name)
{
    return qEnvironmentVariableIsSet("TEXELBENCH_TEST_FILES")
               ? qEnvironmentVariable("TEXELBENCH_TEST_FILES") + '/' + name
               : QString();
}

QByteArray bytesOfFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace tb::test
