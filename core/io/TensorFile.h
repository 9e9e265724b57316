#pragma once

// Files that hold tensors.

#include "io/Registry.h"
#include "tensor/Slice.h"

namespace tb {

/// The most that lists and dictionaries in a file may be nested.
constexpr size_t kDeepestNesting = 64;

struct TensorEntry {
    EntryInfo info;
    /// Keeps the file open. The tensor reads it as it is needed, and fails once it has been written to.
    std::function<Result<Tensor>(Progress&)> open;
    std::string axes;                      ///< Their roles, where the file tells.
    std::optional<Tags> tags;              ///< Likewise. Its source has what the entry's reader leaves out.
    std::optional<std::string> linkTarget; ///< Where it is another name for an entry or a group of the same file.
};

struct TensorFile {
    std::vector<TensorEntry> entries; ///< With those that are skipped.
    std::string kind;                 ///< The reader's name.
    std::vector<MetadataEntry> metadata;
    Notes notes;

    /// The entries that are not skipped.
    std::vector<const TensorEntry*> tensors() const;
    std::vector<EntryInfo> list() const;
    /// By its name, with or without a leading slash, and through links. An empty name is for a file of one tensor.
    Result<const TensorEntry*> find(std::string_view name) const;
};

/// A file of one entry without a name.
TensorFile fileOfTensor(const Tensor& tensor, std::string axes = {}, std::optional<Tags> tags = {});
/// The same with the slice's whole tensor, its name and its roles.
TensorFile fileOfSlice(const TensorSlice& slice);
TensorEntry skippedEntry(std::string name, std::string what, bool hidesValues = true);

/// Little-endian elements in C order from `offset` on. Fails unless the file is that long.
Result<Tensor> tensorInFile(const std::shared_ptr<const InputFile>& file, size_t offset, const TensorInfo& info);

/// For elements that have to be decoded, in pieces that are multiples of `unitBytes`. It holds all of them where the
/// memory has room, and else the last few pieces.
using DecodeElements = std::function<Result<HostBuffer>(size_t offset, size_t bytes, Progress&)>;
Result<Tensor> decodedTensor(const TensorInfo& info, size_t unitBytes, const DecodeElements& decode,
                             Progress& progress);

/// Fails where the file no longer has such a tensor.
Result<TensorSlice> openSlice(const TensorFile& file, const SliceInfo& slice, Progress& progress);

} // namespace tb
