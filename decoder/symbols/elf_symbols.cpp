#include "decoder/symbols/elf_symbols.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gelf.h>

#include <algorithm>

namespace evtrace::inline v1::decode {
namespace {

constexpr int deepest_entry = 200;

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> plain{
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free};
  return plain ? plain.get() : name;
}

std::string function_name(Dwarf_Die& entry) {
  for (const unsigned kind : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    Dwarf_Attribute attribute;
    if (const char* name = ::dwarf_formstring(::dwarf_attr_integrate(&entry, kind, &attribute)))
      return demangled(name);
  }
  return {};
}

Dwarf_Word attribute_number(Dwarf_Die& entry, unsigned kind) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  ::dwarf_formudata(::dwarf_attr(&entry, kind, &attribute), &number);
  return number;
}

/// The function, and then each inlined call in it that holds the address.
std::vector<Dwarf_Die> calls_at(Dwarf_Die scope, std::uint64_t address) {
  std::vector<Dwarf_Die> calls{scope};
  for (int status = ::dwarf_child(&scope, &scope); status == 0;) {
    const int tag = ::dwarf_tag(&scope);
    const bool holds = (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
                       ::dwarf_haspc(&scope, address) > 0;
    if (holds && tag == DW_TAG_inlined_subroutine) calls.push_back(scope);
    status = holds ? ::dwarf_child(&scope, &scope) : ::dwarf_siblingof(&scope, &scope);
  }
  return calls;
}

}  // namespace

std::unique_ptr<elf_symbols> elf_symbols::open(const std::string& path) {
  ::elf_version(EV_CURRENT);
  // The path comes from a trace, and a device must not be opened.
  if (struct stat status{}; ::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return nullptr;
  auto result = std::make_unique<elf_symbols>();
  result->file_ = try_open(path, O_RDONLY | O_NONBLOCK);
  result->elf_.reset(::elf_begin(result->file_.get(), ELF_C_READ_MMAP, nullptr));
  if (::elf_kind(result->elf_.get()) != ELF_K_ELF) return nullptr;
  result->dwarf_.reset(::dwarf_begin_elf(result->elf_.get(), DWARF_C_READ, nullptr));
  return result;
}

std::string elf_symbols::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = ::dwelf_elf_gnu_build_id(elf_.get(), &bytes);
  return size > 0
             ? fmt::format("{:02x}", fmt::join(std::span{static_cast<const std::uint8_t*>(bytes),
                                                         static_cast<std::size_t>(size)},
                                               ""))
             : "";
}

void elf_symbols::add_ranges(range_index& index, Dwarf_Die& entry, const Dwarf_Die& value) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = ::dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
    // Code that the linker discarded is left at 0.
    if (start != 0 && start < end) index.emplace(end, range{start, value});
  }
}

void elf_symbols::index_functions(range_index& index, Dwarf_Die& parent, int depth) {
  Dwarf_Die entry;
  for (int status = depth < deepest_entry ? ::dwarf_child(&parent, &entry) : 1; status == 0;
       status = ::dwarf_siblingof(&entry, &entry)) {
    if (::dwarf_tag(&entry) == DW_TAG_subprogram) add_ranges(index, entry, entry);
    index_functions(index, entry, depth + 1);
  }
}

Dwarf_Die* elf_symbols::find(range_index& index, std::uint64_t address) {
  const auto found = index.upper_bound(address);
  return found != index.end() && found->second.start <= address ? &found->second.entry : nullptr;
}

std::vector<source_place> elf_symbols::from_debug_data(std::uint64_t address) {
  // Indexed here, because Clang writes no table of address ranges.
  Dwarf_Die next;
  if (Dwarf_CU* at = nullptr; units_.empty()) {
    while (::dwarf_get_units(dwarf_.get(), at, &at, nullptr, nullptr, &next, nullptr) == 0)
      add_ranges(units_, next, next);
  }
  Dwarf_Die* const unit = find(units_, address);
  if (unit == nullptr) return {};
  const auto [functions, is_new] = functions_.try_emplace(unit->addr);
  if (is_new) {
    Dwarf_Die split{};
    ::dwarf_cu_info(unit->cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
    index_functions(functions->second, split.addr != nullptr ? split : *unit, 0);
  }

  const auto text = [](const char* name) { return name != nullptr ? name : ""; };
  Dwarf_Line* const row = ::dwarf_getsrc_die(unit, address);
  source_place place{.file = text(::dwarf_linesrc(row, nullptr, nullptr))};
  ::dwarf_lineno(row, &place.line);
  const Dwarf_Die* const function = find(functions->second, address);
  if (function == nullptr) return row != nullptr ? std::vector{place} : std::vector<source_place>{};
  Dwarf_Files* files = nullptr;
  ::dwarf_getsrcfiles(unit, &files, nullptr);
  std::vector<source_place> places;
  for (std::vector<Dwarf_Die> calls = calls_at(*function, address); !calls.empty();
       calls.pop_back()) {
    place.function = function_name(calls.back());
    places.push_back(place);
    place.file = text(
        ::dwarf_filesrc(files, attribute_number(calls.back(), DW_AT_call_file), nullptr, nullptr));
    place.line = static_cast<int>(attribute_number(calls.back(), DW_AT_call_line));
  }
  return places;
}

void elf_symbols::index_symbols() {
  for (Elf_Scn* section = nullptr; (section = ::elf_nextscn(elf_.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (::gelf_getshdr(section, &header) == nullptr ||
        (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
      continue;
    Elf_Data* const table = ::elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; ::gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
      if (const char* const name = ::elf_strptr(elf_.get(), header.sh_link, symbol.st_name))
        symbols_.emplace(symbol.st_value + symbol.st_size, function_symbol{symbol.st_value, name});
    }
  }
}

std::string elf_symbols::from_symbol_table(std::uint64_t address) {
  if (!std::exchange(symbols_indexed_, true)) index_symbols();
  const auto found = symbols_.upper_bound(address);
  if (found == symbols_.end() || found->second.start > address) return {};
  // Without .cold, .part.0 and the like, which mark the pieces of a function.
  return demangled({found->second.name, std::strcspn(found->second.name, ".")});
}

std::vector<source_place> elf_symbols::resolve(std::uint64_t address) {
  std::vector<source_place> places =
      dwarf_ ? from_debug_data(address) : std::vector<source_place>{};
  // The symbol has the full name also where the debug entry has only the bare one.
  if (std::string symbol = from_symbol_table(address); !symbol.empty()) {
    if (places.empty()) places.emplace_back();
    places.back().function = std::move(symbol);
  }
  return places;
}

}  // namespace evtrace::inline v1::decode
