#include "io/FileAccess.h"

#include "io/Folders.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>

#include <cstring>

namespace tb {
namespace {

constexpr const char* kAclAttribute = "system.posix_acl_access";

/// Empty where it cannot be read, and errno says why.
std::optional<std::string> readAttribute(const Path& file, const char* name)
{
    std::string value(XATTR_SIZE_MAX, '\0');
    const ssize_t size = getxattr(file.c_str(), name, value.data(), value.size());
    if (size < 0)
        return std::nullopt;
    value.resize(static_cast<size_t>(size));
    return value;
}

mode_t modeForAnotherGroup(mode_t mode)
{
    const mode_t common = mode >> 3 & mode & S_IRWXO;
    return (mode & S_IRWXU) | common << 3 | common;
}

/// The old group's members become others, and the new group's may have been others or in any group that is named.
std::string aclForAnotherGroup(std::string acl)
{
    constexpr size_t kHeader = sizeof(posix_acl_xattr_header);
    std::vector<posix_acl_xattr_entry> entries((acl.size() - kHeader) / sizeof(posix_acl_xattr_entry));
    const size_t bytes = entries.size() * sizeof(posix_acl_xattr_entry);
    std::memcpy(entries.data(), &acl[kHeader], bytes);
    const auto commonRights = [&](int tags) {
        std::uint16_t rights = ACL_READ | ACL_WRITE | ACL_EXECUTE;
        for (const posix_acl_xattr_entry& entry : entries) {
            if ((entry.e_tag & tags) != 0)
                rights &= entry.e_perm;
        }
        return rights;
    };
    const std::uint16_t group = commonRights(ACL_GROUP_OBJ | ACL_GROUP | ACL_OTHER);
    const std::uint16_t other = commonRights(ACL_GROUP_OBJ | ACL_MASK | ACL_OTHER);
    for (posix_acl_xattr_entry& entry : entries) {
        if (entry.e_tag == ACL_GROUP_OBJ || entry.e_tag == ACL_OTHER)
            entry.e_perm = entry.e_tag == ACL_OTHER ? other : group;
    }
    std::memcpy(&acl[kHeader], entries.data(), bytes);
    return acl;
}

Result<void> copyRights(const Path& old, mode_t oldMode, int file, bool keepsGroup)
{
    if (const std::optional<std::string> found = readAttribute(old, kAclAttribute)) {
        // This sets the mode too.
        const std::string acl = keepsGroup ? *found : aclForAnotherGroup(*found);
        if (fsetxattr(file, kAclAttribute, acl.data(), acl.size(), 0) != 0)
            return writeFailure();
        return {};
    }
    if (errno != ENODATA && errno != ENOTSUP)
        return writeFailure();
    // The new file has inherited its folder's default list, which the old one was without.
    if (fgetxattr(file, kAclAttribute, nullptr, 0) > 0 && fremovexattr(file, kAclAttribute) != 0)
        return writeFailure();
    // A file system with one mode for all its files may refuse even to set that.
    const mode_t mode = keepsGroup ? oldMode & ACCESSPERMS : modeForAnotherGroup(oldMode);
    if (struct stat now{}; fstat(file, &now) != 0 || ((now.st_mode & ACCESSPERMS) != mode && fchmod(file, mode) != 0))
        return writeFailure();
    return {};
}

Result<void> copyAttributes(const Path& old, int file, bool keepsGroup)
{
    std::string names(XATTR_LIST_MAX, '\0');
    names.resize(static_cast<size_t>(std::max<ssize_t>(listxattr(old.c_str(), names.data(), names.size()), 0)));
    for (size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        const std::string name(&names[at]);
        const bool vouchesForContents =
            name == "security.capability" || name == "security.ima" || name == "security.evm";
        // Other kinds of access list, such as that of NFS 4, give rights to whichever group the file has.
        if (vouchesForContents || name == kAclAttribute || (!keepsGroup && name.starts_with("system.")))
            continue;
        const std::optional<std::string> value = readAttribute(old, name.c_str());
        if (value && fsetxattr(file, name.c_str(), value->data(), value->size(), 0) != 0 && errno != EPERM &&
            errno != EACCES && errno != ENOTSUP)
            return writeFailure();
    }
    return {};
}

} // namespace

Result<void> copyAccess(const Path& old, int file)
{
    struct stat status{};
    if (stat(old.c_str(), &status) != 0)
        return errno == ENOENT ? Result<void>() : writeFailure();
    struct stat fresh{};
    const bool keepsGroup = (fstat(file, &fresh) == 0 && fresh.st_gid == status.st_gid) ||
                            fchown(file, static_cast<uid_t>(-1), status.st_gid) == 0;
    TB_TRY(copyRights(old, status.st_mode, file, keepsGroup));
    TB_TRY(copyAttributes(old, file, keepsGroup));
    std::ignore = fchown(file, status.st_uid, static_cast<gid_t>(-1));
    return {};
}

} // namespace tb
