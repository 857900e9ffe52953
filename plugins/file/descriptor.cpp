#include "descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>
#include <utility>
#include <vector>

#include "oort/error.hpp"

namespace file {
namespace {

oort::Error failure(const std::string& action) {
  constexpr std::array lasting{ENOENT, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP, EACCES, EINVAL, EBADF};
  const bool is_lasting = std::ranges::find(lasting, errno) != lasting.end();
  return oort::Error::from_errno(action, is_lasting ? OORT_INVALID : OORT_UNAVAILABLE);
}

/// What remains to be written after `size` bytes.
std::span<iovec> after(std::span<iovec> parts, size_t size) {
  for (; !parts.empty() && size >= parts.front().iov_len; parts = parts.subspan(1)) {
    size -= parts.front().iov_len;
  }
  if (!parts.empty()) {
    parts.front() = {static_cast<char*>(parts.front().iov_base) + size,
                     parts.front().iov_len - size};
  }
  return parts;
}

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path, int flags) : name_(path) {
  number_ = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666);
  if (number_ < 0) fail("open");
}

Descriptor Descriptor::inherit(int number, std::string name) {
  Descriptor copy(::fcntl(number, F_DUPFD_CLOEXEC, 0), std::move(name));
  if (copy.number_ < 0) copy.fail("open");
  return copy;
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void Descriptor::fail(std::string_view action) const {
  throw failure("cannot " + std::string(action) + " " + name_);
}

struct stat Descriptor::status() const {
  struct stat result {};
  if (::fstat(number_, &result) != 0) fail("examine");
  return result;
}

std::optional<size_t> Descriptor::read(std::span<char> room) const {
  const ssize_t size = TEMP_FAILURE_RETRY(::read(number_, room.data(), room.size()));
  if (size >= 0) return static_cast<size_t>(size);
  if (errno != EAGAIN) fail("read");
  return {};
}

std::string Descriptor::read_at(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  const ssize_t got =
      TEMP_FAILURE_RETRY(::pread(number_, bytes.data(), size, static_cast<off_t>(offset)));
  if (got < 0) fail("read");
  bytes.resize(static_cast<size_t>(got));
  return bytes;
}

void Descriptor::write(std::span<const std::string_view> pieces) const {
  std::vector<iovec> parts;
  parts.reserve(pieces.size());
  for (const std::string_view piece : pieces) {
    parts.push_back({const_cast<char*>(piece.data()), piece.size()});
  }
  for (std::span<iovec> rest = after(parts, 0); !rest.empty();) {
    const int count = static_cast<int>(std::min<size_t>(rest.size(), IOV_MAX));
    if (const ssize_t size = ::writev(number_, rest.data(), count); size >= 0) {
      rest = after(rest, static_cast<size_t>(size));
    } else if (errno == EAGAIN) {
      pollfd room{number_, POLLOUT, 0};
      ::poll(&room, 1, -1);
    } else if (errno == EPIPE) {
      throw oort::Error("the output was closed");
    } else if (errno != EINTR) {
      fail("write");
    }
  }
}

void Descriptor::seek(uint64_t offset) const {
  if (::lseek(number_, static_cast<off_t>(offset), SEEK_SET) < 0) fail("seek in");
}

void Descriptor::truncate(uint64_t size) const {
  if (::ftruncate(number_, static_cast<off_t>(size)) != 0) fail("truncate");
}

void Descriptor::sync() const {
  // EINVAL says that there is nothing to sync, as with a pipe or the folders of some file systems.
  if (::fdatasync(number_) != 0 && errno != EINVAL) fail("sync");
}

void Descriptor::lock() const {
  if (TEMP_FAILURE_RETRY(::flock(number_, LOCK_EX)) != 0) fail("lock");
}

void create_folders(const std::filesystem::path& folder) {
  std::filesystem::path parent;
  for (const std::filesystem::path& name : folder) {
    const std::filesystem::path path = parent / name;
    if (::mkdir(path.c_str(), 0777) == 0) {
      sync_folder(parent);
    } else if (errno != EEXIST) {
      throw failure("cannot create the folder " + path.string());
    }
    parent = path;
  }
}

void sync_folder(const std::filesystem::path& folder) {
  Descriptor(folder / ".", O_RDONLY | O_DIRECTORY).sync();
}

std::filesystem::path numbered(std::filesystem::path path, unsigned number) {
  if (number == 1) return path;
  return path.replace_filename(path.stem().string() + "-" + std::to_string(number) +
                               path.extension().string());
}

}  // namespace file
