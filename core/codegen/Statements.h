#pragma once

#include <fmt/format.h>

#include <string>

namespace tb {

/// Lines of a generated function's body.
struct Statements {
    std::string text;

    template <class... Args>
    void add(fmt::format_string<Args...> line, Args&&... args)
    {
        text += "    " + fmt::format(line, std::forward<Args>(args)...) + "\n";
    }

    template <class... Args>
    void addIf(bool condition, fmt::format_string<Args...> line, Args&&... args)
    {
        if (condition)
            add(line, std::forward<Args>(args)...);
    }
};

inline constexpr std::string_view kRuntimeCheck = R"(#define CHECK(call) \
    if (const cudaError_t error = (call); error != cudaSuccess) { \
        std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error)); \
        std::exit(2); \
    })";

inline constexpr std::string_view kDriverCheck = R"(#define CHECK(call) \
    if (const CUresult error = (call); error != CUDA_SUCCESS) { \
        const char* text = "unknown error"; \
        cuGetErrorString(error, &text); \
        std::fprintf(stderr, "%s: %s\n", #call, text); \
        std::exit(2); \
    })";

} // namespace tb
