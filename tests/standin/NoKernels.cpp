// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses the name
extern "C" int __wrap_cudaGetLastError()
{
    return 0;
}
