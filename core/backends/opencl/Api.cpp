#include "opencl/Api.h"

#include <dlfcn.h>
#include <map>

namespace tb::opencl {
namespace {

std::string statusName(cl_int status)
{
#define TB_STATUS(name) {name, #name}
    static const std::map<cl_int, const char*> names{TB_STATUS(CL_DEVICE_NOT_AVAILABLE),
                                                     TB_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                     TB_STATUS(CL_OUT_OF_RESOURCES),
                                                     TB_STATUS(CL_OUT_OF_HOST_MEMORY),
                                                     TB_STATUS(CL_MEM_COPY_OVERLAP),
                                                     TB_STATUS(CL_IMAGE_FORMAT_MISMATCH),
                                                     TB_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                     TB_STATUS(CL_MAP_FAILURE),
                                                     TB_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                                     TB_STATUS(CL_INVALID_VALUE),
                                                     TB_STATUS(CL_INVALID_DEVICE),
                                                     TB_STATUS(CL_INVALID_CONTEXT),
                                                     TB_STATUS(CL_INVALID_COMMAND_QUEUE),
                                                     TB_STATUS(CL_INVALID_HOST_PTR),
                                                     TB_STATUS(CL_INVALID_MEM_OBJECT),
                                                     TB_STATUS(CL_INVALID_IMAGE_SIZE),
                                                     TB_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                     TB_STATUS(CL_INVALID_IMAGE_DESCRIPTOR),
                                                     TB_STATUS(CL_INVALID_EVENT),
                                                     TB_STATUS(CL_INVALID_OPERATION),
                                                     TB_STATUS(CL_INVALID_BUFFER_SIZE)};
#undef TB_STATUS
    return names.contains(status) ? names.at(status) : fmt::format("error {}", status);
}

Api loadApi()
{
    Api loaded;
    void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (library == nullptr)
        return {.whyUnusable = "No OpenCL is installed (libOpenCL.so.1 was not found)."};
    const auto resolve = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        if (function == nullptr)
            loaded.whyUnusable = fmt::format("The OpenCL loader is older than version 1.2: it lacks {}.", symbol);
    };
#define TB_RESOLVE(function) resolve(loaded.function, #function);
    TB_OPENCL_FUNCTIONS(TB_RESOLVE)
#undef TB_RESOLVE
    return loaded;
}

} // namespace

const Api& api()
{
    // Never destroyed: handles may be freed while the process exits.
    static const Api* const loaded = new Api(loadApi());
    return *loaded;
}

Result<void> checkCall(const char* function, cl_int status)
{
    if (status == CL_SUCCESS)
        return {};
    const bool isMemory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                          status == CL_INVALID_BUFFER_SIZE;
    return fail(isMemory ? ErrorKind::OutOfMemory : ErrorKind::DeviceError, "{} gave {}.", function,
                statusName(status));
}

Result<Context> Context::open(cl_device_id device)
{
    Context context{device};
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, infoOf<cl_context_properties>(api().clGetDeviceInfo, device, CL_DEVICE_PLATFORM), 0};
    context.handle = TB_TRY(TB_CL_CREATE(clCreateContext, &properties[0], 1U, &device, nullptr, nullptr));
    context.queue = TB_TRY(context.createQueue());
    return context;
}

Result<Owned<cl_command_queue>> Context::createQueue() const
{
    return TB_CL_CREATE(clCreateCommandQueue, handle.get(), device,
                        cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
}

} // namespace tb::opencl
