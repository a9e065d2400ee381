#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <memory>
#include <vector>

#include "support/files.hpp"

namespace evtrace::inline v1::decode {

struct source_place {
  std::string function{};
  std::string file{};
  int line = 0;
};

/// A binary or a separate debug file.
class elf_symbols {
 public:
  /// Null unless the path is an ELF file.
  static std::unique_ptr<elf_symbols> open(const std::string& path);

  /// In lower-case hexadecimal.
  [[nodiscard]] std::string build_id() const;
  [[nodiscard]] bool has_debug_data() const { return dwarf_ != nullptr; }

  /// The functions that were inlined at a link-time address, innermost first, and last the real
  /// one. Empty if nothing claims the address: the symbol before it may be another function's.
  std::vector<source_place> resolve(std::uint64_t address);

 private:
  /// Debug entries by the end of each of their address ranges. A split function has several.
  struct range {
    std::uint64_t start;
    Dwarf_Die entry;
  };
  using range_index = std::map<std::uint64_t, range>;

  struct function_symbol {
    std::uint64_t start;
    const char* name;
  };

  static void add_ranges(range_index& index, Dwarf_Die& entry, const Dwarf_Die& value);
  static void index_functions(range_index& index, Dwarf_Die& parent, int depth);
  static Dwarf_Die* find(range_index& index, std::uint64_t address);
  std::vector<source_place> from_debug_data(std::uint64_t address);
  void index_symbols();
  std::string from_symbol_table(std::uint64_t address);

  descriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, ::elf_end};
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, ::dwarf_end};
  range_index units_;
  bool symbols_indexed_ = false;
  std::map<std::uint64_t, function_symbol> symbols_;  ///< By end.
  std::map<const void*, range_index> functions_;
};

}  // namespace evtrace::inline v1::decode
