#include "workflows/kernel/KernelJob.h"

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
auto readMessage(std::string_view text, const Read& read) -> decltype(read(nlohmann::json()))
{
    try {
        return read(nlohmann::json::parse(text));
    } catch (const nlohmann::json::exception&) {
        return fail(ErrorKind::DeviceError, "{} is not of this build of Texelbench. Install them together.",
                    kKernelRunner);
    }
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
    return readMessage(text, [](const nlohmann::json& json) -> Result<KernelJob> {
        KernelJob job{json.at("source"), json.at("device"), json.at("seconds")};
        job.target = TB_TRY(arrayDescriptionFromJson(json.at("target").get<std::string>())).descriptor;
        for (const nlohmann::json& entry : json.at("textures")) {
            KernelTexture& texture = job.textures[entry.at(0)];
            texture.descriptor = TB_TRY(arrayDescriptionFromJson(entry.at(1).get<std::string>())).descriptor;
            texture.sampler = TB_TRY(samplerFromJson(entry.at(2).get<std::string>()));
        }
        for (const nlohmann::json& n : json.at("pieces"))
            job.pieces.push_back({n.at(0), n.at(1), n.at(2), n.at(3), {n.at(4), n.at(5), n.at(6)}});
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
    return readMessage(text, [](const nlohmann::json& json) -> Result<KernelReply> {
        const Format returned = TB_TRY(parseFormat(json.at("returned").get<std::string>()));
        KernelReply reply{json.at("compiled"), json.at("log"), {}, returned, json.at("seconds")};
        if (json.contains("error"))
            reply.error = Error{json["error"].at(0), json["error"].at(1), json["error"].at(2)};
        return reply;
    });
}

} // namespace tb
