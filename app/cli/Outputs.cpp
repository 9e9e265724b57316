#include "app/cli/Outputs.h"

#include "io/ArrayDescription.h"
#include "io/CubeLayout.h"
#include "io/Folders.h"
#include "io/Registry.h"

namespace tb::cli {
namespace {

std::vector<Path> filesReadBy(const Arguments& arguments)
{
    std::vector<Path> files;
    for (const char* option : {"IN", "--against", "--beside", "--overlay", "--profile"}) {
        for (const std::string& file : arguments.all(option))
            files.insert(files.end(), {file, rawDescriptionPath(file)});
    }
    for (const std::string& assignment : arguments.all("--face-file"))
        files.emplace_back(assignment.substr(assignment.find('=') + 1));
    // Naming a description opens the data beside it.
    for (const Path file : arguments.all("IN")) {
        if (file.extension() == ".json")
            files.push_back(Path(file).replace_extension());
    }
    std::erase_if(files, [](const Path& file) {
        std::error_code ignored;
        return !is_regular_file(file, ignored);
    });
    return files;
}

} // namespace

IfExists ifExistsOf(const Arguments& arguments)
{
    return replaceIf(arguments.has("--force"));
}

OutputNames outputNamesOf(const Arguments& arguments)
{
    if (arguments.has("--png"))
        return {arguments.text("--png")};
    OutputNames names{arguments.text("--output")};
    // Without leave to replace it, a series that is there is not this command's.
    if (const Result<const Encoder*> encoder = encoderFor(names.path); encoder && arguments.has("--force")) {
        const bool isSplit = arguments.has("--series");
        names.mayBeFaces =
            isSplit || parseLayout(arguments.text("--out-layout")).value_or(CubeLayout::HCross) == CubeLayout::Faces;
        names.mayBeLevels = arguments.has("--each-level");
        names.mayBeNumbered = !arguments.has("--layer") && (isSplit || (*encoder)->holds == Encoder::Holds::OneImage);
    }
    return names;
}

Result<void> checkSeriesFiles(const Arguments& arguments, const std::vector<Path>& files)
{
    const std::vector<Path> inputs = filesReadBy(arguments);
    for (const Path& file : files) {
        TB_TRY(checkDestination(file, ifExistsOf(arguments)));
        std::error_code ignored;
        if (exists(file, ignored) && std::ranges::any_of(inputs, std::bind_front(isSameFile, file)))
            return fail(ErrorKind::BadArgument,
                        "The series would replace {}, which this command reads. Choose another name.", file.string());
    }
    return {};
}

Result<void> checkReportFiles(const Arguments& arguments, const std::vector<std::string>& options)
{
    std::vector<std::string> given;
    std::ranges::copy_if(options, std::back_inserter(given), [&](const std::string& o) { return arguments.has(o); });
    const std::vector<Path> inputs = filesReadBy(arguments);
    for (auto option = given.begin(); option != given.end(); ++option) {
        const Path path = arguments.text(*option);
        for (auto earlier = given.begin(); earlier != option; ++earlier) {
            if (isSameFile(path, arguments.text(*earlier)))
                return fail(ErrorKind::BadArgument, "{} and {} name the same file, {}. Give each its own.", *earlier,
                            *option, path.string());
        }
        if (std::ranges::any_of(inputs, [&](const Path& input) { return isSameFile(path, input); }))
            return fail(ErrorKind::BadArgument, "{} would replace {}, which this command reads. Choose another name.",
                        *option, path.string());
    }
    for (const std::string& option : given)
        TB_TRY(checkDestination(arguments.text(option), ifExistsOf(arguments)));
    return {};
}

} // namespace tb::cli
