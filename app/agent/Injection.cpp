// The driver loads this library and calls InitializeInjection, because CUDA_INJECTION64_PATH names it.
#include "app/agent/Calls.h"
#include "cuda/Compatibility.h"

#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <pthread.h>

namespace tb::agent {
namespace {

struct Subscription {
    std::string name;
    bool isPerThread;
    void (*handler)(const Call&);
};

/// Never destroyed, since the program's threads and exit handlers may call CUDA to the very end.
struct Agent {
    Recorder recorder;
    LaunchRecorder launches{recorder};
    std::map<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>, Subscription> subscriptions;
    /// Whoever holds it waits for the GPU only as long as the patience lasts, so a kernel that waits for another of the
    /// program's threads is held up and no more.
    std::recursive_mutex mutex;
};

Agent* agent = nullptr;
std::atomic<bool> isRecording = true;
thread_local bool isInside = false;
/// Of the driver call that this thread is in.
thread_local During runningCall = During::Nothing;

/// Runs under the lock, and keeps the agent's own calls, its exceptions and its errno from the program.
template <class Work>
void shielded(const Work& work)
{
    if (!isRecording || isInside)
        return;
    const std::scoped_lock lock(agent->mutex);
    if (!isRecording)
        return;
    isInside = true;
    const int programsErrno = errno;
    try {
        work();
        if (agent->recorder.log().hasEnded() && isRecording.exchange(false))
            agent->recorder.stop();
    } catch (const std::exception& error) {
        agent->recorder.log().noteUnrecorded(
            fmt::format("A call was not recorded, because the agent failed: {}.", error.what()));
    }
    errno = programsErrno;
    isInside = false;
}

void handle(const Subscription& subscription, const CUpti_CallbackData& data, bool isOfDriver)
{
    During during = During::Nothing;
    const Call call{agent->recorder, agent->launches, during, data, subscription.name, subscription.isPerThread};
    subscription.handler(call);
    if (isOfDriver && call.hasFailed())
        agent->launches.noticeFault(call.status());
    if (!call.isBeginning())
        return;
    runningCall = during;
    if (during == During::Locked)
        agent->mutex.lock();
    else if (during == During::Unwatched)
        agent->recorder.watcher().waiter().beginUnwatchedCall();
}

void CUPTIAPI onCallback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data)
{
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        return shielded([context = static_cast<const CUpti_ResourceData*>(data)->context] {
            agent->launches.forget(context);
            agent->recorder.forget(context);
        });
    }
    const auto found = isInside ? agent->subscriptions.end() : agent->subscriptions.find({domain, id});
    if (found == agent->subscriptions.end())
        return;
    // Before the lock, whose holder may be waiting for this.
    const During ended = std::exchange(runningCall, During::Nothing);
    if (ended == During::Unwatched)
        agent->recorder.watcher().waiter().endUnwatchedCall();
    shielded([&] {
        handle(found->second, *static_cast<const CUpti_CallbackData*>(data), domain == CUPTI_CB_DOMAIN_DRIVER_API);
    });
    if (ended == During::Locked)
        agent->mutex.unlock();
}

Handlers driverHandlers(const CaptureSettings& settings)
{
    Handlers all = settings.followsLaunches() || settings.afterUploads ? launchHandlers() : Handlers();
    for (Handlers more : {arrayHandlers(), memoryHandlers(), copyHandlers(), streamHandlers()})
        all.merge(more);
    return all;
}

void onExit()
{
    shielded([] {
        agent->launches.lookForFault();
        agent->recorder.ending("exit");
        agent->launches.lookForFault();
        isRecording = false;
    });
}

/// The program's own copy if it has loaded one, as PyTorch does, because two would compete.
void* loadCupti(const std::filesystem::path& path)
{
    void* loaded = dlopen(path.filename().c_str(), RTLD_NOW | RTLD_NOLOAD);
    return loaded != nullptr ? loaded : dlopen(path.c_str(), RTLD_NOW);
}

Result<void> subscribe(const std::string& cuptiPath)
{
    void* library = loadCupti(cuptiPath);
    if (library == nullptr)
        return fail(ErrorKind::MissingDevice, "CUPTI does not load in the program: {}.", dlerror());
#define TB_CUPTI(function) reinterpret_cast<decltype(&::function)>(dlsym(library, #function))
    const auto nameOf = TB_CUPTI(cuptiGetCallbackName);
    const auto enable = TB_CUPTI(cuptiEnableCallback);
    const auto begin = TB_CUPTI(cuptiSubscribe);
#undef TB_CUPTI
    CUpti_SubscriberHandle subscriber = nullptr;
    const CUptiResult result = begin != nullptr ? begin(&subscriber, onCallback, nullptr) : CUPTI_ERROR_NOT_COMPATIBLE;
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        return fail(ErrorKind::DeviceError,
                    "Another profiler holds CUPTI, which serves one tool at a time. Run the program without it.");
    if (result != CUPTI_SUCCESS) {
        const std::string why = cuda::whyDriverIsTooOld(driver().library);
        return fail(ErrorKind::DeviceError, "cuptiSubscribe gave error {}. {}", static_cast<int>(result),
                    why.empty() ? "Use the CUPTI of a toolkit that suits the driver." : why);
    }

    // By name, so that every version of a function is found, also those that are newer than our headers.
    constexpr CUpti_CallbackId kMostCallbacks = 2000;
    for (const auto& [domain, handlers] :
         {std::pair(CUPTI_CB_DOMAIN_DRIVER_API, driverHandlers(agent->recorder.settings())),
          {CUPTI_CB_DOMAIN_RUNTIME_API, runtimeHandlers()}}) {
        for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
            const char* found = nullptr;
            const std::string_view name = nameOf(domain, id, &found) == CUPTI_SUCCESS && found != nullptr ? found : "";
            if (const auto handler = handlers.find(name.substr(0, name.find('_'))); handler != handlers.end())
                agent->subscriptions[{domain, id}] = {handler->first, name.find("_pt") != std::string_view::npos,
                                                      handler->second};
        }
    }
    for (const auto& [key, subscription] : agent->subscriptions)
        enable(1, subscriber, key.first, key.second);
    enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    return {};
}

void start(const std::filesystem::path& folder)
{
    const CaptureRecord index = CaptureRecord::parse(std::ifstream(folder / kCaptureIndexName));
    agent = new Agent{{folder, settingsOfRecord(index.at("settings"))}};
    if (const Result<void> subscribed = subscribe(index.at("cupti")); !subscribed) {
        agent->recorder.log().add("refusal", {{"text", subscribed.error().cause}});
        return;
    }
    pthread_atfork(nullptr, nullptr, [] { isRecording = false; });
    std::atexit(onExit);
}

} // namespace
} // namespace tb::agent

// NOLINTNEXTLINE(readability-identifier-naming): the driver chooses the name
extern "C" __attribute__((visibility("default"))) int InitializeInjection()
{
    try {
        if (const char* folder = std::getenv(tb::kCaptureVariable); folder != nullptr && tb::agent::agent == nullptr)
            tb::agent::start(folder);
    } catch (const std::exception&) {
        // The folder is gone or damaged, so there is nowhere to record to. The program runs as it would without us.
        return 1;
    }
    return 1;
}
