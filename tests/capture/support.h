#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define CHECK(call)                                                                                                    \
    if (const int status = (call); status != 0) {                                                                      \
        std::printf("%s gave %d\n", #call, status);                                                                    \
        std::exit(2);                                                                                                  \
    }

inline std::vector<float> counting(size_t count, float first = 0)
{
    std::vector<float> values(count);
    for (float& value : values)
        value = first++;
    return values;
}

/// Writes what the program has read back, for comparing with the capture.
template <class T>
void keep(const std::string& name, const std::vector<T>& values, const char* ending = ".f32")
{
    std::FILE* file = std::fopen((name + ending).c_str(), "wb");
    std::fwrite(values.data(), sizeof(T), values.size(), file);
    std::fclose(file);
}
