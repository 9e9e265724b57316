#include "limits/AttributeNames.h"

#include <algorithm>

namespace tb {
namespace {

/// The driver's and the runtime's names are without their prefixes.
struct SpellingRow {
    std::string_view driver;
    std::string_view runtime;
    std::string_view property;
};

/// In the order of cuda.h. tests/cli/tst_limits.py checks it against the installed toolkit.
constexpr SpellingRow kSpellings[] = {
    {"MAX_THREADS_PER_BLOCK", "MaxThreadsPerBlock", "maxThreadsPerBlock"},
    {"MAX_BLOCK_DIM_X", "MaxBlockDimX", "maxThreadsDim[0]"},
    {"MAX_BLOCK_DIM_Y", "MaxBlockDimY", "maxThreadsDim[1]"},
    {"MAX_BLOCK_DIM_Z", "MaxBlockDimZ", "maxThreadsDim[2]"},
    {"MAX_GRID_DIM_X", "MaxGridDimX", "maxGridSize[0]"},
    {"MAX_GRID_DIM_Y", "MaxGridDimY", "maxGridSize[1]"},
    {"MAX_GRID_DIM_Z", "MaxGridDimZ", "maxGridSize[2]"},
    {"MAX_SHARED_MEMORY_PER_BLOCK", "MaxSharedMemoryPerBlock", "sharedMemPerBlock"},
    {"SHARED_MEMORY_PER_BLOCK", "", ""},
    {"TOTAL_CONSTANT_MEMORY", "TotalConstantMemory", "totalConstMem"},
    {"WARP_SIZE", "WarpSize", "warpSize"},
    {"MAX_PITCH", "MaxPitch", "memPitch"},
    {"MAX_REGISTERS_PER_BLOCK", "MaxRegistersPerBlock", "regsPerBlock"},
    {"REGISTERS_PER_BLOCK", "", ""},
    {"CLOCK_RATE", "ClockRate", "clockRate"},
    {"TEXTURE_ALIGNMENT", "TextureAlignment", "textureAlignment"},
    {"GPU_OVERLAP", "GpuOverlap", "deviceOverlap"},
    {"MULTIPROCESSOR_COUNT", "MultiProcessorCount", "multiProcessorCount"},
    {"KERNEL_EXEC_TIMEOUT", "KernelExecTimeout", "kernelExecTimeoutEnabled"},
    {"INTEGRATED", "Integrated", "integrated"},
    {"CAN_MAP_HOST_MEMORY", "CanMapHostMemory", "canMapHostMemory"},
    {"COMPUTE_MODE", "ComputeMode", "computeMode"},
    {"MAXIMUM_TEXTURE1D_WIDTH", "MaxTexture1DWidth", "maxTexture1D"},
    {"MAXIMUM_TEXTURE2D_WIDTH", "MaxTexture2DWidth", "maxTexture2D[0]"},
    {"MAXIMUM_TEXTURE2D_HEIGHT", "MaxTexture2DHeight", "maxTexture2D[1]"},
    {"MAXIMUM_TEXTURE3D_WIDTH", "MaxTexture3DWidth", "maxTexture3D[0]"},
    {"MAXIMUM_TEXTURE3D_HEIGHT", "MaxTexture3DHeight", "maxTexture3D[1]"},
    {"MAXIMUM_TEXTURE3D_DEPTH", "MaxTexture3DDepth", "maxTexture3D[2]"},
    {"MAXIMUM_TEXTURE2D_LAYERED_WIDTH", "MaxTexture2DLayeredWidth", "maxTexture2DLayered[0]"},
    {"MAXIMUM_TEXTURE2D_LAYERED_HEIGHT", "MaxTexture2DLayeredHeight", "maxTexture2DLayered[1]"},
    {"MAXIMUM_TEXTURE2D_LAYERED_LAYERS", "MaxTexture2DLayeredLayers", "maxTexture2DLayered[2]"},
    {"MAXIMUM_TEXTURE2D_ARRAY_WIDTH", "", ""},
    {"MAXIMUM_TEXTURE2D_ARRAY_HEIGHT", "", ""},
    {"MAXIMUM_TEXTURE2D_ARRAY_NUMSLICES", "", ""},
    {"SURFACE_ALIGNMENT", "SurfaceAlignment", "surfaceAlignment"},
    {"CONCURRENT_KERNELS", "ConcurrentKernels", "concurrentKernels"},
    {"ECC_ENABLED", "EccEnabled", "ECCEnabled"},
    {"PCI_BUS_ID", "PciBusId", "pciBusID"},
    {"PCI_DEVICE_ID", "PciDeviceId", "pciDeviceID"},
    {"TCC_DRIVER", "TccDriver", "tccDriver"},
    {"MEMORY_CLOCK_RATE", "MemoryClockRate", "memoryClockRate"},
    {"GLOBAL_MEMORY_BUS_WIDTH", "GlobalMemoryBusWidth", "memoryBusWidth"},
    {"L2_CACHE_SIZE", "L2CacheSize", "l2CacheSize"},
    {"MAX_THREADS_PER_MULTIPROCESSOR", "MaxThreadsPerMultiProcessor", "maxThreadsPerMultiProcessor"},
    {"ASYNC_ENGINE_COUNT", "AsyncEngineCount", "asyncEngineCount"},
    {"UNIFIED_ADDRESSING", "UnifiedAddressing", "unifiedAddressing"},
    {"MAXIMUM_TEXTURE1D_LAYERED_WIDTH", "MaxTexture1DLayeredWidth", "maxTexture1DLayered[0]"},
    {"MAXIMUM_TEXTURE1D_LAYERED_LAYERS", "MaxTexture1DLayeredLayers", "maxTexture1DLayered[1]"},
    {"CAN_TEX2D_GATHER", "", ""},
    {"MAXIMUM_TEXTURE2D_GATHER_WIDTH", "MaxTexture2DGatherWidth", "maxTexture2DGather[0]"},
    {"MAXIMUM_TEXTURE2D_GATHER_HEIGHT", "MaxTexture2DGatherHeight", "maxTexture2DGather[1]"},
    {"MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE", "MaxTexture3DWidthAlt", "maxTexture3DAlt[0]"},
    {"MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE", "MaxTexture3DHeightAlt", "maxTexture3DAlt[1]"},
    {"MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE", "MaxTexture3DDepthAlt", "maxTexture3DAlt[2]"},
    {"PCI_DOMAIN_ID", "PciDomainId", "pciDomainID"},
    {"TEXTURE_PITCH_ALIGNMENT", "TexturePitchAlignment", "texturePitchAlignment"},
    {"MAXIMUM_TEXTURECUBEMAP_WIDTH", "MaxTextureCubemapWidth", "maxTextureCubemap"},
    {"MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH", "MaxTextureCubemapLayeredWidth", "maxTextureCubemapLayered[0]"},
    {"MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS", "MaxTextureCubemapLayeredLayers", "maxTextureCubemapLayered[1]"},
    {"MAXIMUM_SURFACE1D_WIDTH", "MaxSurface1DWidth", "maxSurface1D"},
    {"MAXIMUM_SURFACE2D_WIDTH", "MaxSurface2DWidth", "maxSurface2D[0]"},
    {"MAXIMUM_SURFACE2D_HEIGHT", "MaxSurface2DHeight", "maxSurface2D[1]"},
    {"MAXIMUM_SURFACE3D_WIDTH", "MaxSurface3DWidth", "maxSurface3D[0]"},
    {"MAXIMUM_SURFACE3D_HEIGHT", "MaxSurface3DHeight", "maxSurface3D[1]"},
    {"MAXIMUM_SURFACE3D_DEPTH", "MaxSurface3DDepth", "maxSurface3D[2]"},
    {"MAXIMUM_SURFACE1D_LAYERED_WIDTH", "MaxSurface1DLayeredWidth", "maxSurface1DLayered[0]"},
    {"MAXIMUM_SURFACE1D_LAYERED_LAYERS", "MaxSurface1DLayeredLayers", "maxSurface1DLayered[1]"},
    {"MAXIMUM_SURFACE2D_LAYERED_WIDTH", "MaxSurface2DLayeredWidth", "maxSurface2DLayered[0]"},
    {"MAXIMUM_SURFACE2D_LAYERED_HEIGHT", "MaxSurface2DLayeredHeight", "maxSurface2DLayered[1]"},
    {"MAXIMUM_SURFACE2D_LAYERED_LAYERS", "MaxSurface2DLayeredLayers", "maxSurface2DLayered[2]"},
    {"MAXIMUM_SURFACECUBEMAP_WIDTH", "MaxSurfaceCubemapWidth", "maxSurfaceCubemap"},
    {"MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH", "MaxSurfaceCubemapLayeredWidth", "maxSurfaceCubemapLayered[0]"},
    {"MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS", "MaxSurfaceCubemapLayeredLayers", "maxSurfaceCubemapLayered[1]"},
    {"MAXIMUM_TEXTURE1D_LINEAR_WIDTH", "MaxTexture1DLinearWidth", "maxTexture1DLinear"},
    {"MAXIMUM_TEXTURE2D_LINEAR_WIDTH", "MaxTexture2DLinearWidth", "maxTexture2DLinear[0]"},
    {"MAXIMUM_TEXTURE2D_LINEAR_HEIGHT", "MaxTexture2DLinearHeight", "maxTexture2DLinear[1]"},
    {"MAXIMUM_TEXTURE2D_LINEAR_PITCH", "MaxTexture2DLinearPitch", "maxTexture2DLinear[2]"},
    {"MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH", "MaxTexture2DMipmappedWidth", "maxTexture2DMipmap[0]"},
    {"MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT", "MaxTexture2DMipmappedHeight", "maxTexture2DMipmap[1]"},
    {"COMPUTE_CAPABILITY_MAJOR", "ComputeCapabilityMajor", "major"},
    {"COMPUTE_CAPABILITY_MINOR", "ComputeCapabilityMinor", "minor"},
    {"MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH", "MaxTexture1DMipmappedWidth", "maxTexture1DMipmap"},
    {"STREAM_PRIORITIES_SUPPORTED", "StreamPrioritiesSupported", "streamPrioritiesSupported"},
    {"GLOBAL_L1_CACHE_SUPPORTED", "GlobalL1CacheSupported", "globalL1CacheSupported"},
    {"LOCAL_L1_CACHE_SUPPORTED", "LocalL1CacheSupported", "localL1CacheSupported"},
    {"MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", "MaxSharedMemoryPerMultiprocessor", "sharedMemPerMultiprocessor"},
    {"MAX_REGISTERS_PER_MULTIPROCESSOR", "MaxRegistersPerMultiprocessor", "regsPerMultiprocessor"},
    {"MANAGED_MEMORY", "ManagedMemory", "managedMemory"},
    {"MULTI_GPU_BOARD", "IsMultiGpuBoard", "isMultiGpuBoard"},
    {"MULTI_GPU_BOARD_GROUP_ID", "MultiGpuBoardGroupID", "multiGpuBoardGroupID"},
    {"HOST_NATIVE_ATOMIC_SUPPORTED", "HostNativeAtomicSupported", "hostNativeAtomicSupported"},
    {"SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO", "SingleToDoublePrecisionPerfRatio", "singleToDoublePrecisionPerfRatio"},
    {"PAGEABLE_MEMORY_ACCESS", "PageableMemoryAccess", "pageableMemoryAccess"},
    {"CONCURRENT_MANAGED_ACCESS", "ConcurrentManagedAccess", "concurrentManagedAccess"},
    {"COMPUTE_PREEMPTION_SUPPORTED", "ComputePreemptionSupported", "computePreemptionSupported"},
    {"CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM", "CanUseHostPointerForRegisteredMem",
     "canUseHostPointerForRegisteredMem"},
    {"CAN_USE_STREAM_MEM_OPS_V1", "", ""},
    {"CAN_USE_64_BIT_STREAM_MEM_OPS_V1", "", ""},
    {"CAN_USE_STREAM_WAIT_VALUE_NOR_V1", "", ""},
    {"COOPERATIVE_LAUNCH", "CooperativeLaunch", "cooperativeLaunch"},
    {"COOPERATIVE_MULTI_DEVICE_LAUNCH", "CooperativeMultiDeviceLaunch", "cooperativeMultiDeviceLaunch"},
    {"MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", "MaxSharedMemoryPerBlockOptin", "sharedMemPerBlockOptin"},
    {"CAN_FLUSH_REMOTE_WRITES", "CanFlushRemoteWrites", ""},
    {"HOST_REGISTER_SUPPORTED", "HostRegisterSupported", "hostRegisterSupported"},
    {"PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES", "PageableMemoryAccessUsesHostPageTables",
     "pageableMemoryAccessUsesHostPageTables"},
    {"DIRECT_MANAGED_MEM_ACCESS_FROM_HOST", "DirectManagedMemAccessFromHost", "directManagedMemAccessFromHost"},
    {"VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED", "", ""},
    {"VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", "", ""},
    {"HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED", "", ""},
    {"HANDLE_TYPE_WIN32_HANDLE_SUPPORTED", "", ""},
    {"HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED", "", ""},
    {"MAX_BLOCKS_PER_MULTIPROCESSOR", "MaxBlocksPerMultiprocessor", "maxBlocksPerMultiProcessor"},
    {"GENERIC_COMPRESSION_SUPPORTED", "", ""},
    {"MAX_PERSISTING_L2_CACHE_SIZE", "MaxPersistingL2CacheSize", "persistingL2CacheMaxSize"},
    {"MAX_ACCESS_POLICY_WINDOW_SIZE", "MaxAccessPolicyWindowSize", "accessPolicyMaxWindowSize"},
    {"GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED", "", ""},
    {"RESERVED_SHARED_MEMORY_PER_BLOCK", "ReservedSharedMemoryPerBlock", "reservedSharedMemPerBlock"},
    {"SPARSE_CUDA_ARRAY_SUPPORTED", "SparseCudaArraySupported", "sparseCudaArraySupported"},
    {"READ_ONLY_HOST_REGISTER_SUPPORTED", "HostRegisterReadOnlySupported", "hostRegisterReadOnlySupported"},
    {"TIMELINE_SEMAPHORE_INTEROP_SUPPORTED", "TimelineSemaphoreInteropSupported", "timelineSemaphoreInteropSupported"},
    {"MEMORY_POOLS_SUPPORTED", "MemoryPoolsSupported", "memoryPoolsSupported"},
    {"GPU_DIRECT_RDMA_SUPPORTED", "GPUDirectRDMASupported", "gpuDirectRDMASupported"},
    {"GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS", "GPUDirectRDMAFlushWritesOptions", "gpuDirectRDMAFlushWritesOptions"},
    {"GPU_DIRECT_RDMA_WRITES_ORDERING", "GPUDirectRDMAWritesOrdering", "gpuDirectRDMAWritesOrdering"},
    {"MEMPOOL_SUPPORTED_HANDLE_TYPES", "MemoryPoolSupportedHandleTypes", "memoryPoolSupportedHandleTypes"},
    {"CLUSTER_LAUNCH", "ClusterLaunch", "clusterLaunch"},
    {"DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED", "DeferredMappingCudaArraySupported", "deferredMappingCudaArraySupported"},
    {"CAN_USE_64_BIT_STREAM_MEM_OPS", "", ""},
    {"CAN_USE_STREAM_WAIT_VALUE_NOR", "", ""},
    {"DMA_BUF_SUPPORTED", "", ""},
    {"IPC_EVENT_SUPPORTED", "IpcEventSupport", "ipcEventSupported"},
    {"MEM_SYNC_DOMAIN_COUNT", "MemSyncDomainCount", ""},
    {"TENSOR_MAP_ACCESS_SUPPORTED", "", ""},
    {"HANDLE_TYPE_FABRIC_SUPPORTED", "", ""},
    {"UNIFIED_FUNCTION_POINTERS", "", "unifiedFunctionPointers"},
    {"NUMA_CONFIG", "NumaConfig", "deviceNumaConfig"},
    {"NUMA_ID", "NumaId", "deviceNumaId"},
    {"MULTICAST_SUPPORTED", "", ""},
    {"MPS_ENABLED", "MpsEnabled", "mpsEnabled"},
    {"HOST_NUMA_ID", "HostNumaId", "hostNumaId"},
    {"D3D12_CIG_SUPPORTED", "D3D12CigSupported", ""},
    {"MEM_DECOMPRESS_ALGORITHM_MASK", "", ""},
    {"MEM_DECOMPRESS_MAXIMUM_LENGTH", "", ""},
    {"VULKAN_CIG_SUPPORTED", "VulkanCigSupported", ""},
    {"GPU_PCI_DEVICE_ID", "GpuPciDeviceId", "gpuPciDeviceID"},
    {"GPU_PCI_SUBSYSTEM_ID", "GpuPciSubsystemId", "gpuPciSubsystemID"},
    {"HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", "", ""},
    {"HOST_NUMA_MEMORY_POOLS_SUPPORTED", "HostNumaMemoryPoolsSupported", ""},
    {"HOST_NUMA_MULTINODE_IPC_SUPPORTED", "HostNumaMultinodeIpcSupported", "hostNumaMultinodeIpcSupported"},
    {"HOST_MEMORY_POOLS_SUPPORTED", "HostMemoryPoolsSupported", ""},
    {"HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", "", ""},
    {"HOST_ALLOC_DMA_BUF_SUPPORTED", "", ""},
    {"ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED", "OnlyPartialHostNativeAtomicSupported", ""},
};

std::string withPrefix(std::string_view prefix, std::string_view name)
{
    return name.empty() ? std::string() : std::string(prefix).append(name);
}

std::string driverNameOf(std::string_view attribute)
{
    return withPrefix(attribute.starts_with("CL_") ? "" : "CU_DEVICE_ATTRIBUTE_", attribute);
}

} // namespace

const std::vector<AttributeNames>& knownAttributeNames()
{
    static const std::vector<AttributeNames> known = [] {
        std::vector<AttributeNames> all{{std::string(kTotalMemoryName), "cuDeviceTotalMem", "", "totalGlobalMem"}};
        for (const SpellingRow& row : kSpellings)
            all.push_back({std::string(row.driver), driverNameOf(row.driver), withPrefix("cudaDevAttr", row.runtime),
                           std::string(row.property)});
        return all;
    }();
    return known;
}

AttributeNames namesOfAttribute(std::string_view attribute)
{
    const auto found = std::ranges::find(knownAttributeNames(), attribute, &AttributeNames::attribute);
    return found != knownAttributeNames().end()
               ? *found
               : AttributeNames{std::string(attribute), driverNameOf(attribute), {}, {}};
}

} // namespace tb
