#include "bench/Conclusion.h"

#include "device/Allocation.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Less than this is within the noise between runs.
constexpr double kNotable = 1.05;

std::string arrayInWords(const CopyRun& run, bool isOnShow)
{
    if (isOnShow)
        return fmt::format("this array ({})", run.focus);
    return fmt::format("{} ({})", run.arrayName.empty() ? "the timed array" : "the array " + run.arrayName, run.focus);
}

std::string paybackText(const CopyResult& pinned, const CopyResult& pageable)
{
    const double uploads = std::ceil(pinned.pinningSeconds / (pageable.wall.median - pinned.wall.median));
    return fmt::format("takes {} and pays back after {}", formatSeconds(pinned.pinningSeconds),
                       counted(static_cast<size_t>(std::max(uploads, 1.0)), "upload"));
}

void concludeOnHostMemory(const CopyRun& run, const CopyResult& best, bool hasRivals, const std::string& array,
                          std::vector<std::string>& sentences)
{
    const CopyEnd kind = best.route.source;
    const CopyResult* plain = run.hostCopy(CopyEnd::Pageable, Traffic::Upload);
    if (plain == nullptr || plain == &best) {
        sentences.push_back(fmt::format("For {}, {} memory uploads at {:.1f} GB/s{}.", array, copyEndName(kind),
                                        best.rate(),
                                        hasRivals ? ", and no other kind that was timed is notably faster" : ""));
    } else {
        sentences.push_back(fmt::format("For {}, {} memory uploads {:.1f}x as fast as pageable memory, "
                                        "{:.1f} against {:.1f} GB/s; pinning it {}.",
                                        array, copyEndName(kind), best.rate() / plain->rate(), best.rate(),
                                        plain->rate(), paybackText(best, *plain)));
        const CopyResult* registered = run.hostCopy(CopyEnd::Registered, Traffic::Upload);
        if (registered != nullptr && registered != &best && registered->rate() > plain->rate() * kNotable)
            sentences.push_back(
                fmt::format("Registering memory that you already have {}.", paybackText(*registered, *plain)));
        const CopyResult* down = run.hostCopy(kind, Traffic::ReadBack);
        if (const CopyResult* plainDown = run.hostCopy(CopyEnd::Pageable, Traffic::ReadBack);
            down != nullptr && plainDown != nullptr)
            sentences.push_back(fmt::format("Readbacks into {} memory are {:.1f}x as fast.", copyEndName(kind),
                                            down->rate() / plainDown->rate()));
    }
    if (run.link)
        sentences.push_back(fmt::format("The upload takes {:.0f}% of what {} carries.",
                                        best.rate() / run.link->gigabytesPerSecond() * 100, run.link->name()));
    for (const CopyEnd ours : {CopyEnd::Staged, CopyEnd::Threaded}) {
        if (const CopyResult* found = run.hostCopy(ours, Traffic::Upload))
            sentences.push_back(fmt::format("Texelbench's {} path uploads pageable memory at {:.1f} GB/s.",
                                            copyEndName(ours), found->rate()));
    }
}

void concludeOnChain(const CopyRun& run, const CopyResult& levelZero, std::vector<std::string>& sentences)
{
    if (const CopyResult* chain = run.chainAtFocus(levelZero.route))
        sentences.push_back(fmt::format("All {} mip levels ({}) upload from {} memory in {} at {:.1f} GB/s; level 0 "
                                        "alone takes {}.",
                                        chain->levels, formatBytes(chain->bytes), copyEndName(chain->route.source),
                                        formatSeconds(chain->wall.median), chain->rate(),
                                        formatSeconds(levelZero.wall.median)));
}

void concludeOnStreams(const CopyRun& run, std::vector<std::string>& sentences)
{
    const StreamsResult* best = nullptr;
    for (const StreamsResult& each : run.concurrency) {
        if (each.traffic == Traffic::Upload && each.streams > 1 && (best == nullptr || each.gain > best->gain))
            best = &each;
    }
    if (best != nullptr)
        sentences.push_back(best->gain > kNotable
                                ? fmt::format("{} streams upload {:.2f}x as fast as one.", best->streams, best->gain)
                                : "More streams do not speed up an upload.");
    if (const auto both = std::ranges::find(run.concurrency, Traffic::Both, &StreamsResult::traffic);
        both != run.concurrency.end())
        sentences.push_back(
            both->gain > kNotable
                ? fmt::format("An upload and a readback at once are {:.2f}x as fast as in turn.", both->gain)
                : "An upload and a readback at once are no faster than in turn.");
}

} // namespace

Conclusion conclude(const CopyRun& run, bool isOnShow)
{
    if (!run.isVerified())
        return {{"Some copies delivered wrong data, so these times mean nothing."}};
    std::vector<const CopyResult*> uploads;
    double fastest = 0;
    for (const CopyEnd kind : {CopyEnd::Pageable, CopyEnd::Pinned, CopyEnd::Registered, CopyEnd::WriteCombined}) {
        if (const CopyResult* found = run.hostCopy(kind, Traffic::Upload)) {
            uploads.push_back(found);
            fastest = std::max(fastest, found->rate());
        }
    }
    Conclusion conclusion;
    if (run.emulated)
        conclusion.sentences.emplace_back("These are host copies, not a GPU's.");
    if (const auto best =
            std::ranges::find_if(uploads, [&](const CopyResult* each) { return each->rate() * kNotable >= fastest; });
        best != uploads.end()) {
        conclusion.winner = memoryOf((*best)->route.source);
        concludeOnHostMemory(run, **best, uploads.size() > 1, arrayInWords(run, isOnShow), conclusion.sentences);
        concludeOnChain(run, **best, conclusion.sentences);
    }
    concludeOnStreams(run, conclusion.sentences);
    return conclusion;
}

} // namespace tb
