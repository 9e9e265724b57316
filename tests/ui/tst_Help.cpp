#include "Workbench.h"
#include "ui/help/Manual.h"

#include <QApplication>
#include <QDirIterator>
#include <QLineEdit>
#include <QListWidget>
#include <QStandardPaths>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace tb;
using namespace tb::test;

namespace {

template <class Widget>
Widget& inManual(const char* name)
{
    for (const QWidget* window : QApplication::topLevelWidgets()) {
        if (window->objectName() == "manualWindow" && window->isVisible())
            return *window->findChild<Widget*>(name);
    }
    throw std::runtime_error("The manual is not open");
}

/// Closes the manual, and returns the page that it showed.
QString takeShownPage()
{
    auto& page = inManual<QTextBrowser>("manualPage");
    if (page.document()->characterCount() < 300)
        throw std::runtime_error("There is no page " + page.source().toString().toStdString());
    page.window()->close();
    return page.source().toString().remove("qrc:/docs/");
}

QString pageForF1(Workbench& bench)
{
    if (bench.dialog() != nullptr) {
        QTest::keyClick(bench.dialog(), Qt::Key_F1);
        bench.dialog()->reject();
    } else {
        bench.trigger("help");
    }
    return takeShownPage();
}

} // namespace

class HelpTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

    void f1OpensThePageForWhatIsOnShow_data()
    {
        QTest::addColumn<QString>("page");
        for (const auto& [command, page] :
             std::initializer_list<std::pair<const char*, const char*>>{{"arrayPage", "viewing.md"},
                                                                        {"brush", "editing.md"},
                                                                        {"samplerDockShow", "sampling.md"},
                                                                        {"statisticsDockShow", "viewing.md#statistics"},
                                                                        {"historyDockShow", "editing.md#history"},
                                                                        {"transfersDockShow", "transfers.md"},
                                                                        {"texelsDockShow", "viewing.md#texels"},
                                                                        {"kernelDockShow", "code.md#run-my-kernel"},
                                                                        {"captureDockShow", "capture.md"},
                                                                        {"limitsPage", "limits.md"},
                                                                        {"benchmarkPage", "benchmark.md"},
                                                                        {"new", "descriptors.md"},
                                                                        {"save", "saving.md"},
                                                                        {"tags", "values.md"},
                                                                        {"fill", "editing.md"},
                                                                        {"copyAsCode", "code.md"}})
            QTest::newRow(command) << page;
    }

    void f1OpensThePageForWhatIsOnShow()
    {
        QFETCH(QString, page);
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::F32, 1}), std::vector<float>{1, 2});
        bench.trigger(QTest::currentDataTag());
        QCOMPARE(pageForF1(bench), page);
    }

    void aPageOpensAtItsHeading()
    {
        Workbench bench;
        bench.trigger("statisticsDockShow");
        bench.trigger("help");
        const auto& page = inManual<QTextBrowser>("manualPage");
        QTextCursor heading(page.document());
        while (heading.block().text() != "Statistics" || heading.blockFormat().headingLevel() == 0)
            QVERIFY(heading.movePosition(QTextCursor::NextBlock));
        QTRY_VERIFY(page.viewport()->rect().contains(page.cursorRect(heading)));
        QVERIFY(page.cursorRect(QTextCursor(page.document())).bottom() < 0);
        QCOMPARE(inManual<QListWidget>("manualPages").currentItem()->text(), "Viewing");
    }

    void theContentsListEveryPageAndItsPicturesLoad()
    {
        Workbench bench;
        QCOMPARE(pageForF1(bench), "README.md");
        bench.trigger("manual");
        auto& list = inManual<QListWidget>("manualPages");
        const auto& page = inManual<QTextBrowser>("manualPage");
        QSet<QString> seen{":/docs/README.md"};
        int pictures = 0;
        for (int row = 0; row < list.count(); ++row) {
            list.setCurrentRow(row);
            seen.insert(':' + page.source().path());
            for (const QTextFormat& format : page.document()->allFormats()) {
                if (!format.isImageFormat())
                    continue;
                const QUrl name(format.toImageFormat().name());
                const auto picture = page.document()->resource(QTextDocument::ImageResource, name).value<QImage>();
                QVERIFY2(!picture.isNull() && picture.width() < page.viewport()->width(), qPrintable(name.toString()));
                ++pictures;
            }
        }
        QVERIFY(pictures >= 4);
        for (QDirIterator files(":/docs", {"*.md"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            QVERIFY2(seen.contains(files.next()), qPrintable(files.filePath()));
    }

    void searchFindsAWordOrSaysThatItCannot()
    {
        Workbench bench;
        bench.trigger("manual");
        auto& search = inManual<QLineEdit>("manualSearch");
        QTest::keyClicks(&search, "CL_DEVICE_MEM_base_addr_align");
        QTest::keyClick(&search, Qt::Key_Return);
        QCOMPARE(inManual<QTextBrowser>("manualPage").textCursor().selectedText(), "CL_DEVICE_MEM_BASE_ADDR_ALIGN");
        QTest::keyClicks(&search, " zebra");
        QVERIFY(inManual<QWidget>("manualNothingFound").isVisible());
        QCOMPARE(takeShownPage(), "opencl.md");
    }

    void theWelcomePageOffersEachTaskWithASample()
    {
        Workbench bench;
        for (const QString task : {"cubemap", "debugging", "limits", "capture"}) {
            bench.click("read-" + task + "Button");
            QCOMPARE(takeShownPage(), "tasks/" + task + ".md");
        }
        bench.click("sampleFetchButton");
        QTRY_VERIFY(bench.pane().fetch().has_value());
        QCOMPARE(bench.pane().fetch()->texels.size(), 4U);
        bench.settle();
        bench.screenshot("sample-fetch");
        bench.trigger("closeAll");

        bench.click("sampleCaptureButton");
        bench.click("captureNan");
        TB_VERIFY_CONTAINS(bench.find<QTreeView>("captureEvents").currentIndex().siblingAtColumn(1).data().toString(),
                           "findSlopes");
        bench.screenshot("sample-capture");
        bench.trigger("closeAll");

        bench.click("sampleRunButton");
        TB_VERIFY_CONTAINS(bench.text("benchmarkConclusion"), "pinned");
        bench.screenshot("sample-run");
    }
};

TB_SUITE(HelpTest)
#include "tst_Help.moc"
