// What the window does while an array loads, and while its device starts.

#include "Workbench.h"
#include "cpu/CpuBackend.h"
#include "support/FailingDevice.h"

#include <QAction>
#include <QFile>
#include <QProgressBar>
#include <QSemaphore>
#include <QSettings>
#include <QToolButton>

#include <chrono>
#include <thread>

using namespace tb;
using namespace tb::test;

namespace {

constexpr int kSlices = 6;

/// A window whose device takes its time over the first upload of a load, and waits before the second until it is told.
class HeldLoad {
public:
    HeldLoad()
    {
        QDir(bench.path({})).mkdir("stack");
        bench.session().open("Other", Sample::LayeredRamp);
        bench.settle();
        other = &bench.array();
        for (int slice = 0; slice < kSlices; ++slice)
            bench.writeImage(QString("stack/slice%1.png").arg(slice), {96, 64}, Qt::red);
        faults->beforeUpload = [this, uploads = 0]() mutable {
            if (++uploads == 1)
                std::this_thread::sleep_for(std::chrono::milliseconds(250));
            else if (uploads == 3)
                std::ignore = m_gate.tryAcquire(1, 60'000);
        };
        bench.session().open("stack", ImportRequest{{bench.path("stack").toStdString()}});
    }
    ~HeldLoad() { m_gate.release(); }
    HeldLoad(const HeldLoad&) = delete;
    HeldLoad& operator=(const HeldLoad&) = delete;

    QWidget& page() { return bench.find<QWidget>("loadingPage"); }
    void goOn()
    {
        m_gate.release();
        bench.settle();
    }

private:
    QSemaphore m_gate;

public:
    std::shared_ptr<Faults> faults = std::make_shared<Faults>();
    Workbench bench{{failingBackend(faults), cpuBackend()}, "failing:0"};
    ui::OpenArray* other = nullptr;
};

} // namespace

class LoadingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theFirstPictureComesBeforeTheArray()
    {
        HeldLoad load;
        Workbench& bench = load.bench;
        QTRY_VERIFY(load.page().isVisible());
        QCOMPARE(load.page().grab().toImage().pixelColor(load.page().rect().center()), QColor(Qt::red));
        TB_VERIFY_CONTAINS(bench.text("loadingCaption"), "stack is still loading");
        QTRY_VERIFY(bench.find<QProgressBar>("jobProgress").isVisible());
        QTRY_VERIFY(bench.find<QProgressBar>("jobProgress").value() > 0);
        QVERIFY(bench.find<QProgressBar>("jobProgress").value() < 100);
        bench.screenshot("loading");

        // Neither this array nor the one that it hides can be acted on.
        QCOMPARE(bench.session().arrays().rowCount(), 1);
        for (const char* action : {"save", "fill", "reload", "verify"})
            QVERIFY2(!bench.find<QAction>(action).isEnabled(), action);

        load.goOn();
        QVERIFY(!load.page().isVisible());
        QCOMPARE(bench.array().name(), "stack");
        QCOMPARE(bench.array().descriptor().levelExtent(0).depth, size_t{kSlices});
    }

    void cancellingOrAFailureLeavesNothing_data()
    {
        QTest::addColumn<bool>("cancels");
        QTest::newRow("cancel") << true;
        QTest::newRow("failure") << false;
    }

    void cancellingOrAFailureLeavesNothing()
    {
        QFETCH(bool, cancels);
        HeldLoad load;
        Workbench& bench = load.bench;
        QTRY_VERIFY(load.page().isVisible());
        if (cancels)
            bench.find<QToolButton>("jobCancel").click();
        else
            load.faults->callsLeft = 2;
        load.goOn();
        TB_VERIFY_CONTAINS(bench.text("message"), cancels ? "Cancelled" : Faults::kCause);
        QVERIFY(!load.page().isVisible());
        QCOMPARE(bench.session().arrays().rowCount(), 1);
        QCOMPARE(bench.session().current(), load.other);
        QCOMPARE(load.faults->liveArrays.load(), 1L);
    }

    void anotherArrayCanBeChosenMeanwhile()
    {
        HeldLoad load;
        QTRY_VERIFY(load.page().isVisible());
        load.bench.session().setCurrent(load.other);
        QVERIFY(load.bench.canvas().isVisible());
        load.goOn();
        QCOMPARE(load.bench.array().name(), "stack");
    }

    void aFileIsDecodedWhileTheDeviceStarts()
    {
        const QTemporaryDir folder;
        const Path path = folder.filePath("a.png").toStdString();
        QImage picture(40, 24, QImage::Format_RGB32);
        picture.fill(Qt::green);
        QVERIFY(picture.save(folder.filePath("a.png")));

        // By the time that this device is there, the file looks as before, and only its texels are damaged.
        Backend slow = failingBackend(std::make_shared<Faults>());
        slow.open = [open = slow.open, path](size_t index) {
            std::this_thread::sleep_for(std::chrono::milliseconds(700));
            const auto time = last_write_time(path);
            if (QFile file(path); file.open(QIODevice::ReadWrite) && file.seek(file.readAll().indexOf("IDAT") + 4))
                file.write("damaged");
            last_write_time(path, time);
            return open(index);
        };
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
        ui::Session session({slow, cpuBackend()}, SpillStore::forThisMachine(),
                            folder.filePath("recovery").toStdString());
        ui::MainWindow window(session);
        session.selectDevice("failing:0");
        window.openPaths({path});
        QTRY_VERIFY(session.current() != nullptr && !session.current()->thumbnail().isNull());
        const QImage thumbnail = session.current()->thumbnail();
        QCOMPARE(thumbnail.pixelColor(thumbnail.rect().center()), QColor(Qt::green));
    }
};

TB_SUITE(LoadingTest)
#include "tst_Loading.moc"
