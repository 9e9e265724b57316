#pragma once

// The window's suites share one program, which compiles in a fraction of the time that one for each would take.

#include <QObject>
#include <memory>

namespace tb::test {

using SuiteMaker = std::unique_ptr<QObject> (*)();

/// Always returns true, so that it can initialize a constant.
bool addSuite(const char* className, SuiteMaker make);

} // namespace tb::test

/// Makes the class ImportTest run as `tst_ui Import [Qt Test's arguments]`.
#define TB_SUITE(Class)                                                                                                \
    const bool kHas##Class =                                                                                           \
        tb::test::addSuite(#Class, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });
