#include "decoder/symbols/symbolizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "decoder/symbols/elf_symbols.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::decode {

namespace fs = std::filesystem;

namespace {

/// With its file, since the traces of two containers may share a process id.
std::uint64_t process_of(const decoded_event& event) {
  return event.record->file << 32 | event.header().process_id;
}

}  // namespace

symbolizer::symbolizer(std::vector<std::string> folders, const diagnostics& tell)
    : folders_{std::move(folders)}, tell_{tell} {
  for (const std::string& folder : folders_) {
    if (std::error_code unreadable; !fs::is_directory(folder, unreadable))
      fail("{}: is not a folder of binaries or debug files", folder);
  }
}

symbolizer::~symbolizer() = default;

void symbolizer::learn(const decoded_event& event) {
  constexpr std::size_t most_modules = 1 << 18;
  if (event.top_level.size() != 5 || files_.size() >= most_modules) return;
  if (loaded_.size() >= most_modules) loaded_.clear();
  const std::uint64_t process = process_of(event);
  const std::uint64_t start = event.field(0).bits();
  const std::uint64_t end = start + event.field(1).bits();
  const std::string build_id{as_text(event.field(3).bytes)};
  const std::string path{as_text(event.field(4).bytes)};
  module_file& file = files_[{path, build_id}];
  file.path = path;
  file.build_id = build_id;
  // Whatever was there before has been unloaded.
  auto old = loaded_.upper_bound({process, start});
  while (old != loaded_.end() && old->first.first == process && old->second.start < end)
    old = loaded_.erase(old);
  loaded_[{process, end}] = {start, event.field(2).bits(), &file};
}

std::vector<std::string> symbolizer::candidates_for(const module_file& file) {
  if (!by_build_id_) {
    by_build_id_.emplace();
    for (const std::string& folder : folders_) {
      for (const std::string& path : files_under(folder)) {
        if (const auto found = elf_symbols::open(path))
          by_build_id_->emplace(found->build_id(), path);
      }
    }
  }
  const fs::path path = file.path;
  std::vector<std::string> paths{
      file.path, file.path + ".debug",
      path.parent_path() / ".debug" / (path.filename().string() + ".debug")};
  if (file.build_id.size() > 2)
    paths.push_back(fmt::format("/usr/lib/debug/.build-id/{}/{}.debug", file.build_id.substr(0, 2),
                                file.build_id.substr(2)));
  for (auto [next, end] = by_build_id_->equal_range(file.build_id); next != end; ++next)
    paths.push_back(next->second);
  return paths;
}

void symbolizer::search(module_file& file) {
  file.searched = true;
  if (file.build_id.empty()) {
    tell_.warning(file.path +
                  ": was linked without a build id, so no file can be trusted to match it; link "
                  "with --build-id");
    return;
  }
  for (const std::string& path : candidates_for(file)) {
    std::unique_ptr<elf_symbols> candidate = elf_symbols::open(path);
    if (!candidate || candidate->build_id() != file.build_id) continue;
    if (!file.symbols || (candidate->has_debug_data() && !file.symbols->has_debug_data()))
      file.symbols = std::move(candidate);
  }
  if (file.symbols) return;
  tell_.warning(fmt::format(
      "{}: {}, so its frames are shown as offsets; give the folder of build {} with --symbols",
      file.path,
      elf_symbols::open(file.path) ? "has another build id now" : "is missing or unreadable",
      file.build_id));
}

void symbolizer::append_frames(std::vector<stack_frame>& to, std::uint64_t process,
                               std::uint64_t address, std::uint64_t before) {
  constexpr std::size_t most_cached = 1 << 15;
  const auto loaded = loaded_.upper_bound({process, address - before});
  if (loaded == loaded_.end() || loaded->first.first != process || loaded->second.start > address) {
    to.push_back({address});
    return;
  }
  module_file& file = *loaded->second.file;
  if (!file.searched) search(file);
  if (file.frames.size() >= most_cached) file.frames.clear();
  const std::uint64_t offset = address - loaded->second.bias;
  std::vector<stack_frame>& frames = file.frames[offset - before];
  if (frames.empty()) {
    std::vector<source_place> places =
        file.symbols ? file.symbols->resolve(offset - before) : std::vector<source_place>{};
    if (places.empty()) places.emplace_back();
    for (const source_place& place : places)
      frames.push_back(
          {0, file.path, 0, place.function, place.file, place.line, &place != &places.back()});
  }
  for (const stack_frame& frame : frames) {
    to.push_back(frame);
    to.back().address = address;
    to.back().offset = offset;
  }
}

void symbolizer::resolve(decoded_event& event) {
  const std::uint64_t process = process_of(event);
  for (const etl::item_type type : {etl::item_type::stack64, etl::item_type::stack32}) {
    byte_reader item{event.record->item(type)};
    for (item.read<std::uint64_t>(); !item.at_end();) {
      append_frames(
          event.stack, process,
          type == etl::item_type::stack64 ? item.read<std::uint64_t>() : item.read<std::uint32_t>(),
          1);
    }
  }
  const auto is_ours = [](const stack_frame& frame) {
    return frame.file.find("/include/evtrace/") != std::string::npos ||
           frame.function.substr(0, frame.function.find_first_of("(<")).find("evtrace::v1::") !=
               std::string::npos;
  };
  event.stack.erase(event.stack.begin(), std::ranges::find_if_not(event.stack, is_ours));

  notes_.clear();
  for (field_value& value : event.values) {
    if (value.field->out != out_type::code_pointer || value.form != field_value::shape::scalar)
      continue;
    std::vector<stack_frame> frames;
    append_frames(frames, process, value.bits(), 0);
    std::string& note = notes_.emplace_back();
    for (const stack_frame& frame : frames) {
      if (!frame.module.empty()) note += (note.empty() ? "" : ", inlined in ") + frame.text();
    }
    value.note = &note;
  }
}

}  // namespace evtrace::inline v1::decode
