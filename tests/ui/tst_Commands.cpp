// The command palette, and Copy as Command, whose lines are run in a real shell.
#include "Workbench.h"
#include "edits/Steps.h"
#include "import/ArraySource.h"
#include "ui/command/CommandLines.h"
#include "ui/shell/Commands.h"

#include <QClipboard>
#include <QColorSpace>
#include <QLineEdit>
#include <QProcess>
#include <QTreeWidget>

using namespace tb;
using namespace tb::test;

namespace {

/// Returns what the shell printed.
QByteArray runInShell(const QByteArray& lines, const QString& folder)
{
    QProcess shell;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    shell.setProcessEnvironment(environment);
    shell.setWorkingDirectory(folder);
    shell.start("bash", {"-e"});
    shell.write(lines);
    shell.closeWriteChannel();
    if (!shell.waitForFinished(60'000) || shell.exitCode() != 0)
        throw std::runtime_error((lines + '\n' + shell.readAllStandardError()).toStdString());
    return shell.readAllStandardOutput();
}

/// Runs the copied lines, and compares the array and the picture that they make with the window's.
void expectCommandsReproduce(Workbench& bench)
{
    const QImage shown = bench.canvas().picture();
    bench.trigger("copyAsCommand");
    TB_VERIFY_CONTAINS(bench.text("message"), "Copied two lines");
    const QTemporaryDir folder;
    runInShell(QGuiApplication::clipboard()->text().toUtf8(), folder.path());
    const QFileInfoList pictures = QDir(folder.path()).entryInfoList({"*-view.png"});
    const QFileInfoList arrays = QDir(folder.path()).entryInfoList({"*-copy.ktx2", "*-copy.raw"});
    QCOMPARE(pictures.size(), 1);
    QCOMPARE(arrays.size(), 1);
    QImage rendered = QImage(pictures.front().filePath()).convertToFormat(QImage::Format_RGB32);
    rendered.setColorSpace({});
    QCOMPARE(rendered, shown);

    ui::OpenArray& original = bench.array();
    std::vector<std::vector<std::byte>> levels;
    levels.reserve(original.descriptor().levelCount());
    for (size_t level = 0; level < original.descriptor().levelCount(); ++level)
        levels.push_back(bench.bytes(level));
    bench.session().open("Copy", ImportRequest{{arrays.front().filePath().toStdString()}}, {.isUsersFile = false});
    bench.settle();
    QVERIFY(&bench.array() != &original && bench.array().descriptor() == original.descriptor());
    for (size_t level = 0; level < levels.size(); ++level)
        QVERIFY(bench.bytes(level) == levels[level]);
    bench.session().close(bench.array());
    bench.settle();
}

QTreeWidgetItem* search(Workbench& bench, const QString& letters)
{
    if (bench.dialog() == nullptr)
        bench.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    bench.type("paletteQuery", letters);
    return bench.find<QTreeWidget>("paletteMatches").currentItem();
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anyBytesStayOneWordOfText()
    {
        for (const std::string word :
             {"", "plain.png", "a b", "it's", "$(touch x)`id`;*", "~", "a=b", "!x\\", "grün", "\xff'\n\t\\1"})
            QCOMPARE(runInShell(("printf '[%s]' " + ui::shellWord(word)).c_str(), {}).toStdString(), '[' + word + ']');
    }

    void theLinesMakeTheEditedArrayAndItsView()
    {
        Workbench bench;
        bench.drop({bench.writeImage("-it's $(a) \"b\".png", {40, 24}, {200, 90, 30})});
        expectCommandsReproduce(bench);

        bench.trigger("brush");
        bench.drag({bench.positionOf(3, 3, 0), bench.positionOf(20, 10, 0), bench.positionOf(30, 4, 0)});
        bench.trigger("pan");
        bench.submit("generateMips");
        bench.submit("swizzle", {{"channels", "bgra"}});
        bench.submit("fill", {{"value", "0.25"}});
        bench.trigger("undo");
        bench.trigger("brighter");
        bench.canvas().navigator().zoomBy(1.7, {300, 200});
        bench.settle();
        expectCommandsReproduce(bench);
    }

    void aNewArrayNeedsNoFile()
    {
        Workbench bench;
        bench.submit("new", {{"width", "12"}, {"height", "7"}});
        expectCommandsReproduce(bench);
        bench.submit("pattern");
        expectCommandsReproduce(bench);
    }

    void theLinesStartFromTheLastSave()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {16, 16}, Qt::red)});
        bench.submit("swizzle", {{"channels", "bgra"}});
        bench.submit("save", {{"path", bench.path("b.png")}});
        bench.submit("generateMips");
        expectCommandsReproduce(bench);
        QVERIFY(!QGuiApplication::clipboard()->text().contains("swizzle"));

        bench.trigger("undo");
        bench.trigger("undo");
        bench.trigger("copyAsCommand");
        TB_VERIFY_CONTAINS(bench.text("message"), "does not start from its source");
    }

    void aStepWithoutACommandIsNamed()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {16, 16}, Qt::red)});
        bench.trigger("copy");
        bench.trigger("paste");
        QGuiApplication::clipboard()->setText("before");
        bench.trigger("copyAsCommand");
        TB_VERIFY_CONTAINS(bench.text("message"), "Paste");
        QCOMPARE(QGuiApplication::clipboard()->text(), "before");
    }

    void filesThatHaveChangedAreNamed()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {16, 16}, Qt::red)});
        bench.trigger("loadImage");
        bench.click("chooseFiles");
        bench.chooseFile(bench.writeImage("b.png", {16, 16}, Qt::blue));
        bench.click("accept");
        expectCommandsReproduce(bench);

        for (const char* name : {"b.png", "a.png"}) {
            bench.writeImage(name, {15, 16}, Qt::green);
            bench.trigger("copyAsCommand");
            TB_VERIFY_CONTAINS(bench.text("message"), name);
            TB_VERIFY_CONTAINS(bench.text("message"), "changed since");
        }
    }

    void aSaveThatLosesTagsIsNoStart()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 1}), {1, 2});
        bench.array().apply(parseStep("content labels").value());
        bench.settle();
        bench.submit("save", {{"path", bench.path("a.npy")}});
        QVERIFY(!bench.array().isModified());
        bench.trigger("copyAsCommand");
        TB_VERIFY_CONTAINS(bench.text("message"), "does not start from its source");
    }

    void aRepeatedResizeKeepsTheOtherArraysProportions()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {16, 16}, Qt::red)});
        bench.submit("resize", {{"width", "8"}});
        bench.drop({bench.writeImage("b.png", {16, 10}, Qt::red)});
        bench.press(Qt::Key_F4);
        QVERIFY(bench.array().descriptor().size() == (Extent{8, 5, 1}));
    }

    void everyViewModeHasItsAction()
    {
        Workbench bench;
        std::set<ViewMode> shown;
        for (const Shape shape : kShapes) {
            bench.session().open(
                "Zeros", ArrayDescription{Descriptor::of(shape, {4, 4, 4}, 2, {}, 0, isInLinearMemory(shape) ? 0 : 2)});
            bench.settle();
            for (const ViewMode mode : viewModesFor(bench.array().descriptor())) {
                bench.trigger(viewModeRow(mode).action);
                shown.insert(bench.canvas().shown().view.mode);
            }
        }
        QCOMPARE(shown.size(), allViewModes().size());
    }

    void thePaletteFindsEveryAction()
    {
        Workbench bench;
        bench.trigger("cube");
        QTreeWidgetItem* mips = search(bench, "gm");
        QCOMPARE(mips->text(0), "Generate Mips…");
        QCOMPARE(mips->text(2), bench.find<QAction>("generateMips").shortcut().toString(QKeySequence::NativeText));
        bench.screenshot("palette");
        QVERIFY(search(bench, "zzzq") == nullptr);
        TB_VERIFY_CONTAINS(bench.text("paletteHint"), "No command");

        auto& matches = bench.find<QTreeWidget>("paletteMatches");
        QList<QAction*> actions = bench.window().findChild<ui::Commands*>()->findChildren<QAction*>();
        actions.removeIf([](const QAction* each) {
            const auto* menu = qobject_cast<QMenu*>(each->associatedObjects().front());
            return !each->isVisible() || !menu->menuAction()->isVisible();
        });
        QVERIFY(actions.size() > 80);
        for (const QAction* action : actions) {
            const QString title = action->text().remove('&');
            bench.find<QLineEdit>("paletteQuery").setText(title.left(6));
            QVERIFY2(!matches.findItems(title, Qt::MatchExactly).isEmpty(), qPrintable(title));
        }
    }

    void thePaletteExplainsWhatCannotRun()
    {
        Workbench bench;
        QCOMPARE(search(bench, "fill")->text(0), "Fill…");
        TB_VERIFY_CONTAINS(bench.text("paletteHint"), "Open an array first");
        bench.press(Qt::Key_Return);
        QVERIFY(bench.dialog() != nullptr && bench.dialog()->findChild<QLineEdit*>("paletteQuery") != nullptr);
    }

    void thePaletteRepeatsTheLastEditOnAnotherArray()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 1}), {1, 2});
        bench.submit("scaleBias", {{"scale", "3"}});
        bench.open<std::uint8_t>(Descriptor::of(Shape::TwoD, {2, 2, 1}, 1, {Encoding::U8, 1}), {1, 2, 3, 4});
        bench.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        TB_VERIFY_CONTAINS(bench.find<QTreeWidget>("paletteMatches").currentItem()->text(0), "Repeat Scale");
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.values<std::uint8_t>(), (std::vector<std::uint8_t>{3, 6, 9, 12}));
    }
};

TB_SUITE(CommandsTest)
#include "tst_Commands.moc"
