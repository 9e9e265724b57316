#include "capture/Recording.h"

#include <dlfcn.h>

namespace tb {

Result<std::string> findCupti()
{
#ifdef TEXELBENCH_CUDA_MAJOR
    const std::string name = fmt::format("libcupti.so.{}", TEXELBENCH_CUDA_MAJOR);
    std::vector<Path> places{name};
    const char* home = std::getenv("CUDA_HOME");
    for (const char* root : {home != nullptr ? home : "/usr/local/cuda", TEXELBENCH_CUPTI_ROOT}) {
        for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"})
            places.push_back(Path(root) / folder / name);
    }
    const char* chosen = std::getenv("TEXELBENCH_CUPTI");
    for (const Path& place : chosen != nullptr ? std::vector<Path>{chosen} : places) {
        void* library = dlopen(place.c_str(), RTLD_LAZY | RTLD_NODELETE);
        // The whole path, because the program may look for libraries elsewhere than we do.
        if (Dl_info found{}; library != nullptr && dladdr(dlsym(library, "cuptiSubscribe"), &found) != 0)
            return std::filesystem::absolute(found.dli_fname).string();
    }
    return fail(ErrorKind::MissingDevice,
                "CUPTI ({}) was not found. It comes with CUDA Toolkit {}; install that, or name the library in "
                "TEXELBENCH_CUPTI.",
                chosen != nullptr ? chosen : name, TEXELBENCH_CUDA_MAJOR);
#else
    return fail(ErrorKind::MissingDevice,
                "This Texelbench was built without CUPTI. Install CUDA Toolkit 12 or 13 and build it again.");
#endif
}

} // namespace tb
