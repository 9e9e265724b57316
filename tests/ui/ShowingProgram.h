#pragma once

#include "Workbench.h"

#include <QProcess>

namespace tb::test {

/// A real program that reaches the workbench's window, and no other. It is killed when this goes.
class ShowingProgram {
public:
    /// Without a command it is Python, which has `np` and `tb` and runs the lines that it is given. Its `there(x)`
    /// makes a CuPy array of a NumPy one where the tests run on a GPU.
    explicit ShowingProgram(Workbench& bench, QStringList command = {});
    ~ShowingProgram() { kill(); }

    /// Returns at once.
    void begin(const QString& line);
    /// The next line of its output, once the window has caught up. Python prints one for each that it has run: the
    /// value of an expression, or nothing.
    QString output();
    QString run(const QString& line)
    {
        begin(line);
        return output();
    }
    void interrupt() const;
    void kill();

private:
    Workbench& m_bench;
    QProcess m_process;
};

/// Makes the window listen, once.
void listen(Workbench& bench);
/// Waits until the window shows what it has received.
void settleLive(Workbench& bench);
/// Of a file in tests/.
QString testSource(const QString& name);

} // namespace tb::test
