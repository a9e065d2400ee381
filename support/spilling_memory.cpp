#include "support/spilling_memory.hpp"

#include <fcntl.h>

#include "support/fail.hpp"

namespace evtrace::inline v1 {

void* spilling_memory::do_allocate(std::size_t size, std::size_t alignment) {
  constexpr std::size_t min_file_size = 256 << 10;
  if (size < min_file_size || heap_bytes_ + size <= max_heap_bytes) {
    heap_bytes_ += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  const temporary_file file = make_temporary_file("hold what does not fit in memory");
  // Reserved now, since a full disk would otherwise be a SIGBUS at some later store.
  errno = ::posix_fallocate(file.open.get(), 0, static_cast<off_t>(size));
  if (errno != 0) fail_with_errno(file.name, "hold what does not fit in memory (set TMPDIR)");
  mapping mapped{size, file.name, file.open.get()};
  void* const block = mapped.bytes().data();
  files_.emplace(block, std::move(mapped));
  return block;
}

void spilling_memory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (files_.erase(block) != 0) return;
  heap_bytes_ -= size;
  std::pmr::new_delete_resource()->deallocate(block, size, alignment);
}

}  // namespace evtrace::inline v1
