#include "decoder/schemas/statement_store.hpp"

#include <filesystem>
#include <utility>

#include "support/fail.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t largest_tmf_mib = 64;

}  // namespace

void wpp_formats::import(const std::string& path) {
  namespace fs = std::filesystem;
  if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
    read(path);
    return;
  }
  bool any = false;
  for (const fs::path file : files_under(path)) {
    if (!equal_ignoring_case(file.extension().string(), ".tmf")) continue;
    any = true;
    if (const auto id = guid::parse(file.stem().string())) {
      unread_files_.emplace(*id, file);
    } else {
      read(file);
    }
  }
  if (!any) tell_.warning(path + ": holds no .tmf file");
}

void wpp_formats::read(const std::string& path) {
  tmf_content content = parse_tmf(read_text_file(path, largest_tmf_mib), path);
  if (content.formats.empty())
    fail("{}", content.complaints.empty() ? path + ": holds no #typev entry"
                                          : content.complaints[0] + "; is this a .tmf file?");
  add(std::move(content));
}

void wpp_formats::add(tmf_content&& content) {
  for (const std::string& complaint : content.complaints) tell_.warning(complaint);
  for (wpp_format& format : content.formats) {
    const key id{format.message_id, format.number};
    if (formats_.size() < schema_arena::most_schemas &&
        formats_.try_emplace(id, std::move(format)).second)
      schemas_.erase(id);
  }
}

void wpp_formats::add_piece(std::string_view text, bool more) {
  if (partial_.size() < largest_tmf_mib << 20) partial_ += text;
  if (!more) add(parse_tmf(std::exchange(partial_, {}), "a format in the trace"));
}

const event_schema& wpp_formats::find(const guid& message_id, std::uint16_t number) {
  const auto known = schemas_.find({message_id, number});
  const event_schema& schema =
      known != schemas_.end() ? *known->second : make_schema({message_id, number});
  if (!schema.fields_known) ++unformatted_;
  return schema;
}

const event_schema& wpp_formats::make_schema(const key& wanted) {
  if (arena_.full()) return arena_.unknown();
  while (auto file = unread_files_.extract(wanted.first)) {
    try {
      read(file.mapped());
    } catch (const error& cause) {
      tell_.warning(cause.what());
    }
  }
  event_schema schema{.origin = schema_origin::wpp};
  if (const auto found = formats_.find(wanted); found != formats_.end()) {
    const wpp_format& format = found->second;
    schema.provider_name = format.module;
    schema.name =
        format.file.empty()
            ? (format.by_evtrace ? "vlog" : format.file_line)
            : fmt::format("{}:{}", format.file.substr(format.file.find_last_of("/\\") + 1),
                          format.line);
    for (const model::named_value& flag : format.flags) schema.shown.keywords.push_back(flag.name);
    schema.keywords = format.flags;
    schema.fields = format.fields;
    schema.maps = format.maps;
    schema.wpp = &format;
  } else {
    const std::string text = fmt::format("Unknown({:3}): GUID={} (No Format Information found).",
                                         wanted.second, to_string(wanted.first));
    schema.wpp = &stand_ins_.emplace_back(
        wpp_format{.file_line = std::to_string(wanted.second), .pieces = {{text}}});
    schema.fields_known = false;
  }
  return *(schemas_[wanted] = &arena_.add(std::move(schema)));
}

void wpp_formats::finish() const {
  if (unformatted_ != 0)
    tell_.warning(fmt::format(
        "{} log messages have no format; give the .tmf files of the same build with --tmf",
        unformatted_));
}

}  // namespace evtrace::inline v1::decode
