#include "userkernel/UserKernel.h"

#include "base/Checked.h"
#include "base/ChildProcess.h"
#include "edits/MipFollowing.h"
#include "model/Geometry.h"
#include "sampler/SamplerRules.h"
#include "userkernel/KernelJob.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace tb {
namespace {

constexpr std::string_view kNoRunner =
    "This Texelbench was built without CUDA's NVRTC, or its texelbench-kernel-runner is missing.";

size_t returnedRoom(const Region& piece)
{
    return checkedProduct(piece.size.width, piece.size.height, piece.size.depth, kReturnedTexelBytes);
}

Result<KernelReply> askRunner(const KernelJob& job, const MemoryFile& texels, KernelReport& report, Progress& progress)
{
    const std::filesystem::path runner = findCompanion(kKernelRunner);
    if (runner.empty())
        return fail(ErrorKind::MissingDevice, "{}", kNoRunner);
    const MemoryFile message = TB_TRY(MemoryFile::create());
    const MemoryFile output = TB_TRY(MemoryFile::create());
    TB_TRY(message.setText(toJson(job)));
    const Launch launch{{runner},
                        {},
                        {{STDOUT_FILENO, output.descriptor()},
                         {STDERR_FILENO, output.descriptor()},
                         {kKernelMessageDescriptor, message.descriptor()},
                         {kKernelTexelsDescriptor, texels.descriptor()}}};
    const Exit exit = TB_TRY(runChildProcess(launch, progress));
    report.output = output.text(64 * kKiB);
    if (exit.signal == SIGALRM)
        return fail(ErrorKind::KernelFailed, "It did not finish within {} s, and was stopped. Nothing has changed.",
                    job.secondsAllowed);
    if (exit.signal == SIGPROF)
        return fail(ErrorKind::KernelFailed, "It did not compile within {} s.", kCompilerSeconds);
    if (exit.signal != 0 || exit.status != 0)
        return fail(ErrorKind::DeviceError, "Its process ended with {} {}. {}", exit.signal != 0 ? "signal" : "status",
                    exit.signal + exit.status, report.output.substr(0, 500));

    KernelReply reply = TB_TRY(kernelReplyFromJson(message.text(64 * kMiB)));
    if (reply.error)
        return Failure(*reply.error);
    report.messages = parseCompilerLog(reply.log);
    if (!reply.compiled && std::ranges::none_of(report.messages, &CompilerMessage::isError))
        report.messages.push_back({0, true, std::string(trimmed(reply.log))});
    return reply;
}

Failure compileFailure(const UserKernel& kernel, const KernelReport& report)
{
    std::vector<std::string> lines;
    for (const CompilerMessage& message : report.messages) {
        if (message.isError)
            lines.push_back(message.line > 0 ? fmt::format("{}:{}: {}", kernel.name, message.line, message.text)
                                             : message.text);
    }
    return fail(ErrorKind::KernelFailed, "It does not compile.\n{}", join(lines, "\n"));
}

/// Floats mean what they would if the target were read as tex0 is, so that returning a fetch changes nothing.
ValueHandling handlingOfReturned(Format returned, Format target, const UserKernel& kernel, const Texture& first)
{
    ValueHandling values;
    if (!texel::isFloat(returned.encoding()))
        return values;
    const Format viewed = viewedResource(first.descriptor(), kernel.sampler).format;
    values.options.normalize = texel::isInteger(target.encoding()) && !readsIntegers(target, kernel.sampler);
    if (target.row().srgb || (srgbChannels(viewed, kernel.sampler) > 0 && srgbChannels(target, kernel.sampler) > 0)) {
        values.tags = pictureTags(ColorSpace::Linear);
        values.target = pictureTags();
    }
    return values;
}

/// One run of a kernel, from copying its inputs to storing what it returned.
class KernelRun {
public:
    KernelRun(const UserKernel& kernel, const Texture& first, Device& device, Progress& progress)
        : m_kernel(kernel), m_first(first), m_device(device), m_progress(progress)
    {
    }

    Result<void> compute(const Descriptor& target, const Regions& regions, const KernelListener& listener)
    {
        KernelReport report;
        const Result<void> outcome = plan(target, regions).and_then([&] { return run(report); });
        listener(report);
        return attempting("run the kernel", outcome);
    }

    Result<void> store(Array& target, const Tags& tags, Notes& notes)
    {
        m_progress.beginStage("Storing the result");
        PixelWork work(m_device, m_progress);
        work.measureCompression();
        ValueHandling values = handlingOfReturned(m_reply.returned, target.format(), m_kernel, m_first);
        // The tags say only how YUV is stored here; what the values mean is the kernel's affair.
        values.tags.yuvMatrix = tags.yuvMatrix;
        values.tags.yuvRange = tags.yuvRange;
        size_t offset = m_inputBytes;
        for (const Region& piece : m_job.pieces) {
            const ArrayPtr returned = TB_TRY(work.temporary(m_reply.returned, piece.size));
            TB_TRY(m_device.upload(wholeLevel(*returned),
                                   m_texels.bytes().subspan(offset, packedBytes(m_reply.returned, piece.size)),
                                   {.logged = false}));
            TB_TRY(work.transform(wholeLevel(*returned), {&target, piece}, values));
            offset += returnedRoom(piece);
        }
        work.noteLosses(target.format(), notes);
        return {};
    }

private:
    Result<void> plan(const Descriptor& target, const Regions& regions)
    {
        if (const std::string why = whyNoUserKernels(m_device.info()); !why.empty())
            return fail(ErrorKind::MissingDevice, "{}", why);
        m_inputs = {{m_first.array, m_kernel.sampler}};
        m_inputs.insert(m_inputs.end(), m_kernel.others.begin(), m_kernel.others.end());
        std::vector<KernelTexture> textures;
        for (const UserKernel::Input& input : m_inputs) {
            const size_t number = textures.size();
            const Descriptor& descriptor = input.array->descriptor();
            textures.push_back({descriptor, fittedTo(descriptor, {input.sampler}).sampler});
            if (!usesTexture(m_kernel.source, number))
                continue;
            TB_TRY(attempting(fmt::format("make tex{}", number), checkSampling(descriptor, {input.sampler})));
            m_job.textures[number] = textures.back();
            m_inputBytes += arrayBytes(descriptor);
        }
        m_job.source = completeKernelSource(m_kernel.source, textures, target);
        m_job.device = m_device.info().id;
        m_job.secondsAllowed = m_kernel.secondsAllowed;
        m_job.target = target;
        const size_t texelsPerPiece = 256 * kMiB / kReturnedTexelBytes;
        for (const Region& region : regions) {
            TB_TRY(checkTexels(target, region));
            for (const Slab& slab : splitIntoSlabs({Encoding::U8, 1}, region, texelsPerPiece))
                m_job.pieces.push_back(slab.region);
        }
        return {};
    }

    Result<void> run(KernelReport& report)
    {
        size_t bytes = m_inputBytes;
        for (const Region& piece : m_job.pieces)
            bytes = checkedAdd(bytes, returnedRoom(piece));
        const MemoryFile texels = TB_TRY(MemoryFile::create(bytes));
        m_texels = TB_TRY(texels.map());
        MutableBytes rest = m_texels.bytes();
        for (const auto& [number, texture] : m_job.textures) {
            for (const Region& level : wholeArray(texture.descriptor)) {
                const size_t levelBytes = packedBytes(texture.descriptor.format, level.size);
                TB_TRY(m_device.readBack({m_inputs[number].array.get(), level}, rest.first(levelBytes),
                                         {.logged = false}));
                rest = rest.subspan(levelBytes);
            }
        }
        m_progress.beginStage("Running the kernel");
        m_reply = TB_TRY(askRunner(m_job, texels, report, m_progress));
        if (!m_reply.compiled)
            return compileFailure(m_kernel, report);
        report.seconds = m_reply.seconds;
        return {};
    }

    const UserKernel& m_kernel;
    const Texture& m_first;
    Device& m_device;
    Progress& m_progress;
    std::vector<UserKernel::Input> m_inputs;
    size_t m_inputBytes = 0;
    KernelJob m_job;
    KernelReply m_reply;
    HostBuffer m_texels;
};

} // namespace

std::string whyNoUserKernels(const DeviceInfo& device)
{
    if (device.backend != "cuda")
        return fmt::format("A kernel needs a CUDA GPU, and the array is on the device {}.", device.id);
    return findCompanion(kKernelRunner).empty() ? std::string(kNoRunner) : std::string();
}

Result<void> KernelEdit::apply(Change& change) const
{
    const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
    KernelRun run(kernel, change.texture(), change.device(), change.progress());
    TB_TRY(run.compute(change.descriptor(), target.regions, [&](const KernelReport& ran) { *report = ran; }));
    TB_TRY(change.willWrite(target.regions));
    TB_TRY(run.store(change.array(), change.texture().tags, change.notes()));
    PixelWork work(change.device(), change.progress());
    return target.mipsFollow ? followInMips(change, target.regions, work) : Result<void>();
}

Result<Texture> runIntoNewArray(const UserKernel& kernel, const Texture& first, const Descriptor& descriptor,
                                const KernelListener& listener, Notes& notes, Device& device, Progress& progress)
{
    const ArrayPtr array = TB_TRY(device.create(descriptor));
    Tags tags = convertedTags(first.tags, first.array->format(), descriptor.format, {.keepValues = true});
    tags.source = {};
    if (descriptor.size() != first.descriptor().size())
        tags = withoutGrid(tags);
    if (kernel.sampler.srgb && srgbChannels(descriptor.format, kernel.sampler) == 0)
        tags = withTransfer(tags, {});
    KernelRun run(kernel, first, device, progress);
    TB_TRY(run.compute(array->descriptor(), wholeArray(array->descriptor()), listener));
    TB_TRY(run.store(*array, tags, notes));
    return Texture{array, tags};
}

Result<KernelReport> compileUserKernel(std::string_view source, std::span<const KernelTexture> textures,
                                       Progress& progress)
{
    KernelJob job{.target = textures.front().descriptor};
    job.source = completeKernelSource(source, textures, job.target);
    const MemoryFile noTexels = TB_TRY(MemoryFile::create());
    KernelReport report;
    TB_TRY(askRunner(job, noTexels, report, progress));
    return report;
}

} // namespace tb
