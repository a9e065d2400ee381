#include "decoder/schemas/statement_store.hpp"

#include <filesystem>
#include <utility>

#include "support/fail.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t largest_tmf_mib = 64;

}  // namespace

void statement_store::import(const std::string& path) {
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
  if (!any) complain_.warning(path + ": holds no .tmf file");
}

void statement_store::read(const std::string& path) {
  model::tmf_content content = model::parse_tmf(read_text_file(path, largest_tmf_mib), path);
  if (content.statements.empty())
    fail("{}", content.complaints.empty() ? path + ": holds no #typev entry"
                                          : content.complaints[0] + "; is this a .tmf file?");
  add(std::move(content));
}

void statement_store::add(model::tmf_content&& content) {
  for (const std::string& complaint : content.complaints) complain_.warning(complaint);
  for (model::provider& format : content.statements) {
    const key id{format.events[0].statement->message_id, format.events[0].descriptor.id};
    if (formats_.size() < schema_arena::max_schemas &&
        formats_.try_emplace(id, std::move(format)).second)
      schemas_.erase(id);
  }
}

void statement_store::add_piece(std::string_view text, bool more) {
  if (partial_.size() < largest_tmf_mib << 20) partial_ += text;
  if (!more) add(model::parse_tmf(std::exchange(partial_, {}), "a format in the trace"));
}

const event_schema& statement_store::schema_for(const guid& message_id, std::uint16_t number) {
  const auto known = schemas_.find({message_id, number});
  return known != schemas_.end() ? *known->second : make_schema({message_id, number});
}

const event_schema& statement_store::make_schema(const key& wanted) {
  if (arena_.full()) return arena_.unknown();
  while (auto file = unread_files_.extract(wanted.first)) {
    try {
      read(file.mapped());
    } catch (const error& cause) {
      complain_.warning(cause.what());
    }
  }
  const auto found = formats_.find(wanted);
  if (found != formats_.end()) {
    const model::provider& owner = found->second;
    return *(schemas_[wanted] =
                 &arena_.add(schema_of(owner, owner.events[0], schema_origin::statement)));
  }
  stand_ins_.push_back({.file_line = std::to_string(wanted.second)});
  const std::string text = fmt::format("Unknown({:3}): GUID={} (No Format Information found).",
                                       wanted.second, to_string(wanted.first));
  return *(schemas_[wanted] = &arena_.add({.origin = schema_origin::statement,
                                           .fields_known = false,
                                           .statement = &stand_ins_.back(),
                                           .statement_message = {{text}}}));
}

}  // namespace evtrace::inline v1::decode
