// Shows the buffers and CUDA arrays of a running program in Texelbench. C++17, for Linux, under the MIT licence.
// It needs no header of CUDA's and nothing to link, and it throws nothing of its own. Any thread may call it.
//
//     tb::show(pointer, {height, width}, "name", stream);
//     tb::show(pointer, tb::pitched({height, width}, pitch), "name");
//     tb::show(array, "name");
//     tb::edit(pointer, {height, width}, "name");
//
// docs/live.md is the manual, and docs/live-protocol.md describes what the namespace `detail` does.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cmath>
#include <complex>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
struct CUstream_st;
struct CUarray_st;
struct CUmipmappedArray_st;
struct cudaArray;
struct cudaMipmappedArray;
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tb {

inline constexpr const char* kClientVersion = "0.2.0";

enum class Type : std::uint8_t {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F8E4M3,
    F8E5M2,
    F16,
    BF16,
    F32,
    F64,
    C64,
    C128
};

/// How a tensor is read and drawn. What is left empty is guessed, or stays as the user has set it.
struct Options {
    std::string axes; ///< A letter for each axis, as in "nchw", with one for the parts of a vector type.
    std::optional<std::int64_t> step; ///< Its place in the plot. By default the calls for a name are counted from 0.
    bool wait = false;                ///< Return only when Texelbench has it, rather than drop it.
    std::string content;              ///< color, data, normal, labels or flow.
    std::string colormap;             ///< none, viridis, inferno, turbo, coolwarm or diverging.
    std::string scale;                ///< linear, log or symmetric.
    std::optional<std::pair<double, double>> range; ///< The black and the white point.
    std::optional<double> exposure;                 ///< In stops.
};

namespace detail {

template <class T>
struct IsComplex : std::false_type {};
template <class T>
struct IsComplex<std::complex<T>> : std::true_type {};

/// Types such as float4 and uchar3 have members of one type, of which the first is x.
template <class T, class = void>
struct PartOf {
    using Part = T;
};
template <class T>
struct PartOf<T, std::void_t<decltype(T::x)>> {
    using Part = decltype(T::x);
};

template <class T>
constexpr Type typeOf()
{
    constexpr int kWidth = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T)) / 2;
    if constexpr (std::is_same_v<T, bool>)
        return Type::Bool;
    else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8)
        return static_cast<Type>(static_cast<int>(std::is_signed_v<T> ? Type::I8 : Type::U8) + kWidth);
    else if constexpr (std::is_same_v<T, std::byte>)
        return Type::U8;
    else if constexpr (std::is_same_v<T, __half>)
        return Type::F16;
    else if constexpr (std::is_same_v<T, __nv_bfloat16>)
        return Type::BF16;
    else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>)
        return Type::F8E4M3;
    else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>)
        return Type::F8E5M2;
    else if constexpr (IsComplex<T>::value && sizeof(T) <= 16)
        return sizeof(T) == 8 ? Type::C64 : Type::C128;
    else {
        static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                      "Name the type: tb::Pointer(p, tb::Type::F32)");
        return sizeof(T) == 4 ? Type::F32 : Type::F64;
    }
}

/// Takes any integer, so that a list in braces may mix them.
struct Integer {
    template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
    Integer(T number) : value(static_cast<std::ptrdiff_t>(number))
    {
    }
    std::ptrdiff_t value;
};

} // namespace detail

/// A device, managed or host pointer with the type of its elements. The parts of a vector type become a last axis.
struct Pointer {
    template <class T, class Part = typename detail::PartOf<std::remove_cv_t<T>>::Part>
    Pointer(T* data)
        : address(data), type(detail::typeOf<Part>()), parts(partsOf(sizeof(T), sizeof(Part))),
          isWritable(!std::is_const_v<T>)
    {
    }
    Pointer(void* data, Type elements) : address(data), type(elements), isWritable(true) {}
    Pointer(const void* data, Type elements) : address(data), type(elements) {}

    const void* address;
    Type type;
    std::size_t parts = 1;
    bool isWritable = false;

private:
    static constexpr std::size_t partsOf(std::size_t whole, std::size_t part) { return whole / part; }
};

/// The length of each axis, slowest first: {height, width}. Without strides or a pitch, the elements follow each other.
struct Layout {
    Layout(std::initializer_list<detail::Integer> lengths)
    {
        for (const detail::Integer length : lengths)
            shape.push_back(length.value);
    }
    template <class List, class = decltype(std::declval<const List&>().begin())>
    Layout(const List& lengths)
    {
        for (const auto length : lengths)
            shape.push_back(static_cast<std::ptrdiff_t>(length));
    }

    std::vector<std::ptrdiff_t> shape;
    std::vector<std::ptrdiff_t> strides; ///< In elements of the pointer's type. They may be negative or 0.
    std::size_t pitch = 0;               ///< In bytes.
};

inline Layout strided(Layout layout, const Layout& strides)
{
    layout.strides = strides.shape;
    return layout;
}

/// Rows lie `pitch` bytes apart, as from cudaMallocPitch and cudaMalloc3D. A row is the last axis, or the last two
/// where the last is the channels: the axis c, or without named axes a third or later one of at most 4 numbers.
inline Layout pitched(Layout layout, std::size_t pitch)
{
    layout.pitch = pitch;
    return layout;
}

/// A cudaArray_t, a cudaMipmappedArray_t, or the driver's handle of either.
struct CudaArray {
    CudaArray(const cudaArray* array) : handle(array) {}
    CudaArray(const CUarray_st* array) : handle(array) {}
    CudaArray(const cudaMipmappedArray* array) : handle(array), isMipmapped(true) {}
    CudaArray(const CUmipmappedArray_st* array) : handle(array), isMipmapped(true) {}

    const void* handle;
    bool isMipmapped = false;
};

namespace detail {

// ---- Remarks and time

/// Prints each text once, and returns false.
inline bool note(const std::string& text)
{
    constexpr std::size_t kMostNotes = 100;
    static auto& said = *new std::set<std::string>;
    if (said.size() < kMostNotes && said.insert(text).second)
        std::fprintf(stderr, "texelbench: %s\n", text.c_str());
    return false;
}

inline std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

inline double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::string lowered(std::string text)
{
    for (char& letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

inline std::string wordsText(std::initializer_list<std::string> words)
{
    std::string text;
    for (const std::string& word : words)
        text.append(word).push_back('\0');
    return text;
}

template <class Number>
std::string listText(const std::vector<Number>& numbers)
{
    std::string text;
    for (const Number number : numbers) {
        std::array<char, 32> digits{};
        text.append(text.empty() ? "" : ",")
            .append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    }
    return text;
}

// ---- The driver, by the numbers and structures of cuda.h

using Address = std::uintptr_t;

/// Calls a function of libcuda, and gives its code: 0 for success. Arguments must have the function's own widths.
/// Only a program that has loaded the driver itself can have anything on a GPU.
template <class... Arguments>
int cu(std::string_view name, Arguments... arguments)
{
    constexpr int kNotInitialized = 3;
    static void* library = nullptr;
    static auto& functions = *new std::map<std::string_view, void*>;
    library = library != nullptr ? library : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr)
        return kNotInitialized;
    void*& function = functions[name];
    function = function != nullptr ? function : dlsym(library, std::string(name).c_str());
    return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : kNotInitialized;
}

inline std::string errorName(int code)
{
    const char* name = nullptr;
    return cu("cuGetErrorName", code, &name) == 0 ? name : "error " + std::to_string(code);
}

/// While it lives, our calls cannot spoil the capture of a graph on another stream.
class BesideCaptures {
public:
    BesideCaptures() { cu("cuThreadExchangeStreamCaptureMode", &m_mode); }
    BesideCaptures(const BesideCaptures&) = delete;
    BesideCaptures& operator=(const BesideCaptures&) = delete;
    ~BesideCaptures() { cu("cuThreadExchangeStreamCaptureMode", &m_mode); }

private:
    int m_mode = 2;
};

/// Makes the context of a stream current while it lives: that of the thread for the default stream, or else the GPU's
/// primary one. `gpu` is -1 for no GPU, and becomes the context's.
class Entered {
public:
    Entered(int& gpu, CUstream_st* stream)
    {
        void* context = nullptr;
        if (gpu < 0)
            return;
        const bool isDefault = reinterpret_cast<Address>(stream) <= 2;
        int current = gpu;
        const bool isFound = cu("cuStreamGetCtx", stream, &context) == 0 &&
                             (!isDefault || (cu("cuCtxGetDevice", &current) == 0 && current == gpu));
        m_retained = !isFound && cu("cuDevicePrimaryCtxRetain", &context, gpu) == 0 ? gpu : -1;
        m_isPushed = cu("cuCtxPushCurrent_v2", context) == 0;
        cu("cuCtxGetDevice", &gpu);
    }
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;
    ~Entered()
    {
        if (void* context = nullptr; m_isPushed)
            cu("cuCtxPopCurrent_v2", &context);
        if (m_retained >= 0)
            cu("cuDevicePrimaryCtxRelease_v2", m_retained);
    }

private:
    bool m_isPushed = false;
    int m_retained = -1;
};

/// True after a fault in a kernel, when no copy will finish any more.
inline bool hasFailed(int gpu)
{
    constexpr int kNotReady = 600;
    const BesideCaptures beside;
    const Entered entered(gpu, nullptr);
    const int code = cu("cuStreamQuery", static_cast<CUstream_st*>(nullptr));
    return code != 0 && code != kNotReady;
}

inline std::string uuidOf(int gpu)
{
    std::array<unsigned char, 16> bytes{};
    cu("cuDeviceGetUuid_v2", bytes.data(), gpu);
    std::string digits;
    for (const unsigned byte : bytes)
        digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    return digits;
}

/// CUDA_MEMCPY3D.
struct Copy3D {
    struct End {
        std::size_t x, y, z, level;
        int memoryType;
        const void* host;
        Address address;
        const void* array;
        void* reserved;
        std::size_t pitch, height;
    } from, to;
    std::size_t width, height, depth;

    static End linear(Address address, std::size_t pitch, std::size_t rows)
    {
        return {0, 0, 0, 0, 4, nullptr, address, nullptr, nullptr, pitch, rows};
    }
    static End of(const void* array) { return {0, 0, 0, 0, 3, nullptr, 0, array, nullptr, 0, 0}; }
};

// ---- What is shown, and how it gets into a slot

struct Request {
    std::string name;
    std::string layoutWords;  ///< The offset, type, shape and strides of a frame's description.
    std::string settingWords; ///< The rest of it.
    std::int64_t step = 0;
    std::size_t size = 0; ///< In the slot.
    int gpu = -1;
    CUstream_st* stream = nullptr;
    /// Copies to the slot at an address, or back from it. On a GPU it only queues that. Gives the driver's code.
    std::function<int(Address slot, bool isBack)> copy;
    bool isKept = false; ///< No later frame may take its slot.
    bool isEdit = false;
};

struct Axis {
    std::size_t stride; ///< In bytes, without its sign.
    std::size_t count;
    std::size_t index;
};

/// A run is a stretch of memory that is copied as it is, with the gaps between its elements. It spans the fastest axes.
struct Runs {
    std::size_t inner = 0; ///< How many of those.
    std::size_t width = 0;
    Axis rows{0, 1, 0};      ///< The runs that one call copies.
    std::vector<Axis> outer; ///< Those that take calls, fastest first.
    std::size_t calls = 1;
    double cost = 0; ///< Roughly, in nanoseconds.

    Runs(const std::vector<Axis>& axes, std::size_t spanned, std::size_t element, bool isOnGpu)
        : inner(spanned), width(element)
    {
        constexpr std::size_t kLargestPitch = 0x7fffffff;
        for (std::size_t at = 0; at < axes.size(); ++at) {
            if (at < inner)
                width += axes[at].stride * (axes[at].count - 1);
            else if (!outer.empty() && outer.back().stride * outer.back().count == axes[at].stride)
                outer.back().count *= axes[at].count;
            else
                outer.push_back(axes[at]);
        }
        if (isOnGpu && !outer.empty() && width <= outer.front().stride && outer.front().stride <= kLargestPitch) {
            rows = outer.front();
            outer.erase(outer.begin());
        }
        for (const Axis& axis : outer)
            calls *= axis.count;
        const double perRun = isOnGpu ? 2 + 0.005 * static_cast<double>(width) : 0.2 * static_cast<double>(width);
        cost = static_cast<double>(calls) * ((isOnGpu ? 5000 : 10) + static_cast<double>(rows.count) * perRun);
    }

    int copy(Address first, Address slot, bool isBack, bool isOnGpu, CUstream_st* stream) const
    {
        int code = 0;
        for (std::size_t call = 0; call < calls && code == 0; ++call, slot += rows.count * width) {
            Address own = first;
            std::size_t rest = call;
            for (const Axis& axis : outer)
                own += std::exchange(rest, rest / axis.count) % axis.count * axis.stride;
            Copy3D box{Copy3D::linear(own, rows.stride, rows.count), Copy3D::linear(slot, width, rows.count), width,
                       rows.count, 1};
            if (isBack)
                std::swap(box.from, box.to);
            if (!isOnGpu) // NOLINTNEXTLINE(performance-no-int-to-ptr)
                std::memcpy(reinterpret_cast<void*>(box.to.address), reinterpret_cast<void*>(box.from.address), width);
            else
                code = rows.count == 1 ? cu("cuMemcpyAsync", box.to.address, box.from.address, width, stream)
                                       : cu("cuMemcpy3DAsync_v2", &box, stream);
        }
        return code;
    }
};

inline std::size_t elementBytes(Type type)
{
    constexpr std::array<std::size_t, 17> kBytes{1, 1, 2, 4, 8, 1, 2, 4, 8, 1, 1, 2, 2, 4, 8, 8, 16};
    return kBytes[static_cast<std::size_t>(type)];
}

/// Gives the layout strides in bytes, and an axis for the parts of a vector type.
inline bool resolve(const Pointer& data, const std::string& axes, Layout& layout, const std::string& name)
{
    constexpr std::size_t kMostAxes = 64;
    std::vector<std::ptrdiff_t>& shape = layout.shape;
    const std::size_t rank = shape.size();
    if (rank >= kMostAxes || std::any_of(shape.begin(), shape.end(), [](std::ptrdiff_t length) { return length < 0; }))
        return note(name + " is not shown: its shape has a negative length, or too many axes.");
    if (!layout.strides.empty() && (layout.strides.size() != rank || layout.pitch != 0))
        return note(name + " is not shown: it needs one stride for each axis, or else a pitch.");
    const auto part = static_cast<std::ptrdiff_t>(elementBytes(data.type));
    const std::ptrdiff_t element = part * static_cast<std::ptrdiff_t>(data.parts);
    const bool endsWithChannels =
        data.parts == 1 && rank > 2 && (axes.empty() ? shape.back() <= 4 : axes.back() == 'c');
    const bool hasStrides = !layout.strides.empty();
    layout.strides.resize(rank);
    std::ptrdiff_t step = element;
    for (std::size_t axis = rank; axis-- > 0;) {
        if (layout.pitch != 0 && axis + (endsWithChannels ? 3 : 2) == rank &&
            std::exchange(step, static_cast<std::ptrdiff_t>(layout.pitch)) > static_cast<std::ptrdiff_t>(layout.pitch))
            return note(name + " is not shown: its pitch is less than a row. A pitch counts bytes.");
        layout.strides[axis] = hasStrides ? layout.strides[axis] * element : step;
        if (__builtin_mul_overflow(step, shape[axis], &step))
            return note(name + " is not shown: its size overflows.");
    }
    if (data.parts > 1) {
        shape.push_back(static_cast<std::ptrdiff_t>(data.parts));
        layout.strides.push_back(part);
    }
    if (!axes.empty() && axes.size() != shape.size())
        return note(name + " is not shown: the axes " + axes + " do not have one letter for each of " +
                    listText(shape) + ".");
    return true;
}

/// The ordinal of the GPU whose memory this is, or -1 for the host's. Empty where this process can read it from
/// neither.
inline std::optional<int> gpuOf(const void* address)
{
    constexpr int kOnDevice = 2;
    std::array<int, 3> attributes{2, 8, 9};
    int type = 0;
    int isManaged = 0;
    int ordinal = 0;
    std::array<void*, 3> values{&type, &isManaged, &ordinal};
    if (cu("cuPointerGetAttributes", 3U, attributes.data(), values.data(), reinterpret_cast<Address>(address)) == 0)
        return type == kOnDevice || isManaged != 0 ? ordinal : -1;
    // A forked child cannot ask the driver. The system refuses to write out what we would crash on.
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return -1;
    const bool isReadable = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return isReadable ? std::optional(-1) : std::nullopt;
}

/// An edit's plan touches no byte between the elements, so that it can write them back.
inline bool planTensor(const Pointer& data, Layout layout, const std::string& axisNames, Request& request)
{
    constexpr std::array kNames{"bool",   "u8",     "u16", "u32",  "u64", "i8",  "i16", "i32", "i64",
                                "f8e4m3", "f8e5m2", "f16", "bf16", "f32", "f64", "c64", "c128"};
    if (!resolve(data, axisNames, layout, request.name))
        return false;
    const bool isEmpty = std::count(layout.shape.begin(), layout.shape.end(), 0) > 0;
    if (data.address == nullptr && !isEmpty)
        return note(request.name + " is not shown: its pointer is null.");
    const std::optional<int> gpu = isEmpty ? -1 : gpuOf(data.address);
    if (!gpu)
        return note(request.name + " is not shown: its pointer is not valid here. A process that was forked after CUDA "
                                   "had started cannot use CUDA.");
    request.gpu = *gpu;

    std::vector<Axis> axes;
    auto first = reinterpret_cast<Address>(data.address);
    bool overlaps = false;
    for (std::size_t index = 0; index < layout.shape.size(); ++index) {
        std::ptrdiff_t& stride = layout.strides[index];
        stride = isEmpty || layout.shape[index] == 1 ? 0 : stride;
        overlaps = overlaps || (!isEmpty && stride == 0 && layout.shape[index] > 1);
        first += static_cast<Address>(std::min<std::ptrdiff_t>(stride, 0) * (layout.shape[index] - 1));
        if (stride != 0)
            axes.push_back(
                {static_cast<std::size_t>(std::abs(stride)), static_cast<std::size_t>(layout.shape[index]), index});
    }
    std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) { return a.stride < b.stride; });
    const std::size_t element = elementBytes(data.type);
    Runs runs(axes, 0, element, *gpu >= 0);
    for (std::size_t inner = 0, span = element; inner < axes.size();
         span += axes[inner].stride * (axes[inner].count - 1), ++inner) {
        overlaps = overlaps || axes[inner].stride < span;
        const Runs longer(axes, inner + 1, element, *gpu >= 0);
        if (request.isEdit ? runs.inner == inner && axes[inner].stride == span : longer.cost <= runs.cost)
            runs = longer;
    }
    if (request.isEdit && (overlaps || !data.isWritable))
        return note(request.name + " cannot be written, and so not edited: " +
                    (overlaps ? "several of its elements share their memory." : "its pointer is const."));

    request.size = runs.width;
    std::ptrdiff_t offset = 0;
    for (std::size_t at = 0; at < axes.size(); ++at) {
        std::ptrdiff_t& stride = layout.strides[axes[at].index];
        if (at >= runs.inner)
            stride = (stride < 0 ? -1 : 1) *
                     static_cast<std::ptrdiff_t>(std::exchange(request.size, request.size * axes[at].count));
        offset -= std::min<std::ptrdiff_t>(stride, 0) * (layout.shape[axes[at].index] - 1);
    }
    request.size = isEmpty ? 0 : request.size;
    request.layoutWords = wordsText({std::to_string(offset), kNames[static_cast<std::size_t>(data.type)],
                                     listText(layout.shape), listText(layout.strides)});
    request.copy = [runs, first, isEmpty, isOnGpu = *gpu >= 0, stream = request.stream](Address slot, bool isBack) {
        return isEmpty ? 0 : runs.copy(first, slot, isBack, isOnGpu, stream);
    };
    return true;
}

/// The bytes of a texel or of a block of 4x4, and the side of that. The bytes are 0 for YUV and unknown formats.
inline std::pair<std::size_t, std::size_t> elementOfFormat(unsigned format, std::size_t channels)
{
    switch (format) {
    case 0x01:
    case 0x08: return {channels, 1};
    case 0x02:
    case 0x09:
    case 0x10: return {2 * channels, 1};
    case 0x03:
    case 0x0a:
    case 0x20: return {4 * channels, 1};
    case 0x50: return {4, 1};
    case 0x91:
    case 0x92:
    case 0x97:
    case 0x98: return {8, 4};
    default: break;
    }
    // The normalized formats come as 1, 2 and 4 channels of 8 bits, and then of 16.
    if (format >= 0xc0 && format <= 0xcb)
        return {std::size_t{1} << ((format - 0xc0) % 3 + (format - 0xc0) / 3 % 2), 1};
    return {format >= 0x93 && format <= 0x9e ? 16 : 0, 4};
}

inline bool planArray(const CudaArray& array, Request& request)
{
    constexpr unsigned kMostLevels = 32;
    struct { // CUDA_ARRAY3D_DESCRIPTOR
        std::size_t width, height, depth;
        unsigned format, channels, flags;
    } first{}, each{};
    if (cu("cuCtxGetDevice", &request.gpu) != 0)
        request.gpu = 0;
    const Entered entered(request.gpu, request.stream);
    std::vector<Copy3D> boxes;
    for (unsigned level = 0; array.handle != nullptr && level < (array.isMipmapped ? kMostLevels : 1); ++level) {
        const void* handle = array.handle;
        if ((array.isMipmapped && cu("cuMipmappedArrayGetLevel", &handle, array.handle, level) != 0) ||
            cu("cuArray3DGetDescriptor_v2", &each, handle) != 0)
            break;
        first = level == 0 ? each : first;
        const auto [bytes, side] = elementOfFormat(first.format, first.channels);
        if (bytes == 0)
            return note(request.name + " is not shown: it has a YUV format. Show its planes, from cudaArrayGetPlane.");
        const std::size_t width = (each.width + side - 1) / side * bytes;
        const std::size_t rows = (std::max<std::size_t>(each.height, 1) + side - 1) / side;
        boxes.push_back({Copy3D::of(handle), Copy3D::linear(request.size, width, rows), width, rows,
                         std::max<std::size_t>(each.depth, 1)});
        request.size += width * rows * boxes.back().depth;
    }
    if (boxes.empty())
        return note(request.name + " is not shown: the driver does not know this array. A process that was forked "
                                   "after CUDA had started cannot use CUDA.");
    const std::vector<std::size_t> numbers{first.width,
                                           first.height,
                                           first.depth,
                                           first.format,
                                           first.channels,
                                           first.flags,
                                           array.isMipmapped ? boxes.size() : 0};
    request.layoutWords = wordsText({"0", "array", listText(numbers), ""});
    request.copy = [boxes, stream = request.stream](Address slot, bool isBack) {
        int code = 0;
        for (Copy3D box : boxes) {
            box.to.address += slot;
            if (isBack)
                std::swap(box.from, box.to);
            code = code != 0 ? code : cu("cuMemcpy3DAsync_v2", &box, stream);
        }
        return code;
    };
    return true;
}

inline bool addSettings(const Options& options, Request& request)
{
    constexpr std::size_t kLongestName = 512;
    const auto isAmong = [&](const std::string& word, const std::string& choices) {
        return word.empty() || (", " + choices + ",").find(", " + lowered(word) + ",") != std::string::npos ||
               note(request.name + " is not shown: " + word + " is not one of " + choices + ".");
    };
    if (!isAmong(options.content, "color, data, normal, labels, flow") ||
        !isAmong(options.scale, "linear, log, symmetric") ||
        !isAmong(options.colormap, "none, viridis, inferno, turbo, coolwarm, diverging"))
        return false;
    std::vector<double> range;
    std::vector<double> exposure(options.exposure ? 1 : 0, options.exposure.value_or(0));
    if (options.range)
        range = {options.range->first, options.range->second};
    if ((options.range && !(std::isfinite(range[1] - range[0]) && std::abs(range[1] - range[0]) > 0)) ||
        !(std::abs(options.exposure.value_or(0)) <= 64))
        return note(request.name +
                    " is not shown: a range needs two different finite numbers, and an exposure at most 64 stops.");
    request.settingWords =
        wordsText({lowered(options.axes), lowered(options.content), lowered(options.colormap), lowered(options.scale),
                   listText(range), listText(exposure), request.name.substr(0, kLongestName)});
    return true;
}

// ---- Shared memory

/// On the host, or on the current GPU.
class Memory {
public:
    /// It is not valid where that fails.
    Memory(int gpu, std::size_t least) : m_gpu(gpu), m_size(least)
    {
        if (gpu >= 0) {
            const BesideCaptures beside;
            m_error = createOnGpu();
            return;
        }
        m_descriptor = memfd_create("texelbench", MFD_CLOEXEC | MFD_ALLOW_SEALING);
        if (ftruncate(m_descriptor, static_cast<off_t>(m_size)) != 0 ||
            fcntl(m_descriptor, F_ADD_SEALS, F_SEAL_SHRINK) != 0)
            return;
        void* mapped = mmap(nullptr, m_size, PROT_READ | PROT_WRITE, MAP_SHARED, m_descriptor, 0);
        m_host = mapped != MAP_FAILED ? static_cast<char*>(mapped) : nullptr;
        m_address = reinterpret_cast<Address>(m_host);
    }
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    /// No copy may be under way.
    ~Memory()
    {
        closeDescriptor();
        if (m_pinnedBy >= 0) {
            const BesideCaptures beside;
            const Entered entered(m_pinnedBy, nullptr);
            cu("cuMemHostUnregister", m_host);
        }
        if (m_host != nullptr) {
            munmap(m_host, m_size);
        } else if (m_address != 0) {
            const BesideCaptures beside;
            cu("cuMemUnmap", m_address, m_size);
            cu("cuMemAddressFree", m_address, m_size);
        }
    }

    bool isValid() const { return m_address != 0 && m_error == 0; }
    int error() const { return m_error; }
    int gpu() const { return m_gpu; }
    std::size_t size() const { return m_size; }
    Address address() const { return m_address; }
    char* host() const { return m_host; }
    int descriptor() const { return m_descriptor; }
    void closeDescriptor()
    {
        if (m_descriptor >= 0)
            close(std::exchange(m_descriptor, -1));
    }

    /// For the end of its life. Pinned memory before that stays for good, because unpinning it would wait for the GPU.
    void freeBeyond(std::size_t bytes)
    {
        if (std::exchange(m_pinnedBy, -1) < 0)
            return;
        m_host += bytes;
        m_size -= bytes;
        madvise(m_host, m_size, MADV_REMOVE);
    }

    /// The address at which the current GPU reaches the first bytes of host memory, or 0 where the driver refuses.
    Address pinned(int gpu, std::size_t bytes)
    {
        constexpr unsigned kPortableAndMapped = 3;
        Address address = 0;
        // Asked each time, because a reset of the device unpins it.
        if (cu("cuMemHostGetDevicePointer_v2", &address, m_host, 0U) == 0)
            return address;
        if (const BesideCaptures beside; cu("cuMemHostRegister_v2", m_host, bytes, kPortableAndMapped) != 0)
            return 0;
        m_pinnedBy = gpu;
        return cu("cuMemHostGetDevicePointer_v2", &address, m_host, 0U) == 0 ? address : 0;
    }

private:
    int createOnGpu()
    {
        // CUmemAllocationProp and CUmemAccessDesc: pinned, exportable, on this device; readable and writable there.
        alignas(8) const std::array<int, 8> properties{1, 1, 1, m_gpu, 0, 0, 0, 0};
        const std::array<int, 3> access{1, m_gpu, 3};
        constexpr std::size_t kNone = 0;
        std::size_t granularity = 1;
        std::uint64_t handle = 0;
        int code = cu("cuMemGetAllocationGranularity", &granularity, properties.data(), 0);
        m_size = (m_size + granularity - 1) / granularity * granularity;
        code = code != 0 ? code : cu("cuMemCreate", &handle, m_size, properties.data(), kNone);
        if (code != 0)
            return code;
        code = cu("cuMemAddressReserve", &m_address, m_size, kNone, kNone, kNone);
        code = code != 0 ? code : cu("cuMemMap", m_address, m_size, kNone, handle, kNone);
        code = code != 0 ? code : cu("cuMemSetAccess", m_address, m_size, access.data(), std::size_t{1});
        code = code != 0 ? code : cu("cuMemExportToShareableHandle", &m_descriptor, handle, 1, kNone);
        cu("cuMemRelease", handle);
        return code;
    }

    int m_gpu;
    std::size_t m_size;
    Address m_address = 0;
    char* m_host = nullptr;
    int m_descriptor = -1;
    int m_pinnedBy = -1;
    int m_error = 0;
};

// ---- The socket

inline std::string socketFolder()
{
    struct stat status{};
    const std::string runtime = variable("XDG_RUNTIME_DIR");
    const bool isOwn = stat(runtime.c_str(), &status) == 0 && status.st_uid == geteuid();
    return isOwn ? runtime + "/texelbench" : "/tmp/texelbench-" + std::to_string(geteuid());
}

inline bool noteUnshared(const std::string& why)
{
    return note("GPU tensors go through host memory, which is slower, because the GPU cannot be shared. " + why);
}

/// No call waits, except awaitAnswer().
struct Channel {
    int socket = -1;
    std::pair<ino_t, long> identity; ///< Of the listener.
    bool isRecorder = false;
    bool isWelcome = false;
    bool isRefused = false;
    std::map<std::string, std::optional<bool>> shares; ///< By the UUIDs of GPUs. Empty while the answer is outstanding.

    bool isOpen() const { return socket >= 0; }
    void hangUp()
    {
        if (isOpen())
            close(std::exchange(socket, -1));
    }

    /// To a recorder, or else to a window.
    bool connect()
    {
        const std::string named = variable("TEXELBENCH_SOCKET");
        return named.empty() ? connectTo(socketFolder() + "/recorder") || connectTo(socketFolder() + "/window")
                             : connectTo(named);
    }

    bool connectTo(const std::string& path)
    {
        sockaddr_un address{};
        address.sun_family = AF_UNIX;
        path.copy(address.sun_path, sizeof address.sun_path - 1);
        socket = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        ucred peer{};
        socklen_t size = sizeof peer;
        struct stat status{};
        const int buffer = 1 << 20;
        if (::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
            stat(path.c_str(), &status) != 0 || getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
            !(peer.uid == geteuid() || note(path + " belongs to another user, and gets nothing.")))
            hangUp();
        else
            setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &buffer, sizeof buffer);
        identity = {status.st_ino, status.st_ctim.tv_nsec};
        isRecorder = path.find("recorder", path.rfind('/') + 1) == path.rfind('/') + 1;
        return isOpen();
    }

    bool send(std::initializer_list<std::string> words, int descriptor = -1) const
    {
        std::string text = wordsText(words);
        iovec piece{text.data(), text.size()};
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
        cmsghdr rights{};
        rights.cmsg_len = CMSG_LEN(sizeof(int));
        rights.cmsg_level = SOL_SOCKET;
        rights.cmsg_type = SCM_RIGHTS;
        std::memcpy(control.data(), &rights, sizeof rights);
        std::memcpy(control.data() + CMSG_LEN(0), &descriptor, sizeof descriptor);
        msghdr header{};
        header.msg_iov = &piece;
        header.msg_iovlen = 1;
        header.msg_control = descriptor >= 0 ? control.data() : nullptr;
        header.msg_controllen = descriptor >= 0 ? control.size() : 0;
        return sendmsg(socket, &header, MSG_NOSIGNAL) > 0;
    }

    void read()
    {
        while (isOpen()) {
            std::array<char, 1024> text{};
            const ssize_t length = recv(socket, text.data(), text.size() - 3, 0);
            if (length < 0 && (errno == EAGAIN || errno == EINTR))
                return;
            // ECONNRESET comes once, ahead of the peer's last words.
            if (length == 0 || (length < 0 && errno != ECONNRESET))
                return hangUp();
            const std::string verb = text.data();
            const std::string first = &text[verb.size() + 1];
            isWelcome = isWelcome || verb == "welcome";
            isRefused = isRefused || verb == "refused";
            if (verb == "welcome" && first != kClientVersion)
                note("This header has version " + std::string(kClientVersion) + " and Texelbench has version " + first +
                     ". Update the older one.");
            else if (verb == "shares" || verb == "cannot")
                shares[first] = verb == "shares" || noteUnshared(&text[verb.size() + first.size() + 2]);
            else if (verb == "refused")
                note("Texelbench has ended the connection. " + first);
        }
    }

    void awaitAnswer(const std::function<bool()>& hasCome, double seconds)
    {
        for (const double deadline = now() + seconds; isOpen() && !hasCome() && now() < deadline; read()) {
            pollfd watched{socket, POLLIN, 0};
            poll(&watched, 1, 10);
        }
    }
};

/// The shell ends at once, so the window is no child for the program to wait for. Its end closes the pipe.
inline bool spawnWindow(const std::string& log, Channel& channel, double deadline)
{
    std::string program = variable("TEXELBENCH_PROGRAM");
#ifdef TEXELBENCH_PROGRAM
    program = program.empty() && access(TEXELBENCH_PROGRAM, X_OK) == 0 ? TEXELBENCH_PROGRAM : program;
#endif
    std::array<std::string, 5> words{"sh", "-c",
                                     "unset CUDA_INJECTION64_PATH; \"$0\" 3>&1 >/dev/null 2>\"$1\" </dev/null &",
                                     program.empty() ? "texelbench" : program, log};
    const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         words[3].data(), words[4].data(), nullptr};
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
#if __GLIBC__ > 2 || __GLIBC_MINOR__ >= 34
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    if (pid_t shell = 0; posix_spawn(&shell, "/bin/sh", &actions, &attributes, arguments.data(), environ) == 0)
        waitpid(shell, nullptr, 0);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    pollfd watched{ends[0], 0, 0};
    while (now() < deadline && poll(&watched, 1, 10) <= 0 && !channel.connect()) {
    }
    close(ends[0]);
    return channel.isOpen() ||
           note("The window did not start: see " + log +
                ". Open it yourself, put texelbench on the PATH, or name it in TEXELBENCH_PROGRAM.");
}

/// Waits until it listens, and says why where it does not.
inline bool startWindow(Channel& channel)
{
    if (!variable("TEXELBENCH_SOCKET").empty())
        return note("Nothing is shown, because nobody listens at " + variable("TEXELBENCH_SOCKET") + ".");
    if ((variable("DISPLAY") + variable("WAYLAND_DISPLAY") + variable("QT_QPA_PLATFORM")).empty())
        return note("Nothing is shown, because there is no display. To record instead, run: texelbench-cli listen -o "
                    "DIR -- PROGRAM");
    const std::string folder = socketFolder();
    struct stat status{};
    mkdir(folder.c_str(), 0700);
    if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & 077) != 0)
        return note("Nothing is shown, because " + folder + " is not a folder that only you can enter.");
    // Of several processes that begin together, one starts the window.
    const double deadline = now() + 20;
    const int lock = open((folder + "/start.lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && now() < deadline)
        usleep(10000);
    const bool isOpen =
        channel.connect() || (now() < deadline && spawnWindow(folder + "/window.log", channel, deadline));
    close(lock);
    return isOpen;
}

// ---- The slots and the board of one connection

struct Slot {
    Slot(int gpu, std::size_t bytes) : memory(gpu, bytes), size(bytes) {}

    Memory memory;
    std::size_t size; ///< Its class of sizes.
    std::size_t index = 0;
    std::size_t serial = 0;
    std::optional<double> idleSince;
};

/// They are kept for the next tensor of a like size.
class Slots {
public:
    static constexpr std::size_t kMost = 512;

    explicit Slots(Channel& channel) : m_channel(channel) {}

    /// Whether Texelbench can map the memory of the current GPU. False until it has said so.
    bool isShared(int gpu, bool mayWait)
    {
        const std::string uuid = uuidOf(gpu);
        if (m_channel.shares.count(uuid) == 0) {
            const Memory probe(gpu, 1);
            if (!probe.isValid())
                m_channel.shares[uuid] = noteUnshared("The driver gave " + errorName(probe.error()) + ".");
            else if (!m_channel.send({"probe", uuid, std::to_string(probe.size())}, probe.descriptor()))
                return false;
            m_channel.awaitAnswer([&] { return m_channel.shares[uuid].has_value(); },
                                  mayWait && m_channel.isWelcome ? 3 : 0);
        }
        return m_channel.shares[uuid].value_or(false);
    }

    Slot* takeIdle(int gpu, std::size_t bytes)
    {
        for (Slot& slot : m_all) {
            if (slot.idleSince && slot.memory.gpu() == gpu && slot.size == sizeClass(gpu, bytes)) {
                slot.idleSince.reset();
                return &slot;
            }
        }
        return nullptr;
    }

    /// Null where the program might miss the memory, or Texelbench is not reading.
    Slot* make(int gpu, std::size_t bytes)
    {
        const std::size_t size = sizeClass(gpu, bytes);
        trim(hasRoom(gpu, size) ? kMostIdleBytes : 0);
        if (!hasRoom(gpu, size))
            return nullptr;
        std::size_t index = 0;
        while (m_isUsed[index])
            ++index;
        Slot& slot = m_all.emplace_front(gpu, size);
        slot.index = index;
        slot.serial = ++m_serial;
        if (!slot.memory.isValid() || !m_channel.send({"slot", std::to_string(index), std::to_string(slot.serial),
                                                       std::to_string(slot.memory.size()), gpu < 0 ? "" : uuidOf(gpu)},
                                                      slot.memory.descriptor())) {
            m_all.pop_front();
            return nullptr;
        }
        slot.memory.closeDescriptor();
        m_isUsed[index] = true;
        return &slot;
    }

    void discard(const Slot& slot)
    {
        // If this is not sent, the next slot with its index replaces it.
        m_channel.send({"free", std::to_string(slot.index)});
        m_isUsed[slot.index] = false;
        m_all.remove_if([found = &slot](const Slot& each) { return &each == found; });
    }

    void trimNowAndThen()
    {
        if (now() - m_trimmed > kMostIdleSeconds)
            trim(kMostIdleBytes);
    }

private:
    static constexpr std::size_t kMostIdleBytes = std::size_t{1} << 30;
    static constexpr double kMostIdleSeconds = 30;

    /// Powers of two, with finer steps where waste would matter.
    static std::size_t sizeClass(int gpu, std::size_t bytes)
    {
        std::size_t step = gpu < 0 ? 1 << 16 : 1 << 21;
        while (step < bytes && step < SIZE_MAX / 4)
            step *= 2;
        return step <= 1 << 24 ? step : (bytes + step / 8 - 1) / (step / 8) * (step / 8);
    }

    bool hasRoom(int gpu, std::size_t size) const
    {
        std::size_t held = 0;
        for (const Slot& slot : m_all)
            held += slot.memory.gpu() == gpu ? slot.size : 0;
        std::size_t free = 0;
        auto total = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
        if (m_all.size() == kMost || gpu < 0)
            return m_all.size() < kMost && held + size <= (held == 0 ? total : total / 4);
        const BesideCaptures beside;
        return cu("cuMemGetInfo_v2", &free, &total) == 0 && held + size <= (free + held) / 4;
    }

    void trim(std::size_t mostBytes)
    {
        m_trimmed = now();
        std::vector<const Slot*> idle;
        for (const Slot& slot : m_all) {
            if (slot.idleSince)
                idle.push_back(&slot);
        }
        std::sort(idle.begin(), idle.end(), [](const Slot* a, const Slot* b) { return a->idleSince > b->idleSince; });
        std::size_t kept = 0;
        for (const Slot* slot : idle) {
            kept += slot->size;
            if (kept > mostBytes || m_trimmed - *slot->idleSince > kMostIdleSeconds)
                discard(*slot);
        }
    }

    Channel& m_channel;
    std::list<Slot> m_all;
    std::array<bool, kMost> m_isUsed{};
    std::size_t m_serial = 0;
    double m_trimmed = now();
};

/// The same for a program and the children that it forks.
inline const pid_t kRun = getpid();

struct Frame {
    std::size_t index;
    std::uint32_t call;
    std::string name;
    Slot* slot; ///< Null once a later frame has it.
    int gpu;
    std::pair<CUstream_st*, pthread_t> order; ///< Frames with the same one are copied one after another.
    bool isKept;
    bool isEdit;
    bool isSettled;
};

using FramePtr = std::shared_ptr<Frame>;

/// Hands frames to one window or recorder. A request's context must be current.
class Link {
public:
    Channel channel;

    /// `dropped` counts the calls that had nobody to go to. With `mayWait`, first answers are awaited briefly.
    Link(Channel connected, std::uint32_t dropped, bool mayWait) : channel(std::move(connected)), m_mayWait(mayWait)
    {
        for (std::size_t index = 0; index < kMostFrames; ++index)
            m_free.push_back(index);
        std::string label;
        for (const auto& [rank, size] : {std::pair("SLURM_PROCID", "SLURM_NTASKS"),
                                         {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                         {"RANK", "WORLD_SIZE"}})
            label = variable(rank).empty() || variable(size) == "1" ? label : "rank " + variable(rank).substr(0, 16);
        if (!isValid())
            return;
        word(kCalls) = dropped;
        channel.send({"texelbench", "1", kClientVersion, std::string(program_invocation_short_name).substr(0, 100),
                      label, std::to_string(kRun)},
                     m_board.descriptor());
        m_board.closeDescriptor();
        channel.awaitAnswer([this] { return channel.isWelcome; }, mayWait ? 0.25 : 0);
    }
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link()
    {
        channel.hangUp();
        m_board.freeBeyond(kDescriptionsAt);
    }

    bool isValid() const { return m_board.isValid(); }
    bool isTaken(const Frame& frame) const { return frame.isSettled || has(frame, kTaken); }
    bool isBusy() const { return !m_frames.empty(); }
    bool isCopying() const
    {
        return std::any_of(m_frames.begin(), m_frames.end(),
                           [this](const FramePtr& frame) { return !has(*frame, kFilled) && !hasFailed(frame->gpu); });
    }
    void countCall() const { ++word(kCalls); }

    void readMessages()
    {
        if (!isAttended() || now() > m_nextRead) {
            m_nextRead = now() + 1;
            channel.read();
        }
    }

    std::uint32_t dropped() const
    {
        std::uint32_t missing = word(kCalls);
        for (const FramePtr& frame : m_frames)
            missing -= channel.isOpen() && !isTaken(*frame) ? 1U : 0U;
        return static_cast<std::uint32_t>(std::max(static_cast<std::int32_t>(missing - word(kReceived)), 0));
    }

    /// Null where there is no slot for it now, or where the driver refuses, whose code is then in `error`.
    FramePtr send(const Request& request, int& error)
    {
        reclaim();
        const bool isPerThread = reinterpret_cast<Address>(request.stream) == 2;
        const std::pair order(request.stream, isPerThread ? pthread_self() : pthread_t());
        const auto [slot, isIdle] = slotFor(request, order);
        if (slot == nullptr)
            return nullptr;
        m_call = m_call % UINT32_MAX + 1;
        auto frame = std::make_shared<Frame>(Frame{m_free.back(), m_call, request.name, slot, request.gpu, order,
                                                   request.isKept, request.isEdit, false});
        m_free.pop_back();
        m_frames.push_back(frame);
        const std::string text =
            wordsText({request.isEdit ? "edit" : (request.isKept ? "keep" : "show"), std::to_string(slot->index),
                       std::to_string(slot->serial), std::to_string(request.step),
                       std::to_string(static_cast<std::uint64_t>(now() * 1e9))}) +
            request.layoutWords + request.settingWords;
        text.copy(m_board.host() + kDescriptionsAt + frame->index * kDescriptionBytes, kDescriptionBytes);
        wordOf(*frame, kClaimed) = frame->call;
        error = fill(*frame, request, isIdle);
        if (error != 0) {
            awaitStream(request);
            withdraw(frame);
            return nullptr;
        }
        countCall();
        if (!isAttended() && word(kHeard) == m_rings && channel.send({"ring"}))
            ++m_rings;
        m_slots.trimNowAndThen();
        return frame;
    }

    /// Writes the user's changes back, if there are any. Texelbench may still write to the slot, so that goes.
    bool endEdit(const FramePtr& frame, const Request& request)
    {
        const Slot& slot = *std::exchange(frame->slot, nullptr);
        const bool isEdited = has(*frame, kTaken) && has(*frame, kEdited);
        int code = isEdited ? request.copy(slot.memory.address(), true) : 0;
        code = code != 0 ? code : awaitStream(request);
        withdraw(frame);
        m_slots.discard(slot);
        return code == 0 ? isEdited
                         : note("The edits of " + request.name + " were not written back: the driver gave " +
                                errorName(code) + ".");
    }

private:
    static constexpr std::size_t kMostFrames = 1024;
    static constexpr std::size_t kDescriptionsAt = 65536;
    static constexpr std::size_t kDescriptionBytes = 2048;
    // The board's words, and those of each frame.
    static constexpr std::size_t kHeard = 0, kReceived = 1, kSettled = 2, kCalls = 3, kAttentiveUntil = 4,
                                 kStarted = 64, kFrames = 1024;
    static constexpr std::size_t kClaimed = 0, kFilled = 1, kTaken = 2, kEdited = 3;

    using Word = std::atomic<std::uint32_t>;
    Word& word(std::size_t index) const { return static_cast<Word*>(static_cast<void*>(m_board.host()))[index]; }
    Word& wordOf(const Frame& frame, std::size_t which) const { return word(kFrames + 4 * frame.index + which); }
    bool has(const Frame& frame, std::size_t which) const { return wordOf(frame, which) == frame.call; }

    /// True while Texelbench watches the board, so that no system call is needed to reach it or to know that it lives.
    bool isAttended() const
    {
        return word(kAttentiveUntil) - static_cast<std::uint32_t>(static_cast<std::uint64_t>(now() * 1000)) < 100;
    }

    static int awaitStream(const Request& request)
    {
        if (request.gpu < 0)
            return 0;
        const BesideCaptures beside;
        return cu("cuStreamSynchronize", request.stream);
    }

    int fill(const Frame& frame, const Request& request, bool isIdle)
    {
        const Address board = request.gpu >= 0 ? m_board.pinned(request.gpu, kDescriptionsAt) : 0;
        const auto write = [&](std::size_t index, bool isInOrder) {
            if (isInOrder && board != 0 &&
                cu("cuStreamWriteValue32_v2", request.stream, board + 4 * index, frame.call, 0U) == 0)
                return 0;
            const int code = isInOrder ? awaitStream(request) : 0;
            word(index) = code == 0 ? frame.call : 0;
            return code;
        };
        Memory& memory = frame.slot->memory;
        if (request.gpu >= 0 && memory.gpu() < 0 && !request.isEdit)
            memory.pinned(request.gpu, memory.size());
        int code = write(kStarted + frame.slot->index, !isIdle);
        code = code != 0 ? code : request.copy(memory.address(), false);
        code = code != 0 ? code : write(kFrames + 4 * frame.index + kFilled, true);
        return code != 0 || !request.isEdit ? code : awaitStream(request);
    }

    /// Also tells whether no copy into it is under way.
    std::pair<Slot*, bool> slotFor(const Request& request, const std::pair<CUstream_st*, pthread_t>& order)
    {
        const int place =
            request.gpu >= 0 && !request.isEdit && m_slots.isShared(request.gpu, m_mayWait) ? request.gpu : -1;
        Slot* slot = m_slots.takeIdle(place, request.size);
        std::size_t holders = 0;
        std::vector<FramePtr> victims;
        for (const FramePtr& frame : m_frames) {
            const bool holds = slot == nullptr && frame->slot != nullptr && frame->name == request.name;
            holders += holds ? 1 : 0;
            if (holds && !frame->isKept && !request.isKept)
                victims.push_back(frame);
        }
        // One name may have slots of 512 MiB waiting, but at least two.
        const std::size_t allowance = std::clamp<std::size_t>((std::size_t{512} << 20) / (request.size + 1), 2, 64);
        if (slot == nullptr && (holders < allowance || request.isEdit))
            slot = anySlot(place, request.size);
        if (slot != nullptr || victims.empty())
            return {slot, true};

        // Texelbench is behind. It goes on with the oldest frame, and the newest makes way.
        if (has(*victims.back(), kFilled)) {
            withdraw(victims.back());
            return {anySlot(place, request.size), true};
        }
        // The GPU is behind. Each frame can still be taken until its slot's next copy starts, so the slots take turns.
        const bool hasFrames = m_free.size() > Slots::kMost;
        for (auto victim = hasFrames ? victims.begin() : victims.end() - 1; victim != victims.end(); ++victim) {
            if ((*victim)->slot->size < request.size || (*victim)->gpu != request.gpu || (*victim)->order != order)
                continue;
            slot = std::exchange((*victim)->slot, nullptr);
            // Its word will still be written, so the next frame on its stream takes its place.
            if (!hasFrames)
                withdraw(*victim);
            return {slot, false};
        }
        return {nullptr, true};
    }

    Slot* anySlot(int place, std::size_t size)
    {
        Slot* slot = nullptr;
        for (const int gpu : {place, -1}) {
            slot = slot != nullptr ? slot : m_slots.takeIdle(gpu, size);
            slot = slot != nullptr ? slot : m_slots.make(gpu, size);
        }
        return slot;
    }

    void release(Frame& frame)
    {
        if (frame.slot != nullptr)
            frame.slot->idleSince = now();
        frame.isSettled = true;
        m_free.push_back(frame.index);
    }

    void withdraw(const FramePtr& frame)
    {
        wordOf(*frame, kClaimed) = 0;
        release(*frame);
        m_frames.remove(frame);
    }

    void reclaim()
    {
        if (const std::uint32_t settled = word(kSettled); std::exchange(m_settled, settled) == settled)
            return;
        m_frames.remove_if([this](const FramePtr& frame) {
            if (!frame->isEdit && has(*frame, kTaken))
                release(*frame);
            return frame->isSettled;
        });
    }

    Memory m_board{-1, kDescriptionsAt + kMostFrames* kDescriptionBytes};
    Slots m_slots{channel};
    std::list<FramePtr> m_frames;
    std::vector<std::size_t> m_free;
    std::uint32_t m_call = 0;
    std::uint32_t m_rings = 0;
    std::uint32_t m_settled = 0;
    double m_nextRead = 0;
    bool m_mayWait;
};

// ---- The one client of a process

class Client {
public:
    using Plan = std::function<bool(Request&)>;

    /// Null where TEXELBENCH_LIVE turns it off. It is never destroyed, since the driver may be gone by then.
    static Client*& instance()
    {
        static Client* client = [] {
            const std::string mode = lowered(variable("TEXELBENCH_LIVE"));
            if (mode == "off" || mode == "0" || mode == "false" || mode == "no")
                return static_cast<Client*>(nullptr);
            pthread_atfork([] { instance()->m_mutex.lock(); }, [] { instance()->m_mutex.unlock(); }, restartAfterFork);
            return new Client;
        }();
        return client;
    }

    bool handOver(const Plan& plan, std::string_view name, CUstream_st* stream, const Options& options, bool isEdit)
    {
        Lock lock(m_mutex);
        Request request;
        request.name = std::string(name.substr(0, name.find('\0')));
        request.step = nextStep(request.name, options.step);
        request.stream = stream;
        request.isEdit = isEdit;
        request.isKept = isEdit || options.wait;
        const bool waits = request.isKept;
        if (m_hasTriedWindow && !waits && !connected(false))
            return countDrop();
        if (!addSettings(options, request) || !plan(request))
            return false;
        const Entered entered(request.gpu, stream);
        constexpr int kCaptureImplicit = 906;
        if (int status = 0;
            request.gpu >= 0 && (cu("cuStreamIsCapturing", stream, &status) == kCaptureImplicit || status != 0))
            return note("Nothing is shown while a CUDA graph is being captured, because the stream does not run then.");

        // After the first use of CUDA, so that it runs ahead of the runtime's own end.
        if (request.gpu >= 0 && !std::exchange(m_finishesAtExit, true))
            std::atexit(finish);
        // A window that closes before it has a frame that is waited for gets one successor.
        for (int attempt = 0; attempt < 2; ++attempt) {
            const auto [link, frame] = send(request, waits, lock);
            if (!frame || !waits)
                return frame != nullptr;
            if (isEdit)
                return awaitEdit(*link, frame, request, lock);
            if (awaitTaken(*link, *frame, lock))
                return true;
        }
        return false;
    }

    std::size_t dropped()
    {
        const Lock lock(m_mutex);
        return currentLink() ? m_link->dropped() : m_dropped;
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    /// The parent's connection, board and slots stay the parent's, and so does its locked client.
    static void restartAfterFork()
    {
        Client* parent = std::exchange(instance(), new Client);
        instance()->m_parent = parent;
        instance()->m_hasTriedWindow = parent->m_hasTriedWindow;
        if (parent->m_link)
            parent->m_link->channel.hangUp();
    }

    /// Lets the last copies end before the process does. Texelbench needs nothing more of it after that.
    static void finish()
    {
        Client& client = *instance();
        const Lock lock(client.m_mutex);
        // A stream that hangs must not keep the process for ever.
        for (const double deadline = now() + 60;
             client.currentLink() && client.m_link->isCopying() && now() < deadline;)
            usleep(500);
    }

    static void pause(Lock& lock, useconds_t microseconds)
    {
        lock.unlock();
        usleep(microseconds);
        lock.lock();
    }

    std::int64_t nextStep(const std::string& name, std::optional<std::int64_t> given)
    {
        constexpr std::size_t kMostCountedNames = 100000;
        if (m_steps.size() >= kMostCountedNames && m_steps.count(name) == 0)
            return given.value_or(0);
        const std::int64_t step = given.value_or(m_steps[name]);
        m_steps[name] = step < INT64_MAX ? step + 1 : step;
        return step;
    }

    bool countDrop()
    {
        if (m_link)
            m_link->countCall();
        else
            ++m_dropped;
        return false;
    }

    /// Waits for a slot where the frame must not be dropped.
    std::pair<std::shared_ptr<Link>, FramePtr> send(Request& request, bool mayStart, Lock& lock)
    {
        constexpr int kMostAttemptsWhileIdle = 10000;
        int error = 0;
        for (int attempts = 0; attempts < kMostAttemptsWhileIdle && connected(mayStart || !m_hasTriedWindow);
             pause(lock, 500)) {
            request.isKept = request.isKept || m_link->channel.isRecorder;
            if (FramePtr frame = m_link->send(request, error))
                return {m_link, std::move(frame)};
            if (error != 0)
                note(request.name + " is not shown: the driver gave " + errorName(error) +
                     ". Check its shape and strides.");
            if (error != 0 || !request.isKept)
                break;
            attempts += m_link->isBusy() ? 0 : 1;
        }
        countDrop();
        return {};
    }

    static bool awaitTaken(Link& link, const Frame& frame, Lock& lock)
    {
        while (!link.isTaken(frame) && link.channel.isOpen() && (frame.gpu < 0 || !hasFailed(frame.gpu))) {
            pause(lock, 500);
            link.channel.read();
        }
        return link.isTaken(frame);
    }

    /// Ctrl+C ends the wait, and then does whatever the program has arranged for it.
    static bool awaitEdit(Link& link, const FramePtr& frame, const Request& request, Lock& lock)
    {
        note(link.channel.isRecorder
                 ? "There is no window during a recording, so tb::edit records its array and goes on."
                 : "Waiting for Continue in the window, at " + request.name + ".");
        static std::atomic<bool> isInterrupted;
        static int waiting = 0;
        static struct sigaction before;
        if (waiting++ == 0) {
            isInterrupted = false;
            sigaction(SIGINT, nullptr, &before);
            struct sigaction own{};
            own.sa_handler = [](int) { isInterrupted = true; };
            sigaction(SIGINT, &own, nullptr);
        }
        while (!link.isTaken(*frame) && link.channel.isOpen() && !isInterrupted) {
            pause(lock, 10000);
            link.channel.read();
        }
        if (!link.isTaken(*frame) && !isInterrupted)
            note("The window has closed, and " + request.name + " stays as it was.");
        const bool isEdited = link.endEdit(frame, request);
        if (--waiting == 0 && sigaction(SIGINT, &before, nullptr) == 0 && isInterrupted) {
            lock.unlock();
            raise(SIGINT);
            lock.lock();
        }
        return isEdited;
    }

    bool currentLink()
    {
        if (m_link)
            m_link->readMessages();
        if (m_link && !m_link->channel.isOpen()) {
            m_dropped = m_link->dropped();
            if (m_link->channel.isRefused)
                m_refusedBy = m_link->channel.identity;
            else
                note("Texelbench has closed. Tensors are dropped until it is open again.");
            m_retired.push_back(std::exchange(m_link, nullptr));
        }
        return m_link != nullptr;
    }

    bool connected(bool mayStart)
    {
        if ((currentLink() && m_retired.empty()) || (!mayStart && now() < m_nextAttempt))
            return m_link != nullptr;
        m_nextAttempt = now() + 0.25;
        m_retired.remove_if([](const std::shared_ptr<Link>& link) { return !link->isCopying(); });
        m_hasTriedWindow = true;
        Channel channel;
        if (m_link || !(channel.connect() || (mayStart && startWindow(channel))))
            return m_link != nullptr;
        if (channel.identity == m_refusedBy) {
            channel.hangUp();
            return false;
        }
        m_link = std::make_shared<Link>(channel, m_dropped, mayStart || channel.isRecorder);
        if (!m_link->isValid())
            m_link = nullptr;
        return currentLink();
    }

    std::mutex m_mutex;
    std::shared_ptr<Link> m_link;
    std::list<std::shared_ptr<Link>> m_retired; ///< Their GPUs may still write to their memory.
    std::map<std::string, std::int64_t> m_steps;
    std::pair<ino_t, long> m_refusedBy;
    Client* m_parent = nullptr;  ///< Keeps leak checkers quiet.
    std::uint32_t m_dropped = 0; ///< Not counting those of the present link.
    double m_nextAttempt = 0;
    bool m_finishesAtExit = false;
    bool m_hasTriedWindow = false; ///< A child keeps it, so as not to open a window that the user has closed.
};

/// What the null stream means depends on how the calling file is compiled, and so do the functions below.
[[maybe_unused]] static CUstream_st* asMeantHere(CUstream_st* stream)
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return stream != nullptr ? stream : reinterpret_cast<CUstream_st*>(2);
#else
    return stream;
#endif
}

inline bool handOver(const Pointer& data, const Layout& layout, std::string_view name, CUstream_st* stream,
                     const Options& options, bool isEdit)
{
    Client* client = Client::instance();
    return client != nullptr &&
           client->handOver([&](Request& request) { return planTensor(data, layout, lowered(options.axes), request); },
                            name, stream, options, isEdit);
}

inline bool handOver(const CudaArray& array, std::string_view name, CUstream_st* stream, const Options& options,
                     bool isEdit)
{
    Client* client = Client::instance();
    return client != nullptr &&
           client->handOver([&](Request& request) { return planArray(array, request); }, name, stream, options, isEdit);
}

} // namespace detail

/// Copies the data and returns at once. Device and managed memory is copied in the order of `stream`, and host memory
/// during the call, so the program may change or free it straight afterwards.
/// Returns false where it is dropped. A mistake in the arguments is explained once on standard error.
[[maybe_unused]] static bool show(const Pointer& data, const Layout& layout, std::string_view name,
                                  CUstream_st* stream = nullptr, const Options& options = {})
{
    return detail::handOver(data, layout, name, detail::asMeantHere(stream), options, false);
}

/// The same for an array, with all its layers, faces and levels.
[[maybe_unused]] static bool show(const CudaArray& array, std::string_view name, CUstream_st* stream = nullptr,
                                  const Options& options = {})
{
    return detail::handOver(array, name, detail::asMeantHere(stream), options, false);
}

/// Shows the data, waits for Continue in the window, and writes the user's edits back in place.
/// Returns whether it has changed. After Ctrl+C, or where the window closes or cannot open, it is as it was.
[[maybe_unused]] static bool edit(const Pointer& data, const Layout& layout, std::string_view name,
                                  CUstream_st* stream = nullptr, const Options& options = {})
{
    return detail::handOver(data, layout, name, detail::asMeantHere(stream), options, true);
}

[[maybe_unused]] static bool edit(const CudaArray& array, std::string_view name, CUstream_st* stream = nullptr,
                                  const Options& options = {})
{
    return detail::handOver(array, name, detail::asMeantHere(stream), options, true);
}

/// How many of this process's tensors have not reached Texelbench, and no longer will.
inline std::size_t dropped()
{
    return detail::Client::instance() != nullptr ? detail::Client::instance()->dropped() : 0;
}

} // namespace tb
