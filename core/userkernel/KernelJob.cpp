#include "userkernel/KernelJob.h"

#include "base/JsonReader.h"
#include "io/ArrayDescription.h"
#include "io/SamplerJson.h"
#include "model/FormatNames.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

/// Source code need not be UTF-8.
std::string dumpLeniently(const nlohmann::json& json)
{
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Read>
auto readMessage(std::string_view text, const Read& read)
{
    return readJson(text, read).map_error([](const Error& error) {
        return fail(ErrorKind::DeviceError,
                    "{} is not of this build of Texelbench. Install them together. Its message cannot be read. {}",
                    kKernelRunner, error.cause)
            .value();
    });
}

} // namespace

std::string toJson(const KernelJob& job)
{
    nlohmann::json json{{"source", job.source},
                        {"device", job.device},
                        {"seconds", job.secondsAllowed},
                        {"target", arrayDescriptionToJson({job.target})},
                        {"textures", nlohmann::json::array()},
                        {"pieces", nlohmann::json::array()}};
    for (const auto& [number, texture] : job.textures)
        json["textures"].push_back(
            {number, arrayDescriptionToJson({texture.descriptor}), samplerToJson(texture.sampler)});
    for (const Region& r : job.pieces)
        json["pieces"].push_back({r.level, r.x, r.y, r.z, r.size.width, r.size.height, r.size.depth});
    return dumpLeniently(json);
}

Result<KernelJob> kernelJobFromJson(std::string_view text)
{
    return readMessage(text, [](const JsonField& json) -> Result<KernelJob> {
        KernelJob job;
        job.source = json.at("source").get<std::string>();
        job.device = json.at("device").get<std::string>();
        job.secondsAllowed = json.at("seconds").get<double>();
        job.target = json.at("target").parsed(arrayDescriptionFromJson).descriptor;
        for (const JsonField& entry : json.at("textures").items()) {
            KernelTexture& texture = job.textures[entry.at(0).get<size_t>()];
            texture.descriptor = entry.at(1).parsed(arrayDescriptionFromJson).descriptor;
            texture.sampler = entry.at(2).parsed(samplerFromJson);
        }
        for (const JsonField& piece : json.at("pieces").items()) {
            const auto n = [&](size_t index) { return piece.at(index).get<size_t>(); };
            job.pieces.push_back({n(0), n(1), n(2), n(3), {n(4), n(5), n(6)}});
        }
        return job;
    });
}

std::string toJson(const KernelReply& reply)
{
    nlohmann::json json{{"compiled", reply.compiled},
                        {"log", reply.log},
                        {"returned", reply.returned.name()},
                        {"seconds", reply.seconds}};
    if (reply.error)
        json["error"] = {reply.error->kind, reply.error->cause, reply.error->attempt};
    return dumpLeniently(json);
}

Result<KernelReply> kernelReplyFromJson(std::string_view text)
{
    return readMessage(text, [](const JsonField& json) -> Result<KernelReply> {
        const Format returned = json.at("returned").parsed([](std::string_view name) { return parseFormat(name); });
        KernelReply reply{json.at("compiled").get<bool>(),
                          json.at("log").get<std::string>(),
                          {},
                          returned,
                          json.at("seconds").get<double>()};
        if (json.contains("error")) {
            const JsonField error = json.at("error");
            reply.error = Error{static_cast<ErrorKind>(error.at(0).get<std::uint8_t>()), error.at(1).get<std::string>(),
                                error.at(2).get<std::string>()};
        }
        return reply;
    });
}

} // namespace tb
