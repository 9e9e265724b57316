#pragma once

// The Unix sockets on which programs reach Texelbench.

#include "io/InputFile.h"

namespace tb::live {

/// Names a socket to use instead of those in the user's folder.
constexpr const char* kSocketVariable = "TEXELBENCH_SOCKET";
constexpr const char* kWindowSocketName = "window";
/// Clients prefer a socket whose name begins so, and wait for it rather than drop a frame.
constexpr const char* kRecorderSocketName = "recorder";

/// Owns a file descriptor. Move-only.
class OwnedDescriptor {
public:
    OwnedDescriptor() = default;
    explicit OwnedDescriptor(int descriptor) : m_descriptor(descriptor) {}
    OwnedDescriptor(OwnedDescriptor&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
    OwnedDescriptor& operator=(OwnedDescriptor&& other) noexcept;
    ~OwnedDescriptor();

    int get() const { return m_descriptor; }
    explicit operator bool() const { return m_descriptor >= 0; }

private:
    int m_descriptor = -1;
};

/// Where this user's programs look. It need not exist yet.
Path socketFolder();

/// The file that a socket's holder keeps locked. It stays, since others may be waiting for the lock.
inline Path lockPathOf(const Path& socket)
{
    return socket.native() + ".lock";
}

struct Peer {
    OwnedDescriptor socket;
    int process = 0;
};

/// A socket that only one process has at a time. Its name goes with it.
class ListeningSocket {
public:
    /// Makes the folder, and refuses one that others can enter. Null while another process has the socket.
    static Result<std::unique_ptr<ListeningSocket>> open(const Path& path);
    ListeningSocket(Path path, OwnedDescriptor lock, OwnedDescriptor socket);
    ~ListeningSocket();

    int descriptor() const { return m_socket.get(); }
    /// Empty where nobody waits. Another user's process is turned away.
    std::optional<Peer> accept() const;

private:
    Path m_path;
    OwnedDescriptor m_lock;
    OwnedDescriptor m_socket;
};

struct Message {
    std::string text; ///< Empty once the peer has gone.
    OwnedDescriptor attached;
};

/// Neither waits. receive() gives nothing where no message has come.
std::optional<Message> receive(int socket);
void sendWords(int socket, std::initializer_list<std::string_view> words);

} // namespace tb::live
