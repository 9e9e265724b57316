#pragma once

#include "base/Error.h"
#include "io/CaptureSettings.h"
#include "model/Descriptor.h"

#include <nlohmann/json.hpp>

// What the capture agent and its readers agree on. docs/capture.md describes the folder.
namespace tb {

constexpr int kCaptureVersion = 1;
constexpr const char* kCaptureIndexName = "capture.json";
constexpr const char* kCaptureArraysName = "arrays";
constexpr const char* kCaptureLayoutsName = "layouts.json";
constexpr const char* kCaptureUsageName = "used-bytes";
constexpr std::string_view kCaptureLogPrefix = "events-";
/// The names of the logs and of the snapshots, for entriesMatching().
constexpr const char* kCaptureLogPattern = "events-+([0-9])-+([0-9]).jsonl";
constexpr const char* kCaptureSnapshotPattern = "+([0-9a-f]).@(ktx2|raw|raw.json|npy|safetensors|buffer)";
/// Names the folder for the agent, which finds its settings in the index.
constexpr const char* kCaptureVariable = "TEXELBENCH_CAPTURE";

/// The library would cast any float to an integer, which is undefined beyond the integer's range.
template <class T, class = void>
struct RecordSerializer : nlohmann::adl_serializer<T> {};

template <std::integral T>
struct RecordSerializer<T, void> : nlohmann::adl_serializer<T> {
    template <class Record>
    static void from_json(const Record& record, T& number) // NOLINT(readability-identifier-naming): the library's name.
    {
        if (record.is_number_float())
            throw Record::type_error::create(302, "A whole number is expected.", &record);
        nlohmann::adl_serializer<T>::from_json(record, number);
    }
};

using CaptureRecord = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                                           std::uint64_t, double, std::allocator, RecordSerializer>;

inline CaptureRecord settingsRecord(const CaptureSettings& s)
{
    return {{"uploads", s.afterUploads}, {"kernels", s.afterKernels},     {"destruction", s.beforeDestruction},
            {"pattern", s.kernels},      {"first_launch", s.firstLaunch}, {"end_launch", s.endLaunch},
            {"budget", s.budget},        {"patience", s.patience},        {"until_nan", s.untilNan}};
}

/// Throws where a field is missing.
inline CaptureSettings settingsOfRecord(const CaptureRecord& r)
{
    return {r.at("uploads"),    r.at("kernels"), r.at("destruction"), r.at("pattern"),  r.at("first_launch"),
            r.at("end_launch"), r.at("budget"),  r.at("patience"),    r.at("until_nan")};
}

/// With the driver's numbers, so that it holds any mistake that a program makes.
inline CaptureRecord descriptorRecord(Extent extent, unsigned format, unsigned channels, Flags flags,
                                      size_t mipLevels = 0)
{
    return {{"width", extent.width}, {"height", extent.height}, {"depth", extent.depth},  {"format", format},
            {"channels", channels},  {"flags", flags},          {"mip_levels", mipLevels}};
}

/// Throws where a field is missing. A record of linear memory also has "memory", "pitch" and "offset".
inline Result<Descriptor> descriptorOfRecord(const CaptureRecord& record)
{
    const auto value = record.at("format").get<std::uint32_t>();
    const auto row = std::ranges::find(formatTable(), value, &FormatRow::driverValue);
    if (row == formatTable().end())
        return fail(ErrorKind::IllegalDescriptor, "{:#x} is no CUarray_format.", value);
    Descriptor descriptor{record.at("width"), record.at("height"),
                          record.at("depth"), Format(*row, record.at("channels").get<int>()),
                          record.at("flags"), record.at("mip_levels")};
    if (record.contains("memory"))
        descriptor.memory = record["memory"] == "linear" ? Memory::Linear : Memory::Pitched;
    descriptor.pitch = record.value("pitch", size_t{0});
    descriptor.offset = record.value("offset", size_t{0});
    return descriptor;
}

} // namespace tb
