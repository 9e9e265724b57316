#include "Suite.h"

#include <QApplication>
#include <QTest>
#include <map>

namespace tb::test {
namespace {

std::map<QString, SuiteMaker>& suites()
{
    static std::map<QString, SuiteMaker> byName;
    return byName;
}

} // namespace

bool addSuite(const char* className, SuiteMaker make)
{
    suites()[QString(className).chopped(qstrlen("Test"))] = make;
    return true;
}

} // namespace tb::test

int main(int argc, char* argv[])
{
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_Use96Dpi);
    QStringList arguments = QApplication::arguments();
    const auto& suites = tb::test::suites();
    const auto suite = suites.find(arguments.value(1));
    if (suite == suites.end()) {
        std::fputs("The first argument names the suite, as one of:\n", stderr);
        for (const auto& [name, make] : suites)
            std::fprintf(stderr, "  %s\n", qPrintable(name));
        return 2;
    }
    // Suites run side by side, and must not share the folders that Qt names after the program.
    QApplication::setApplicationName("tst_" + arguments.takeAt(1));
    return QTest::qExec(suite->second().get(), arguments);
}
