#include "userkernel/KernelJob.h"

#include "io/ArrayDescription.h"
#include "model/ModelFields.h"

namespace tb {
namespace {

template <class Message>
Result<Message> readMessage(std::string_view text)
{
    Result<Message> message = fieldsFromJson<Message>(text);
    if (message)
        return message;
    return fail(ErrorKind::DeviceError,
                "{} is not of this build of Texelbench. Install them together. Its message cannot be read. {}",
                kKernelRunner, message.error().cause);
}

} // namespace

static void listFields(Fields& field, Descriptor& descriptor)
{
    ArrayDescription description{descriptor, {}};
    field.visit(description);
    descriptor = description.descriptor;
}

static void listFields(Fields& field, Region& region)
{
    field.required("level", region.level);
    field.required("x", region.x);
    field.required("y", region.y);
    field.required("z", region.z);
    field.required("width", region.size.width);
    field.required("height", region.size.height);
    field.required("depth", region.size.depth);
}

static void listFields(Fields& field, std::pair<size_t, KernelTexture>& texture)
{
    field.required("number", texture.first);
    field.required("array", texture.second.descriptor);
    field.required("sampler", texture.second.sampler);
}

static void listFields(Fields& field, KernelJob& job)
{
    std::vector<std::pair<size_t, KernelTexture>> textures(job.textures.begin(), job.textures.end());
    field.required("source", job.source);
    field.required("device", job.device);
    field.required("seconds", job.secondsAllowed);
    field.required("target", job.target);
    field.required("textures", textures);
    field.required("pieces", job.pieces);
    job.textures.insert(textures.begin(), textures.end());
}

static void listFields(Fields& field, Error& error)
{
    auto kind = static_cast<std::uint8_t>(error.kind);
    field.required("kind", kind);
    field.required("cause", error.cause);
    field.required("attempt", error.attempt);
    error.kind = static_cast<ErrorKind>(kind);
}

static void listFields(Fields& field, KernelReply& reply)
{
    field.required("compiled", reply.compiled);
    field.required("log", reply.log);
    field("error", reply.error);
    field.required("returned", reply.returned);
    field.required("seconds", reply.seconds);
}

std::string toJson(const KernelJob& job)
{
    return fieldsToJson(job).dump();
}

std::string toJson(const KernelReply& reply)
{
    return fieldsToJson(reply).dump();
}

Result<KernelJob> kernelJobFromJson(std::string_view text)
{
    return readMessage<KernelJob>(text);
}

Result<KernelReply> kernelReplyFromJson(std::string_view text)
{
    return readMessage<KernelReply>(text);
}

} // namespace tb
