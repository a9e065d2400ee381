#pragma once

#include <elf.h>

#include "sdk/common/byte_reader.hpp"

namespace evtrace::inline v1::detail {

/// The content of a loaded module's first note whose type is wanted, or nothing.
template <class IsWanted>
byte_view find_note(std::span<const Elf64_Phdr> segments, std::uintptr_t load_bias,
                    std::string_view name, IsWanted is_wanted) noexcept {
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const std::size_t alignment = segment.p_align == 8 ? 8 : 4;
    for (byte_reader notes{
             {reinterpret_cast<const std::byte*>(load_bias + segment.p_vaddr), segment.p_memsz}};
         !notes.at_end();) {
      const auto note = notes.read<Elf64_Nhdr>();
      const byte_view owner = byte_reader{notes.bytes(note.n_namesz)}.terminated(1);
      notes.bytes(notes.rest().size() % alignment);
      const byte_view content = notes.bytes(note.n_descsz);
      notes.bytes(notes.rest().size() % alignment);
      if (is_wanted(note.n_type) && as_text(owner) == name) return content;
    }
  }
  return {};
}

}  // namespace evtrace::inline v1::detail
