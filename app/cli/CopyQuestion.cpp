#include "app/cli/CopyQuestion.h"

#include "app/cli/DescriptorQuestion.h"
#include "base/NumberText.h"
#include "model/DescriptorText.h"
#include "model/MemcpyText.h"

#include <algorithm>

namespace tb::cli {
namespace {

/// Which end the described array is, and what the other one is.
struct CopyDirection {
    size_t arrayEnd = kMemcpyTarget;
    MemcpyMemory other = MemcpyMemory::Host;
};

Result<CopyDirection> readCopyDirection(const Arguments& arguments, const MemcpyCall& call)
{
    if (arguments.has("--copy-from") && arguments.has("--copy-to"))
        return fail(ErrorKind::BadArgument, "Give either --copy-from or --copy-to: the array is the other end.");
    CopyDirection direction;
    if (call.memories) {
        direction.arrayEnd = (*call.memories)[kMemcpyTarget] == MemcpyMemory::Array ? kMemcpyTarget : kMemcpySource;
        direction.other = (*call.memories)[1 - direction.arrayEnd];
    }
    for (const auto& [option, arrayEnd] : {std::pair{"--copy-from", kMemcpyTarget}, {"--copy-to", kMemcpySource}}) {
        direction.arrayEnd = arguments.has(option) ? arrayEnd : direction.arrayEnd;
        TB_TRY(arguments.read(option, direction.other, [](std::string_view text) {
            return parseEnum<MemcpyMemory>(text, std::array{"array", "host", "device"});
        }));
    }
    return direction;
}

/// What its own options leave out is as in the first array.
Result<Descriptor> readOtherArray(const Arguments& arguments, const Descriptor& first, const Limits& limits)
{
    Arguments other;
    const auto take = [&](const std::string& name, const std::string& from) {
        if (arguments.has(from))
            other.add(name, arguments.all(from));
    };
    const bool hasOwnShape = arguments.has("--other-shape") || arguments.has("--other-size");
    for (const std::string name : {"shape", "size", "layers", "extent", "flags", "mips"}) {
        if (!hasOwnShape)
            take("--" + name, "--" + name);
        take("--" + name, "--other-" + name);
    }
    if (hasOwnShape && !other.has("--size"))
        take("--size", "--size");
    other.add("--format", {arguments.text("--other-format", first.format.name())});
    const Question question = TB_TRY(readQuestion(other));
    TB_TRY(refuseProblems(validate(question.descriptor, limits, question.intended).problems));
    return question.descriptor;
}

Result<void> readCopyEnds(const Arguments& arguments, const Descriptor& array, const Limits& limits,
                          CopyDirection direction, Memcpy& copy)
{
    MemcpyEnd& own = copy.ends[direction.arrayEnd] = {.memory = MemcpyMemory::Array, .array = array};
    MemcpyEnd& other = copy.ends[1 - direction.arrayEnd] = {.memory = direction.other};
    TB_TRY(arguments.read("--copy-level", own.level, parseCount));
    TB_TRY(arguments.read("--copy-plane", own.plane, parseCount));
    for (const Option& option : copyQuestionOptions()) {
        if (option.name.starts_with("--other-") && arguments.has(option.name) && !other.isArray())
            return fail(ErrorKind::BadArgument, "{} needs --copy-from array or --copy-to array.", option.name);
    }
    if (other.isArray()) {
        other.array = TB_TRY(attempting("describe the other array", readOtherArray(arguments, array, limits)));
        other.plane = other.array.format.planeCount() > 1 ? own.plane : 0;
        TB_TRY(arguments.read("--other-level", other.level, parseCount));
    }
    if (arguments.has("--buffer-size")) {
        TB_TRY(arguments.read("--buffer-size", other.bufferBytes, parseByteCount));
        if (other.isArray() || other.bufferBytes == 0)
            return fail(ErrorKind::BadArgument, "--buffer-size is that of host or device memory, and at least 1.");
    }
    return checkMemcpyEnds(copy);
}

/// The count of numbers is known, so "16,128" has only one reading, unlike a size.
std::vector<std::string> splitCopyNumbers(const std::string& text, size_t count)
{
    if (count == 1)
        return {text};
    std::string plain = plainAscii(text);
    std::erase_if(plain, [](char letter) { return std::string_view("()[]{}").find(letter) != std::string_view::npos; });
    const bool hasMarks = plain.find_first_of(",;x") != std::string::npos;
    return split(trimmed(plain), hasMarks ? ",;x" : " ");
}

/// Reads one number for each of the `fields` that the call takes.
Result<void> readCopyNumbers(const Arguments& arguments, const std::string& option, std::vector<MemcpyField> fields,
                             Memcpy& copy)
{
    if (!arguments.has(option))
        return {};
    std::erase_if(fields, [&](MemcpyField field) { return !copy.takes(field); });
    if (fields.empty())
        return fail(ErrorKind::BadArgument, "{} has nothing for {} between these ends.", memcpyCallName(copy), option);
    const std::vector<std::string> numbers = splitCopyNumbers(arguments.text(option), fields.size());
    std::vector<std::string> names;
    names.reserve(fields.size());
    for (const MemcpyField field : fields)
        names.push_back(memcpyFieldName(copy, field));
    if (numbers.size() != fields.size())
        return fail(ErrorKind::BadArgument, "For {}, {} takes {}: {}.", memcpyCallName(copy), option,
                    counted(fields.size(), "number"), joinAsSentence(names));
    for (size_t i = 0; i < fields.size(); ++i)
        copy[fields[i]] = TB_TRY(attempting("use " + option, parseCount(numbers[i])));
    return {};
}

Json copyArgumentsJson(const Memcpy& copy)
{
    Json numbers = Json::object();
    for (const MemcpyField field : copy.fields())
        numbers[memcpyFieldName(copy, field)] = copy[field];
    return numbers;
}

size_t bufferSizeOf(const Memcpy& copy)
{
    return std::max(copy.ends[kMemcpySource].bufferBytes, copy.ends[kMemcpyTarget].bufferBytes);
}

} // namespace

Options copyQuestionOptions()
{
    return {
        {"--copy", "CALL",
         "Judge a copy too: cudaMemcpy3D, cudaMemcpy2DToArray, cuMemcpy3D, cuMemcpy2D, cuMemcpyHtoA, ..."},
        {"--copy-from", "host|device|array", "The copy's source, with the array as its destination; by default host"},
        {"--copy-to", "host|device|array", "The copy's destination, with the array as its source"},
        {"--copy-extent", "W[,H[,D]]", "The copy's size, as the call is given it; by default the whole level"},
        {"--src-pos", "X[,Y[,Z]]", "The copy's offsets in the source, as the call is given them"},
        {"--dst-pos", "X[,Y[,Z]]", "and in the destination"},
        {"--copy-pitch", "BYTES", "The pitch of the host or device memory; by default a row of the level"},
        {"--copy-rows", "N", "Its ysize, srcHeight or dstHeight; by default the rows of the level"},
        {"--buffer-size", "BYTES", "Its size from the pointer on, to check that the copy stays within it"},
        {"--copy-level", "N", "The mip level of the array that is copied"},
        {"--copy-plane", "N", "The plane of a YUV array that is copied"},
        {"--other-shape", "SHAPE", "Of the other array of a copy, where it differs from the first"},
        {"--other-size", "W[xH[xD]]", "The other array's size"},
        {"--other-layers", "N", "The other array's layers or cubes"},
        {"--other-format", "FORMAT", "The other array's format"},
        {"--other-mips", "N|full", "The other array's mip levels"},
        {"--other-level", "N", "The mip level of the other array that is copied"}};
}

Result<std::optional<Memcpy>> readCopyQuestion(const Arguments& arguments, const Descriptor& array,
                                               const Limits& limits)
{
    if (!arguments.has("--copy")) {
        for (const Option& option : copyQuestionOptions()) {
            if (arguments.has(option.name))
                return fail(ErrorKind::BadArgument, "{} needs --copy CALL, since each call counts in its own units.",
                            option.name);
        }
        return std::optional<Memcpy>();
    }
    const MemcpyCall call = TB_TRY(attempting("use --copy", parseMemcpyCall(arguments.text("--copy"))));
    const CopyDirection direction = TB_TRY(readCopyDirection(arguments, call));
    Memcpy copy{.api = call.api};
    TB_TRY(readCopyEnds(arguments, array, limits, direction, copy));
    if (const std::string name = memcpyCallName(copy); parseMemcpyCall(name)->memories != call.memories)
        return fail(ErrorKind::BadArgument, "In that direction the call is {}, not {}.", name,
                    arguments.text("--copy"));

    using enum MemcpyNumber;
    constexpr size_t kFrom = kMemcpySource;
    constexpr size_t kTo = kMemcpyTarget;
    copy = wholeLevelCopy(copy, call.api);
    TB_TRY(readCopyNumbers(arguments, "--copy-extent", {{Width}, {Height}, {Depth}}, copy));
    TB_TRY(readCopyNumbers(arguments, "--src-pos", {{X, kFrom}, {Y, kFrom}, {Z, kFrom}}, copy));
    TB_TRY(readCopyNumbers(arguments, "--dst-pos", {{X, kTo}, {Y, kTo}, {Z, kTo}}, copy));
    TB_TRY(readCopyNumbers(arguments, "--copy-pitch", {{Pitch, kFrom}, {Pitch, kTo}}, copy));
    TB_TRY(readCopyNumbers(arguments, "--copy-rows", {{Rows, kFrom}, {Rows, kTo}}, copy));
    return std::optional(copy);
}

void reportCopy(Report& report, const Memcpy& copy, const MemcpyValidation& validation)
{
    Json units = Json::object();
    for (const MemcpyField field : copy.fields())
        units[memcpyFieldName(copy, field)] = memcpyFieldUnit(copy, field) + "s";
    Json json{{"call", memcpyCallName(copy)},
              {"valid", validation.isValid()},
              {"arguments", copyArgumentsJson(copy)},
              {"units", units}};
    report.line("{:<10} {} from {} to {}\n{:<10} {}", "copy", memcpyCallName(copy), memcpyEndName(copy, kMemcpySource),
                memcpyEndName(copy, kMemcpyTarget), "", memcpyArgumentsText(copy));
    if (validation.isValid()) {
        const std::vector<std::string> covered = memcpyCoverageText(copy);
        json.update({{"bytes", copiedBytes(copy)}, {"covers", covered}});
        report.line("{:<10} {}", "covers", join(covered, fmt::format("\n{:<11}", "")));
    }
    for (size_t end = 0; end < 2 && validation.isValid() && copiedBytes(copy) > 0; ++end) {
        const MemcpySpan span = touchedSpan(copy, end);
        json[end == kMemcpySource ? "source" : "destination"] = {{"first_byte", span.first}, {"last_byte", span.last}};
    }
    report.json()["copy"] = json;
}

void reportRightCopies(Report& report, const Memcpy& copy, const MemcpyValidation& validation)
{
    if (const std::optional<Memcpy>& fixed = validation.fixed) {
        const size_t buffer = bufferSizeOf(*fixed);
        report.json()["copy"]["fixed"] = copyArgumentsJson(*fixed);
        report.json()["copy"]["fixed_buffer_size"] = buffer > 0 ? Json(buffer) : Json();
        report.line("{:<10} {}{}", "fixed", memcpyArgumentsText(*fixed),
                    buffer != bufferSizeOf(copy) ? fmt::format(", with a buffer of {} bytes", buffer) : "");
    }
    Json calls = Json::array();
    for (const Memcpy& whole : wholeLevelCopies(copy)) {
        report.line("{:<10} {}: {}", calls.size() == 0 ? "whole" : "", memcpyCallName(whole),
                    memcpyArgumentsText(whole));
        calls.push_back({{"call", memcpyCallName(whole)}, {"arguments", copyArgumentsJson(whole)}});
    }
    report.json()["copy"]["whole_level"] = calls;
}

} // namespace tb::cli
