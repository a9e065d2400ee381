#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "decoder/diagnostics.hpp"
#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

class elf_symbols;

/// Resolves addresses in the files that have the same build id as their modules.
class symbolizer {
 public:
  symbolizer(std::vector<std::string> folders, diagnostics tell);
  symbolizer(const symbolizer&) = delete;
  symbolizer& operator=(const symbolizer&) = delete;
  ~symbolizer();

  /// Fills in the event's stack, and what its code pointers point to. Any thread may call it.
  void add_symbols(decoded_event& event) {
    if (!event.record->stack.empty() || !event.record->code_pointers.empty()) [[unlikely]]
      resolve(event);
  }

 private:
  struct module_file : module_identity {
    std::unique_ptr<elf_symbols> symbols;
    std::map<std::uint64_t, std::vector<stack_frame>> frames;
  };

  void resolve(decoded_event& event);

  /// `before`: how far before the address the instruction of interest lies.
  void append_frames(std::vector<stack_frame>& to, const code_address& code, std::uint64_t before);
  void search(module_file& file);
  [[nodiscard]] std::vector<std::string> candidates_for(const module_file& file);

  std::vector<std::string> folders_;
  diagnostics tell_;
  std::mutex mutex_;
  std::optional<std::multimap<std::string, std::string>> by_build_id_;
  std::map<const module_identity*, module_file> files_;
};

}  // namespace evtrace::inline v1::decode
