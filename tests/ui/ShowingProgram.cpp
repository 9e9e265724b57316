#include "ShowingProgram.h"

#include "engine/LiveRun.h"
#include "ui/capture/CapturePanel.h"

#include <csignal>

namespace tb::test {
namespace {

constexpr const char* kInterpreter = R"(
import os, sys, time
import numpy as np
import texelbench as tb
there = __import__("cupy").asarray if "cuda" in os.environ.get("TEXELBENCH_REQUIRE", "") else np.array
for line in sys.stdin:
    try:
        code = compile(line, "line", "eval")
    except SyntaxError:
        code = compile(line, "line", "exec")
    try:
        value = eval(code)
    except KeyboardInterrupt:
        value = "interrupted"
    print("" if value is None else value, flush=True)
)";

void waitFor(const char* what, const std::function<bool()>& isDone)
{
    if (!QTest::qWaitFor(isDone, 120000))
        throw std::runtime_error(what);
}

} // namespace

QString testSource(const QString& name)
{
    return QFileInfo(QFINDTESTDATA("../" + name)).absoluteFilePath();
}

void listen(Workbench& bench)
{
    if (QFile::exists(bench.path("sockets/window")))
        return;
    bench.session().engine().live().listenAt(bench.path("sockets/window").toStdString());
    waitFor("The window does not listen", [&] { return QFile::exists(bench.path("sockets/window")); });
}

void settleLive(Workbench& bench)
{
    const ui::CaptureStepper& stepper = bench.window().findChild<ui::CapturePanel*>()->liveStepper();
    // The panel follows a tenth of a second later.
    do {
        QTest::qWait(120);
        bench.settle();
    } while (stepper.isBehind());
}

ShowingProgram::ShowingProgram(Workbench& bench, QStringList command) : m_bench(bench)
{
    listen(bench);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("TEXELBENCH_LIVE");
    environment.insert("TEXELBENCH_SOCKET", bench.path("sockets/window"));
    environment.insert("PYTHONPATH", testSource("../app/clients/python"));
    m_process.setProcessEnvironment(environment);
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    if (command.isEmpty())
        command = {qEnvironmentVariable("TEXELBENCH_TEST_PYTHON", TEXELBENCH_TEST_PYTHON), "-Bc", kInterpreter};
    m_process.start(command.front(), command.mid(1));
}

void ShowingProgram::begin(const QString& line)
{
    m_process.write(line.toUtf8() + '\n');
}

QString ShowingProgram::output()
{
    waitFor("The program does not answer",
            [this] { return m_process.canReadLine() || m_process.state() == QProcess::NotRunning; });
    if (!m_process.canReadLine())
        throw std::runtime_error("The program has ended");
    settleLive(m_bench);
    return m_process.readLine().trimmed();
}

void ShowingProgram::interrupt() const
{
    ::kill(static_cast<pid_t>(m_process.processId()), SIGINT);
}

void ShowingProgram::kill()
{
    m_process.kill();
    m_process.waitForFinished();
}

} // namespace tb::test
