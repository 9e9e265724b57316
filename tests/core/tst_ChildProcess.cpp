#include "base/ChildProcess.h"
#include "io/InputFile.h"
#include "support/Must.h"
#include "support/TemporaryFolder.h"

#include <gmock/gmock.h>

#include <csignal>

namespace tb::test {
namespace {

Exit runToExit(const Launch& launch)
{
    Progress progress;
    return must(runChildProcess(launch, progress));
}

TEST(ChildProcess, TellsAStatusFromASignal)
{
    const Exit ended = runToExit({{"sh", "-c", "exit 7"}});
    EXPECT_EQ(std::pair(ended.status, ended.signal), std::pair(7, 0));
    const Exit killed = runToExit({{"sh", "-c", "kill -ALRM $$"}});
    EXPECT_EQ(std::pair(killed.status, killed.signal), std::pair(0, SIGALRM));
}

TEST(ChildProcess, GetsItsDescriptorsAndBytesThatAreNoText)
{
    const TemporaryFolder folder;
    const Path place = folder / "caf\xe9";
    create_directory(place);
    const MemoryFile reply = must(MemoryFile::create());
    runToExit({.arguments = {"sh", "-c", R"(printf '%s|%s|%s' "$0" "$WORD" "${PWD##*/}" >&3; echo out; echo err >&2)",
                             "\xff"},
               .environment = {{"WORD", "\xfe"}},
               .descriptors = {{3, reply.descriptor()}},
               .folder = place,
               .output = place / "output"});
    EXPECT_EQ(reply.text(100), "\xff|\xfe|caf\xe9");
    EXPECT_EQ(must(readTextFile(place / "output", 100)), "out\nerr\n");
}

TEST(ChildProcess, SaysWhyItDoesNotStart)
{
    Progress progress;
    for (const char* program : {"./absent", "texelbench-absent"})
        EXPECT_THAT(errorOf(runChildProcess({{program}}, progress)),
                    testing::HasSubstr("does not start: No such file"));
}

TEST(ChildProcess, IsKilledOrAskedToEndWhenCancelled)
{
    Progress progress;
    progress.cancel();
    EXPECT_EQ(runChildProcess({{"sleep", "60"}}, progress).error().kind, ErrorKind::Cancelled);
    EXPECT_EQ(must(runChildProcess({.arguments = {"sleep", "60"}, .isAskedToEnd = true}, progress)).signal, SIGTERM);
}

} // namespace
} // namespace tb::test
