#include "app/Backends.h"
#include "app/StandardStreams.h"
#include "engine/LiveRun.h"
#include "io/Registry.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/QtText.h"

#include <QApplication>
#include <QCommandLineParser>

#include <csignal>

int main(int argc, char** argv)
{
    tb::openStandardStreams();
    QCoreApplication::setOrganizationName("texelbench");
    QCoreApplication::setApplicationName("texelbench");
    QCoreApplication::setApplicationVersion(TEXELBENCH_VERSION);
    QGuiApplication::setDesktopFileName("texelbench");
    tb::useBundledQtPlugins();
    // A file size limit then fails the save instead of killing the program.
    std::signal(SIGXFSZ, SIG_IGN);

    // Without a display Qt would abort with a message about plugins. Help and the version need none.
    const bool hasDisplay = qEnvironmentVariableIsSet("DISPLAY") || qEnvironmentVariableIsSet("WAYLAND_DISPLAY") ||
                            qEnvironmentVariableIsSet("QT_QPA_PLATFORM");
    const std::unique_ptr<QCoreApplication> application(hasDisplay ? new QApplication(argc, argv)
                                                                   : new QCoreApplication(argc, argv));

    QCommandLineParser parser;
    parser.setApplicationDescription(QCoreApplication::translate("main", "A workbench for CUDA arrays and textures."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption(
        {"device", QCoreApplication::translate("main", "auto, cpu, cuda:N or opencl:N."), "device", "auto"});
    parser.addPositionalArgument("FILE", QCoreApplication::translate("main", "Files or a folder to open as one array."),
                                 "[FILE...]");
    // QCoreApplication::arguments() would lose the bytes of a name that is not UTF-8.
    QStringList arguments;
    std::transform(argv, argv + argc, std::back_inserter(arguments), tb::ui::fromPath);
    if (!parser.parse(arguments)) {
        fmt::print(stderr, "error: {}\n", parser.errorText().toStdString());
        return 2;
    }
    parser.process(arguments);
    if (!hasDisplay) {
        fmt::print(stderr, "error: There is no display (DISPLAY is not set). texelbench-cli works without one.\n");
        return 2;
    }

    tb::ui::Session session(tb::allBackends());
    tb::ui::MainWindow window(session);
    window.show();
    session.selectDevice(parser.value("device").toStdString());
    session.engine().live().listenAt(tb::LiveRun::defaultSocket());
    std::vector<tb::Path> paths;
    std::ranges::transform(parser.positionalArguments(), std::back_inserter(paths), tb::ui::toPath);
    window.openPaths(paths);
    return QApplication::exec();
}
