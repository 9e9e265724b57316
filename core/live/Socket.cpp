#include "live/Socket.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>

namespace tb::live {
namespace {

Failure socketFailure(const Path& path)
{
    return fail(ErrorKind::WriteFailed, "{} cannot be made: {}.", path.string(),
                std::generic_category().message(errno));
}

Result<void> makeSocketFolder(const Path& folder)
{
    struct stat status{};
    if ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0)
        return socketFailure(folder);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077) != 0)
        return fail(ErrorKind::WriteFailed, "{} is not a folder that only you can enter.", folder.string());
    return {};
}

} // namespace

OwnedDescriptor& OwnedDescriptor::operator=(OwnedDescriptor&& other) noexcept
{
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
}

OwnedDescriptor::~OwnedDescriptor()
{
    if (m_descriptor >= 0)
        close(m_descriptor);
}

Path socketFolder()
{
    // A variable that came with su or sudo names another user's folder.
    struct stat status{};
    const char* runtime = std::getenv("XDG_RUNTIME_DIR");
    if (runtime != nullptr && stat(runtime, &status) == 0 && status.st_uid == geteuid())
        return Path(runtime) / "texelbench";
    return fmt::format("/tmp/texelbench-{}", geteuid());
}

Result<std::unique_ptr<ListeningSocket>> ListeningSocket::open(const Path& path)
{
    sockaddr_un address{AF_UNIX, {}};
    if (path.native().copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path)
        return fail(ErrorKind::WriteFailed, "{} is too long for the name of a socket.", path.string());
    TB_TRY(makeSocketFolder(path.parent_path()));
    // The system lifts the lock however its holder ends, which tells a socket in use from one that was left.
    OwnedDescriptor lock(::open(lockPathOf(path).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!lock)
        return socketFailure(lockPathOf(path));
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
        return nullptr;
    if (std::error_code ignored; is_socket(path, ignored))
        unlink(path.c_str());
    OwnedDescriptor own(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (bind(own.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(own.get(), SOMAXCONN) != 0)
        return socketFailure(path);
    return std::make_unique<ListeningSocket>(path, std::move(lock), std::move(own));
}

ListeningSocket::ListeningSocket(Path path, OwnedDescriptor lock, OwnedDescriptor socket)
    : m_path(std::move(path)), m_lock(std::move(lock)), m_socket(std::move(socket))
{
}

ListeningSocket::~ListeningSocket()
{
    unlink(m_path.c_str());
}

std::optional<Peer> ListeningSocket::accept() const
{
    OwnedDescriptor peer(accept4(m_socket.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    ucred who{};
    socklen_t size = sizeof who;
    if (!peer || getsockopt(peer.get(), SOL_SOCKET, SO_PEERCRED, &who, &size) != 0 || who.uid != geteuid())
        return std::nullopt;
    return Peer{std::move(peer), who.pid};
}

std::optional<Message> receive(int socket)
{
    constexpr size_t kLongest = 1024;
    Message message{std::string(kLongest, '\0')};
    iovec text{message.text.data(), kLongest};
    // With room for one descriptor, the system closes any more that were sent.
    alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
    msghdr header{.msg_iov = &text, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const ssize_t length = recvmsg(socket, &header, MSG_CMSG_CLOEXEC);
    // A peer that left our answer unread gives ECONNRESET once, ahead of the messages that it had sent.
    if (length < 0 && errno == ECONNRESET)
        return receive(socket);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return std::nullopt;
    message.text.resize(std::max<ssize_t>(length, 0));
    const cmsghdr* rights = length >= 0 ? CMSG_FIRSTHDR(&header) : nullptr;
    if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == control.size()) {
        int descriptor = -1;
        std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
        message.attached = OwnedDescriptor(descriptor);
    }
    return message;
}

void sendWords(int socket, std::initializer_list<std::string_view> words)
{
    std::string text;
    for (const std::string_view each : words)
        text.append(each).push_back('\0');
    send(socket, text.data(), text.size(), MSG_NOSIGNAL);
}

} // namespace tb::live
