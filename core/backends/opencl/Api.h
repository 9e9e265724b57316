#pragma once

#include "base/Error.h"

#include <CL/cl.h>

#include <memory>
#include <string>

// clang-format off
#define TB_OPENCL_FUNCTIONS(X)                                                                                         \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                                      \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clFlush) X(clFinish)     \
    X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage) X(clReleaseMemObject)                                      \
    X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo)                                              \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer)                       \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)                                  \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage)                           \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)       \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clCreateUserEvent) X(clSetUserEventStatus)        \
    X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)
// clang-format on

/// Calls an OpenCL function that returns a status, and gives a Result<void> whose error names it.
#define TB_CL(function, ...) ::tb::opencl::checkCall(#function, ::tb::opencl::api().function(__VA_ARGS__))
/// The same for one that returns a handle and takes the status's address last. Gives the handle, owned.
#define TB_CL_CREATE(function, ...) ::tb::opencl::create(#function, ::tb::opencl::api().function, __VA_ARGS__)

namespace tb::opencl {

/// The functions of the ICD loader, resolved at run time so that the programs start without it.
struct Api {
#define TB_MEMBER(function) decltype(&::function) function = nullptr; // NOLINT(bugprone-macro-parentheses)
    TB_OPENCL_FUNCTIONS(TB_MEMBER)
#undef TB_MEMBER
    std::string whyUnusable; ///< Empty where every function above may be called.
};

const Api& api();
Result<void> checkCall(const char* function, cl_int status);

struct Release {
    void operator()(cl_context context) const { api().clReleaseContext(context); }
    void operator()(cl_command_queue queue) const { api().clReleaseCommandQueue(queue); }
    void operator()(cl_mem memory) const { api().clReleaseMemObject(memory); }
    void operator()(cl_event event) const { api().clReleaseEvent(event); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle, class... Parameters, class... Arguments>
Result<Owned<Handle>> create(const char* name, Handle (*function)(Parameters...), Arguments... arguments)
{
    cl_int status = CL_SUCCESS;
    Owned<Handle> handle(function(arguments..., &status));
    TB_TRY(checkCall(name, status));
    return handle;
}

/// What one of the clGet...Info functions tells, or zero where it does not.
template <class T, class Query, class Handle>
T infoOf(Query query, Handle handle, cl_uint name)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    query(handle, name, sizeof(T), static_cast<void*>(&value), nullptr);
    return value;
}

/// A context on one device, with the queue that all work outside the benchmark's streams goes to.
struct Context {
    static Result<Context> open(cl_device_id device);
    Result<Owned<cl_command_queue>> createQueue() const;

    cl_device_id device = nullptr;
    Owned<cl_context> handle;
    Owned<cl_command_queue> queue;
};

} // namespace tb::opencl
