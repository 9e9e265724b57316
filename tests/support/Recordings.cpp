#include "support/Recordings.h"

#include "base/Text.h"
#include "model/FormatNames.h"
#include "support/Must.h"

#include <zlib.h>

#include <filesystem>

namespace tb::test {

std::string readRecording(const std::string& name)
{
    const std::filesystem::path relative = "tests/data/h100/" + name;
    std::filesystem::path root = std::filesystem::current_path();
    while (!exists(root / relative) && root.has_relative_path())
        root = root.parent_path();
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen((root / relative).c_str(), "rb"), gzclose);
    if (!file)
        throw std::runtime_error("Run the tests inside the source tree: " + relative.string() + " was not found");
    std::string contents;
    std::array<char, 65536> block{};
    for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;)
        contents.append(block.data(), static_cast<size_t>(count));
    return contents;
}

std::vector<RecordedDescriptor> recordedDescriptors(const std::string& name)
{
    std::vector<RecordedDescriptor> rows;
    for (const std::string& line : split(readRecording(name), "\n")) {
        const std::vector<std::string> fields = split(line, "\t");
        if (line.empty() || fields[0] == "group")
            continue;
        const auto number = [&](size_t index) { return static_cast<size_t>(std::stoull(fields[index], nullptr, 0)); };
        const Format format = must(parseFormat(fields[1], static_cast<int>(number(2))));
        rows.push_back({{number(3), number(4), number(5), format, static_cast<Flags>(number(6)), number(7)},
                        fields[8] == "CUDA_SUCCESS",
                        number(9)});
    }
    return rows;
}

} // namespace tb::test
