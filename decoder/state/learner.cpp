#include "decoder/state/learner.hpp"

#include <algorithm>
#include <utility>

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t most_listed = 8;
constexpr std::size_t most_threads_in_activities = 1 << 17;

bool is_manifest_piece(const etl::event_header& header) {
  using envelope = etl::manifest_envelope;
  return header.id == envelope::event_id && header.opcode == envelope::opcode &&
         header.task == envelope::event_id;
}

/// "a, b and 3 more".
std::string list_of(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : std::span{items}.first(std::min(items.size(), most_listed)))
    text += (text.empty() ? "" : ", ") + item;
  return items.size() > most_listed
             ? fmt::format("{} and {} more", text, items.size() - most_listed)
             : text;
}

}  // namespace

event_decoder::event_decoder(const schema_sources& sources, diagnostics tell, locator describe)
    : tell_{std::move(tell)},
      describe_{std::move(describe)},
      use_embedded_{sources.embedded_manifests},
      symbols_{sources.symbols, tell_} {
  for (const std::string& path : sources.manifests) {
    model::manifest file = model::read_manifest(path);
    const auto& found = file.found.all;
    if (const auto first = std::ranges::find(found, true, &model::finding::is_error);
        first != found.end()) {
      tell_.warning(fmt::format("{}: {}; the rest is used, and `evtrace check` lists every mistake",
                                file.locate(first->at), first->text));
    }
    manifests_.import(std::move(file));
  }
  for (const std::string& path : sources.formats) formats_.import(path);
}

decoded_event& event_decoder::decode(const etl::located_record& record) {
  event_.record = &record;
  event_.provider = record.header.provider;
  const event_schema& schema = schema_for(record);
  event_.schema = &schema;
  event_.read(schema.fields, record.payload, record.pointer_size);
  if (schema.fields_known && !event_.fits()) [[unlikely]] {
    auto& [count, first] = misfits_[&schema];
    if (count++ == 0)
      first =
          describe_(record, event_.unfit != nullptr ? "'" + event_.unfit->name + "' does not fit"
                                                    : "bytes are left over");
  }
  if (schema.bookkeeping || schema.origin == schema_origin::classic) [[unlikely]]
    learn();
  names_.fill_in(event_);
  event_.stack.clear();
  if (schema.has_code_pointers || !record.items.empty()) [[unlikely]]
    symbols_.resolve(event_);
  return event_;
}

const event_schema& event_decoder::schema_for(const etl::located_record& record) {
  if (record.kind == etl::record_kind::event) [[likely]]
    return schema_for_event(record);
  if (record.kind == etl::record_kind::message) return schema_for_message(record);
  const event_schema& schema = classic_.find(record);
  if (!schema.provider_name.empty()) event_.provider = kernel_provider;
  return schema;
}

const event_schema& event_decoder::schema_for_event(const etl::located_record& record) {
  if (is_manifest_piece(record.header)) [[unlikely]]
    return take_manifest_piece(record);
  if ((record.header.flags & etl::event_header::string_only) != 0) [[unlikely]] {
    if (string_only_ == nullptr) {
      string_only_ = &arena_.add({.origin = schema_origin::string_only,
                                  .name = "String",
                                  .fields = {{"Text", in_type::unicode_string}}});
    }
    return *string_only_;
  }
  const event_schema* schema = manifests_.find(record);
  if (!record.item(etl::item_type::event_schema).empty()) [[unlikely]] {
    // A self-describing trace's manifest adds the texts. Elsewhere an equal id means nothing.
    return tracelogging_.find(record,
                              schema != nullptr && manifests_.is_bound(record) ? schema : nullptr);
  }
  if (schema == nullptr && on_first_miss_ && !manifests_.is_bound(record)) [[unlikely]] {
    std::exchange(on_first_miss_, {})();
    schema = manifests_.find(record);
  }
  return schema != nullptr ? *schema : placeholder(record.header.provider);
}

/// A message's level, keywords and activity are stored elsewhere, so they go into a copy of it.
const event_schema& event_decoder::schema_for_message(const etl::located_record& record) {
  const event_schema& schema = formats_.find(record.header.provider, record.header.id);
  if (schema.wpp == nullptr) return schema;
  statement_ = record;
  statement_.header.level = schema.wpp->level;
  statement_.header.keywords = schema.wpp->keywords;
  if (const auto told = statement_activities_.find(thread_of(record));
      told != statement_activities_.end())
    statement_.header.activity = told->second;
  event_.record = &statement_;
  if (schema.wpp->provider != guid{}) event_.provider = schema.wpp->provider;
  return schema;
}

void event_decoder::offer(const etl::located_record& record) {
  if (use_embedded_ && record.kind == etl::record_kind::event && is_manifest_piece(record.header))
    manifests_.add_piece(record);
}

const event_schema& event_decoder::take_manifest_piece(const etl::located_record& record) {
  const guid& provider = record.header.provider;
  if (const std::string fault = use_embedded_ ? manifests_.add_piece(record) : ""; !fault.empty()) {
    tell_.damage(describe_(record, "an embedded manifest cannot be read: " + fault));
  }
  if (arena_.full()) return arena_.unknown();
  const bool ours = provider == model::session_provider_id || manifests_.is_bound(record);
  const event_schema*& schema = piece_schemas_[{provider, ours}];
  if (schema == nullptr) {
    schema = &arena_.add({.provider_name = manifests_.provider_name(provider),
                          .name = "ManifestData",
                          .bookkeeping = ours,
                          .fields_known = false});
  }
  return *schema;
}

const event_schema& event_decoder::placeholder(const guid& provider) {
  const bool listed = without_schema_.contains(provider) || !arena_.full();
  auto& [schema, count] = without_schema_[listed ? provider : guid{}];
  if (schema == nullptr)
    schema =
        &arena_.add({.provider_name = manifests_.provider_name(provider), .fields_known = false});
  ++count;
  return *schema;
}

void event_decoder::learn() {
  if (event_.schema->origin != schema_origin::classic &&
      event_.provider != model::session_provider_id)
    return;
  names_.learn(event_);
  const auto is = [&](model::session_event id) {
    return event_.schema->bookkeeping && event_.header().id == static_cast<std::uint16_t>(id);
  };
  if (is(model::session_event::schema_binding)) {
    byte_reader payload{event_.record->payload};
    const auto provider = payload.read<guid>();
    manifests_.bind(*event_.record, provider, payload.read<std::uint64_t>());
  } else if (is(model::session_event::message_format) && event_.top_level.size() == 2 &&
             use_embedded_) {
    formats_.add_piece(as_text(event_.field(1).bytes), event_.field(0).bits() != 0);
  } else if (is(model::session_event::module_load)) {
    symbols_.learn(event_);
  } else if (is(model::session_event::thread_name) ||
             is(model::session_event::statement_activity)) {
    const guid activity = is(model::session_event::thread_name)
                              ? guid{}
                              : byte_reader{event_.record->payload}.read<guid>();
    if (statement_activities_.size() >= most_threads_in_activities) statement_activities_.clear();
    statement_activities_.erase(thread_of(*event_.record));
    if (activity != guid{}) statement_activities_.emplace(thread_of(*event_.record), activity);
  }
}

void event_decoder::finish() const {
  formats_.finish();
  std::vector<std::string> items;
  items.reserve(misfits_.size());
  for (const auto& [schema, tally] : misfits_)
    items.push_back(fmt::format("{}/{} ({}, first at {})", schema->provider_name, schema->name,
                                tally.first, tally.second));
  std::ranges::sort(items);
  if (!items.empty()) {
    tell_.warning(
        "some events do not match their schema, which may be from another build; what is missing "
        "or left over is marked: " +
        list_of(items));
  }
  items.clear();
  std::uint64_t total = 0;
  for (const auto& [provider, tally] : without_schema_) {
    const std::string& name = tally.first->provider_name;
    items.push_back(fmt::format("{}{}{{{}}}", name, name.empty() ? "" : " ", to_string(provider)));
    total += tally.second;
  }
  if (total != 0) {
    tell_.warning(fmt::format(
        "{} events have no schema and are shown as bytes; give the manifest of {} with --import",
        total, list_of(items)));
  }
}

}  // namespace evtrace::inline v1::decode
