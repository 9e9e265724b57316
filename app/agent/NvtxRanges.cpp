// NVTX loads this library and calls InitializeInjectionNvtx2, because NVTX_INJECTION64_PATH names it. CUPTI could
// report ranges too, but not those that begin before CUDA does.
#include "app/agent/NvtxRanges.h"

#if __has_include(<nvtx3/nvToolsExt.h>)

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <climits>
#include <cwchar>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace tb::agent {
namespace {

using RangePtr = std::shared_ptr<NvtxRange>;

struct OpenRanges {
    std::mutex mutex;
    /// For each thread that has any, with their domains.
    std::map<std::thread::id, std::vector<std::pair<const void*, RangePtr>>> pushed;
    std::map<nvtxRangeId_t, RangePtr> started;
    nvtxRangeId_t lastId = 0;
    std::set<std::string> texts; ///< The handle of a domain or of a registered text points to one.

    RangePtr current() const
    {
        const auto own = pushed.find(std::this_thread::get_id());
        return own != pushed.end() ? own->second.back().second : started.empty() ? nullptr : started.rbegin()->second;
    }
};

/// Never destroyed, since the program may end a range at the very end.
OpenRanges& openRanges()
{
    static auto* const ranges = new OpenRanges;
    return *ranges;
}

std::string nameOf(const char* text)
{
    return text != nullptr ? text : "";
}

std::string nameOf(const wchar_t* text)
{
    std::string name;
    std::mbstate_t state{};
    for (char bytes[MB_LEN_MAX]; text != nullptr && *text != 0; ++text) {
        const size_t count = std::wcrtomb(bytes, *text, &state);
        name += count <= sizeof bytes ? std::string(bytes, count) : "?";
    }
    return name;
}

std::string nameOf(const nvtxEventAttributes_t* attributes)
{
    const int type = attributes != nullptr ? attributes->messageType : NVTX_MESSAGE_UNKNOWN;
    if (type == NVTX_MESSAGE_TYPE_REGISTERED && attributes->message.registered != nullptr)
        return *reinterpret_cast<const std::string*>(attributes->message.registered);
    return type == NVTX_MESSAGE_TYPE_ASCII     ? nameOf(attributes->message.ascii)
           : type == NVTX_MESSAGE_TYPE_UNICODE ? nameOf(attributes->message.unicode)
                                               : "";
}

RangePtr rangeWithin(const RangePtr& parent, std::string name)
{
    // Ranges that are never ended would otherwise make a chain without end.
    constexpr int kDeepest = 32;
    const RangePtr& outer = parent && parent->depth == kDeepest ? parent->parent : parent;
    return std::make_shared<NvtxRange>(NvtxRange{std::move(name), outer, outer ? outer->depth + 1 : 0});
}

template <class Name>
int pushIn(const void* domain, const Name* name)
{
    OpenRanges& ranges = openRanges();
    const std::scoped_lock lock(ranges.mutex);
    const RangePtr range = rangeWithin(ranges.current(), nameOf(name));
    ranges.pushed[std::this_thread::get_id()].emplace_back(domain, range);
    return NVTX_NO_PUSH_POP_TRACKING;
}

int popIn(const void* domain)
{
    OpenRanges& ranges = openRanges();
    const std::scoped_lock lock(ranges.mutex);
    auto& stack = ranges.pushed[std::this_thread::get_id()];
    const auto last =
        std::find_if(stack.rbegin(), stack.rend(), [&](const auto& each) { return each.first == domain; });
    if (last != stack.rend())
        stack.erase(std::next(last).base());
    if (stack.empty())
        ranges.pushed.erase(std::this_thread::get_id());
    return NVTX_NO_PUSH_POP_TRACKING;
}

template <class Name>
nvtxRangeId_t startIn(const void* /*domain*/, const Name* name)
{
    OpenRanges& ranges = openRanges();
    const std::scoped_lock lock(ranges.mutex);
    // Such ranges may overlap, and so are not taken to lie within each other.
    const bool hasPushed = ranges.pushed.contains(std::this_thread::get_id());
    const RangePtr range = rangeWithin(hasPushed ? ranges.current() : nullptr, nameOf(name));
    ranges.started[++ranges.lastId] = range;
    return ranges.lastId;
}

void endIn(const void* /*domain*/, nvtxRangeId_t id)
{
    const std::scoped_lock lock(openRanges().mutex);
    openRanges().started.erase(id);
}

template <class Name>
const void* registerIn(const void* /*domain*/, const Name* name)
{
    const std::scoped_lock lock(openRanges().mutex);
    return &*openRanges().texts.insert(nameOf(name)).first;
}

/// The same function for the default domain.
template <auto Function, class... Arguments>
auto undomained(Arguments... arguments)
{
    return Function(nullptr, arguments...);
}

bool install(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module,
             std::initializer_list<std::pair<unsigned, NvtxFunctionPointer>> functions)
{
    NvtxFunctionTable table = nullptr;
    unsigned size = 0;
    if (callbacks.GetModuleFunctionTable(module, &table, &size) == 0)
        return false;
    for (const auto& [index, function] : functions) {
        if (index < size && table[index] != nullptr)
            *table[index] = function;
    }
    return true;
}

template <class Function>
NvtxFunctionPointer entry(Function* function)
{
    return reinterpret_cast<NvtxFunctionPointer>(function);
}

bool installAll(const NvtxExportTableCallbacks& callbacks)
{
    using Attributes = nvtxEventAttributes_t;
    install(callbacks, NVTX_CB_MODULE_CORE2,
            {{NVTX_CBID_CORE2_DomainRangePushEx, entry(pushIn<Attributes>)},
             {NVTX_CBID_CORE2_DomainRangePop, entry(popIn)},
             {NVTX_CBID_CORE2_DomainRangeStartEx, entry(startIn<Attributes>)},
             {NVTX_CBID_CORE2_DomainRangeEnd, entry(endIn)},
             {NVTX_CBID_CORE2_DomainRegisterStringA, entry(registerIn<char>)},
             {NVTX_CBID_CORE2_DomainRegisterStringW, entry(registerIn<wchar_t>)},
             {NVTX_CBID_CORE2_DomainCreateA, entry(undomained<registerIn<char>, const char*>)},
             {NVTX_CBID_CORE2_DomainCreateW, entry(undomained<registerIn<wchar_t>, const wchar_t*>)}});
    return install(callbacks, NVTX_CB_MODULE_CORE,
                   {{NVTX_CBID_CORE_RangePushEx, entry(undomained<pushIn<Attributes>, const Attributes*>)},
                    {NVTX_CBID_CORE_RangePushA, entry(undomained<pushIn<char>, const char*>)},
                    {NVTX_CBID_CORE_RangePushW, entry(undomained<pushIn<wchar_t>, const wchar_t*>)},
                    {NVTX_CBID_CORE_RangePop, entry(undomained<popIn>)},
                    {NVTX_CBID_CORE_RangeStartEx, entry(undomained<startIn<Attributes>, const Attributes*>)},
                    {NVTX_CBID_CORE_RangeStartA, entry(undomained<startIn<char>, const char*>)},
                    {NVTX_CBID_CORE_RangeStartW, entry(undomained<startIn<wchar_t>, const wchar_t*>)},
                    {NVTX_CBID_CORE_RangeEnd, entry(undomained<endIn, nvtxRangeId_t>)}});
}

} // namespace

RangePtr currentRange()
{
    const std::scoped_lock lock(openRanges().mutex);
    return openRanges().current();
}

} // namespace tb::agent

// NOLINTNEXTLINE(readability-identifier-naming): NVTX chooses the name
extern "C" __attribute__((visibility("default"))) int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t getExportTable)
{
    const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(getExportTable(NVTX_ETID_CALLBACKS));
    return static_cast<int>(callbacks != nullptr && tb::agent::installAll(*callbacks));
}

#else

std::shared_ptr<tb::agent::NvtxRange> tb::agent::currentRange()
{
    return nullptr;
}

#endif
