// A seeded walk through the window that seldom waits for the work it causes. scripts/sanitize.sh runs it under the
// sanitizers. TEXELBENCH_WALK_STEPS and TEXELBENCH_WALK_SEED choose the walk.
#include "ShowingProgram.h"
#include "cpu/CpuBackend.h"
#include "support/FailingDevice.h"
#include "support/RandomEdits.h"
#include "ui/common/FileChooser.h"
#include "ui/shell/Commands.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDirIterator>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTabBar>
#include <QToolButton>
#include <QWheelEvent>

using namespace tb;
using namespace tb::test;

namespace {

class Walker {
public:
    /// It finds the session and the unsaved changes that an earlier walker has left in `folder`.
    Walker(unsigned seed, const QTemporaryDir& folder)
        : m_random(seed), m_recovery(folder.filePath("recovery")), m_earlierJournals(journals()),
          m_bench({cpuBackend(), failingBackend(m_faults)}, "cpu", m_recovery)
    {
        // A layout that it chooses is remembered there.
        QStandardPaths::setTestModeEnabled(true);
        m_bench.window().resize(900, 600);
        // Copies, since the walk may save over them.
        for (const QString name :
             {"hyperstack.tif", "ids-a.npy", "bands-a.tif", "layers.exr", "entries.npz", "doubles.npy"})
            QFile::copy("tests/data/faults/" + name, folder.filePath(name));
        m_files = {m_bench.writeImage("in/a.png", {24, 18}, Qt::red),
                   m_bench.writeImage("in/b.png", {24, 18}, Qt::blue),
                   m_bench.writeImage("strip.png", {48, 8}, Qt::green),
                   m_bench.path("in"),
                   folder.filePath("hyperstack.tif"),
                   folder.filePath("ids-a.npy"),
                   folder.filePath("bands-a.tif"),
                   folder.filePath("layers.exr"),
                   folder.filePath("entries.npz"),
                   folder.filePath("doubles.npy"),
                   m_bench.copyOfCapture("leftovers"),
                   m_bench.copyOfCapture("structure")};
        ui::rememberFolderOf(m_files[2].toStdString());
        m_commands = m_bench.window().findChild<ui::Commands*>()->findChildren<QAction*>();
        // These end the walk, wait for an answer, run a program, or take seconds.
        m_commands.removeIf([](const QAction* each) {
            return QStringList{"quit", "about", "captureProgram", "cube", "volume", "lightTheme"}.contains(
                each->objectName());
        });
    }

    void takeOver()
    {
        m_bench.settle();
        if (auto& recover = m_bench.find<QAbstractButton>("recoveryTake"); recover.isVisible())
            recover.click();
        m_bench.find<QAction>("restore").trigger();
    }

    void step()
    {
        const size_t choice = below(100);
        ui::OpenArray* array = session().current();
        if (QDialog* dialog = m_bench.dialog())
            answer(*dialog);
        else if (array == nullptr || choice < 6)
            open();
        else if (choice < 12 || session().arrays().rowCount() > 5)
            m_bench.find<QAction>("close").trigger();
        else if (choice < 17)
            showFromProgram();
        else if (choice < 45)
            choice < 42 ? pick(m_commands)->trigger() : chooseFromFilledMenu();
        else if (choice < 55)
            changeControlIn(m_bench.window());
        else if (choice < 62)
            useMouse();
        else if (choice < 65)
            pressKey();
        else
            act(*array, choice);
        // Mostly the next step comes while this one's job is still under way.
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (below(12) == 0)
            QTest::qWait(15);
        if (below(60) == 0)
            checkHistory();
    }

    void finish()
    {
        m_program.reset();
        // A program's versions wait while a dialog or a name's editor is open, and a job may still open a dialog.
        m_bench.settle();
        while (QDialog* dialog = m_bench.dialog())
            dialog->reject();
        if (QWidget* focused = QApplication::focusWidget())
            focused->clearFocus();
        settleLive(m_bench);
        while (ui::OpenArray* array = session().current())
            session().close(*array);
        m_bench.settle();
        QTRY_COMPARE(m_faults->liveArrays.load(), 0);
        QTRY_VERIFY(m_earlierJournals.contains(journals()));
        QVERIFY(hasCheckedAHistory());
    }

    bool hasCheckedAHistory() const { return m_checkedHistories > 0; }

private:
    ui::Session& session() { return m_bench.session(); }
    size_t below(size_t end) { return m_random() % end; }
    int intBelow(int end) { return static_cast<int>(below(std::max(end, 1))); }
    template <class List>
    typename List::value_type pick(const List& list)
    {
        return list[below(list.size())];
    }

    QSet<QString> journals() const
    {
        QSet<QString> names;
        for (QDirIterator all(m_recovery, {"*.journal"}, QDir::Dirs, QDirIterator::Subdirectories); all.hasNext();)
            names.insert(all.nextFileInfo().fileName());
        return names;
    }

    void open()
    {
        if (below(8) == 0)
            return m_bench.drop({pick(m_files), pick(m_files)});
        if (below(3) == 0)
            return m_bench.window().openPaths({pick(m_files).toStdString()});
        const Descriptor descriptor = oddDescriptor(pick(kShapes), pick(legalFormats()), 0, below(2) * 3);
        session().open(
            "Random",
            snapshotOf(descriptor, randomBytes(packedBytes(descriptor.format, descriptor.levelExtent(0)), m_random)));
    }

    void showFromProgram()
    {
        if (!m_program || below(15) == 0)
            return static_cast<void>(m_program.emplace(m_bench));
        const QString shape = pick(std::array{"()", "(0, 2)", "(9,)", "(6, 7)", "(6, 7, 3)", "(2, 5, 6, 7)"});
        const QString values = QString("np.where(np.random.rand(*%1) < 0.01, np.nan, np.random.rand(*%1))").arg(shape);
        m_program->begin(QString("tb.%1(%2.astype('%3'), '%4')")
                             .arg(below(8) == 0 ? "edit" : "show", values,
                                  pick(std::array{"f4", "f4", "f8", "c8", "f2"}), pick(std::array{"a", "b"})));
    }

    void act(ui::OpenArray& array, size_t choice)
    {
        if (const std::optional<SliceInfo>& slice = array.slice();
            slice && !slice->tensor.shape.empty() && choice % 3 == 0)
            return array.reslice(
                withRole(slice->tensor, slice->slicing, below(slice->tensor.shape.size()), "whdcni"[below(6)])
                    .value_or(slice->slicing));
        const std::string device = below(2) == 0 ? "cpu" : "failing:0";
        if (choice < 80)
            array.apply(randomEdit(array.descriptor(), m_random));
        else if (choice < 88)
            m_bench.find<QAction>(choice < 86 ? "undo" : "redo").trigger();
        else if (choice < 90)
            session().selectDevice(device);
        else if (choice < 93)
            array.send(MoveToDevice{device});
        else if (choice < 95)
            m_faults->callsLeft = 1 + intBelow(6);
        else if (choice < 99)
            pair(array, *session().arrays().at(intBelow(session().arrays().rowCount())));
        else
            m_bench.find<QAbstractButton>("jobCancel").click();
    }

    void pair(ui::OpenArray& array, ui::OpenArray& other)
    {
        const size_t choice = below(3);
        if (choice == 0)
            session().compare(array, &other);
        else if (choice == 1)
            session().panes().place(below(7), other);
        else
            session().pane()->setOverlay(ui::PaneOverlay{&other, {static_cast<OverlayStyle>(below(3))}});
    }

    void useMouse()
    {
        QWidget& canvas = m_bench.canvas();
        const auto anywhere = [&] { return QPoint(intBelow(canvas.width()), intBelow(canvas.height())); };
        m_bench.find<QAction>(pick(std::array{"pan", "select", "lineTool", "brush", "brush", "eyedropper"})).trigger();
        QTest::mousePress(&canvas, Qt::LeftButton, {}, anywhere());
        const QPoint end = anywhere();
        QMouseEvent move(QEvent::MouseMove, end, canvas.mapToGlobal(end), Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&canvas, &move);
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, end);
    }

    void pressKey()
    {
        QWidget& canvas = m_bench.canvas();
        const QPoint at = canvas.rect().center();
        QWheelEvent wheel(at, canvas.mapToGlobal(at), {}, {0, intBelow(480) - 240}, Qt::NoButton, {}, Qt::NoScrollPhase,
                          false);
        QCoreApplication::sendEvent(&canvas, &wheel);
        QTest::keyClick(&canvas,
                        pick(std::array{Qt::Key_Up, Qt::Key_Down, Qt::Key_Left, Qt::Key_Space, Qt::Key_Escape}));
    }

    /// Such as Compare With, Overlay and Open Recent, whose entries are no commands.
    void chooseFromFilledMenu()
    {
        QList<QAction*> entries;
        for (QMenu* menu : m_bench.window().menuBar()->findChildren<QMenu*>()) {
            Q_EMIT menu->aboutToShow();
            std::ranges::copy_if(menu->actions(), std::back_inserter(entries),
                                 [menu](const QAction* each) { return each->parent() == menu && each->isEnabled(); });
        }
        if (!entries.isEmpty())
            pick(entries)->trigger();
    }

    static bool isWalked(const QWidget& control)
    {
        // A benchmark takes seconds, and the answers of a dialog are given apart.
        if (const auto* button = qobject_cast<const QAbstractButton*>(&control))
            return !button->objectName().startsWith("benchmark") && !opensMenu(*button) &&
                   qobject_cast<QDialogButtonBox*>(button->parent()) == nullptr;
        // A typed path would be saved to, wherever it leads.
        if (const auto* field = qobject_cast<const QLineEdit*>(&control))
            return !field->isReadOnly() && !field->text().contains('/') &&
                   field->window()->findChild<QWidget*>("browse") == nullptr;
        return std::ranges::any_of(
            std::array{"QComboBox", "QSpinBox", "QTabBar", "QSlider", "QTreeView", "QListView", "QTableView"},
            [&](const char* kind) { return control.inherits(kind); });
    }

    /// A click would wait until that closes. The same goes for some of the commands that tool buttons stand for.
    static bool opensMenu(const QAbstractButton& button)
    {
        const auto* tool = qobject_cast<const QToolButton*>(&button);
        const auto* push = qobject_cast<const QPushButton*>(&button);
        return (tool != nullptr && (tool->menu() != nullptr || tool->defaultAction() != nullptr)) ||
               (push != nullptr && push->menu() != nullptr);
    }

    void changeControlIn(QWidget& parent)
    {
        QList<QWidget*> controls = parent.findChildren<QWidget*>();
        controls.removeIf(
            [](const QWidget* each) { return !each->isVisible() || !each->isEnabled() || !isWalked(*each); });
        QWidget* control = controls.isEmpty() ? nullptr : pick(controls);
        if (auto* combo = qobject_cast<QComboBox*>(control); combo != nullptr && combo->count() > 0) {
            const int index = intBelow(combo->count());
            if (combo->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled)) {
                combo->setCurrentIndex(index);
                Q_EMIT combo->activated(index);
            }
        } else if (auto* spin = qobject_cast<QSpinBox*>(control)) {
            spin->setValue(intBelow(20));
        } else if (auto* field = qobject_cast<QLineEdit*>(control)) {
            field->selectAll();
            QTest::keyClicks(field, pick(std::array{"0", "3", "-1", "0.5", "1,2", "2, 3, 4", "nan", "inf", "x", " "}));
            Q_EMIT field->editingFinished();
        } else if (auto* button = qobject_cast<QAbstractButton*>(control)) {
            button->click();
        } else if (auto* slider = qobject_cast<QSlider*>(control)) {
            slider->setValue(slider->minimum() + intBelow(slider->maximum() - slider->minimum() + 1));
        } else if (auto* list = qobject_cast<QAbstractItemView*>(control)) {
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                              {5 + intBelow(list->width() / 2), intBelow(list->height())});
        } else if (auto* tabs = qobject_cast<QTabBar*>(control)) {
            tabs->setCurrentIndex(intBelow(tabs->count()));
        }
    }

    void chooseFile(QFileDialog& chooser)
    {
        const bool wantsFolder = chooser.fileMode() == QFileDialog::Directory;
        const QString path = chooser.acceptMode() == QFileDialog::AcceptSave
                                 ? m_bench.path(QString("saved-%1").arg(++m_saves))
                                 : pick(m_files);
        if (chooser.acceptMode() == QFileDialog::AcceptOpen && QFileInfo(path).isDir() != wantsFolder)
            return static_cast<QDialog&>(chooser).reject();
        chooser.findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog&>(chooser).accept();
    }

    void answer(QDialog& dialog)
    {
        if (auto* chooser = qobject_cast<QFileDialog*>(&dialog))
            return chooseFile(*chooser);
        if (auto* otherRun = dialog.findChild<QLineEdit*>("secondRun"))
            otherRun->setText(m_files[m_files.size() - 1 - below(2)]);
        auto* yes = dialog.findChild<QPushButton*>(dialog.inherits("QMessageBox") ? "agree" : "accept");
        const size_t choice = below(6);
        if (yes == nullptr || choice == 0)
            dialog.reject();
        else if (choice < 3)
            changeControlIn(dialog);
        else
            yes->click();
    }

    /// Whatever was cancelled or has failed, undoing everything and redoing it gives the same texels.
    void checkHistory()
    {
        m_faults->callsLeft = 0;
        session().player().setPlaying(false);
        m_bench.settle();
        if (session().current() == nullptr || m_bench.dialog() != nullptr)
            return;
        // The program may show another array or version at any moment.
        const auto shown = [this] { return std::pair(m_bench.array().id(), m_bench.array().state().sourceSwitches); };
        const auto checked = shown();
        const std::vector<std::byte> before = m_bench.bytes();
        const size_t position = m_bench.array().history().position;
        m_bench.array().send(GoToStep{0});
        m_bench.array().send(GoToStep{position});
        m_bench.settle();
        const std::vector<std::byte> after = m_bench.bytes();
        if (shown() != checked)
            return;
        QVERIFY(after == before);
        m_checkedHistories += position > 0 ? 1 : 0;
    }

    std::shared_ptr<Faults> m_faults = std::make_shared<Faults>();
    std::mt19937 m_random;
    QString m_recovery;
    QSet<QString> m_earlierJournals;
    Workbench m_bench;
    std::optional<ShowingProgram> m_program;
    QStringList m_files;
    QList<QAction*> m_commands;
    int m_checkedHistories = 0;
    int m_saves = 0;
};

} // namespace

class RandomWalkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void endsWithHistoriesWholeAndNothingLeft()
    {
        const int steps = qEnvironmentVariable("TEXELBENCH_WALK_STEPS", "1000").toInt();
        const int seed = qEnvironmentVariableIntValue("TEXELBENCH_WALK_SEED");
        const QTemporaryDir folder;
        {
            // This window ends in the middle of its work.
            Walker earlier(seed + 1, folder);
            for (int step = 0; step < 100; ++step)
                earlier.step();
        }
        Walker walker(seed, folder);
        walker.takeOver();
        // Timing steers the walk too, so a short one may need more steps before it has a history to check.
        for (int step = 0; step < steps + (walker.hasCheckedAHistory() ? 0 : 5000) && !QTest::currentTestFailed();
             ++step)
            walker.step();
        walker.finish();
    }
};

TB_SUITE(RandomWalkTest)
#include "tst_RandomWalk.moc"
