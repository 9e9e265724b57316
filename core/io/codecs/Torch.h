#pragma once

// What torch.save writes: a pickle, and the storages that its tensors are views of.

#include "io/codecs/Pickle.h"
#include "io/codecs/Zip.h"

namespace tb {

bool isTorchArchive(const ZipArchive& archive);
Result<TensorFile> listTorchArchive(const std::shared_ptr<ZipArchive>& archive);

struct TorchStorage {
    size_t bytes = 0;
    /// As a tensor of little-endian bytes.
    std::function<Result<Tensor>(Progress&)> open;
};

/// By the keys that the pickle gives them.
using TorchStorages = std::map<std::string, TorchStorage>;

/// Names each tensor by the keys and indices that lead to it, joined with dots.
Result<TensorFile> listTorchEntries(const Pickle& pickle, const TorchStorages& storages);

/// The bytes of an element of each storage that the pickle refers to. 0 for an unknown kind.
std::map<std::string, size_t> torchElementBytes(const Pickle& pickle);

} // namespace tb
