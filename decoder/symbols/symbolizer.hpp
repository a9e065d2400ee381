#pragma once

#include <map>
#include <memory>

#include "decoder/diagnostics.hpp"
#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

class elf_symbols;

/// Follows which modules each process has loaded, and resolves its addresses in files that have the
/// same build id.
class symbolizer {
 public:
  symbolizer(std::vector<std::string> folders, const diagnostics& tell);
  symbolizer(const symbolizer&) = delete;
  symbolizer& operator=(const symbolizer&) = delete;
  ~symbolizer();

  /// From a ModuleLoad record.
  void learn(const decoded_event& event);

  /// Fills in the event's stack, and what its code pointers point to.
  void resolve(decoded_event& event);

 private:
  struct module_file {
    std::string path;
    std::string build_id;
    bool searched = false;
    std::unique_ptr<elf_symbols> symbols;
    std::map<std::uint64_t, std::vector<stack_frame>> frames;
  };

  struct loaded_module {
    std::uint64_t start;
    std::uint64_t bias;
    module_file* file;
  };

  /// `before`: how far before the address the instruction of interest lies.
  void append_frames(std::vector<stack_frame>& to, std::uint64_t process, std::uint64_t address,
                     std::uint64_t before);
  void search(module_file& file);
  [[nodiscard]] std::vector<std::string> candidates_for(const module_file& file);

  std::vector<std::string> folders_;
  const diagnostics& tell_;
  std::optional<std::multimap<std::string, std::string>> by_build_id_;
  std::map<std::pair<std::string, std::string>, module_file> files_;
  /// By process and end.
  std::map<std::pair<std::uint64_t, std::uint64_t>, loaded_module> loaded_;
  std::deque<std::string> notes_;
};

}  // namespace evtrace::inline v1::decode
