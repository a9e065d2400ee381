#include "decoder/state/learner.hpp"

#include <algorithm>
#include <evtrace/event_info.hpp>
#include <utility>

#include "manifest/kernel/kernel_classes.hpp"
#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {
namespace {

bool is_manifest_piece(const etl::event_header& header) {
  using envelope = etl::manifest_envelope;
  return header.descriptor.id == envelope::event_id &&
         header.descriptor.opcode == envelope::opcode &&
         header.descriptor.task == envelope::event_id;
}

bool is_string_only(const etl::event_header& header) {
  return (header.flags & etl::event_header::string_only) != 0;
}

bool describes_itself(const etl::record& record) {
  return !record.items.empty() && !record.item(etl::item_type::event_schema).empty();
}

}  // namespace

learner::learner(const schema_sources& sources, diagnostics tell)
    : tell_{std::move(tell)}, use_embedded_{sources.embedded_manifests} {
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
  for (const std::string& path : sources.formats) statements_.import(path);
}

void learner::learn(const etl::located_record& record, learned_record& into) {
  static_cast<etl::located_record&>(into) = record;
  into.provider = record.header.provider;
  into.missing = missing_schema::none;
  const event_schema& schema = schema_for(into);
  into.schema = &schema;
  if (schema.bookkeeping || schema.origin == schema_origin::classic) [[unlikely]]
    learn_from_payload(into);
  into.writer = names_.names_for(thread_of(record));
  into.trace.reset();
  if (schema.role == model::event_role::span && record.header.descriptor.opcode == opcode::start)
    into.trace = trace_of_start(into);
  into.stack.clear();
  into.code_pointers.clear();
  if (schema.has_code_pointers || !record.items.empty()) [[unlikely]]
    locate_code(into);
}

const event_schema& learner::schema_for(learned_record& record) {
  if (record.kind == etl::record_kind::event) [[likely]]
    return schema_for_event(record);
  if (record.kind == etl::record_kind::message) return schema_for_message(record);
  const event_schema& schema = classic_.schema_for(record);
  if (!schema.provider_name.empty()) record.provider = model::kernel_provider_id;
  return schema;
}

const event_schema& learner::schema_for_event(learned_record& record) {
  if (is_manifest_piece(record.header)) [[unlikely]]
    return take_manifest_piece(record);
  if (is_string_only(record.header)) [[unlikely]] {
    if (string_only_ == nullptr) {
      string_only_ = &arena_.add({.origin = schema_origin::string_only,
                                  .name = "String",
                                  .fields = {{"Text", in_type::unicode_string}}});
    }
    return *string_only_;
  }
  const event_schema* const schema = manifests_.schema_for(record);
  if (describes_itself(record)) [[unlikely]] {
    // A self-describing trace's manifest adds the texts. Elsewhere an equal id means nothing.
    return tracelogging_.schema_for(
        record, schema != nullptr && manifests_.is_bound(record) ? schema : nullptr);
  }
  if (schema != nullptr) [[likely]]
    return *schema;
  record.missing = missing_schema::manifest;
  return placeholder(record.header.provider);
}

/// A message's level, keywords, provider and activity are stored elsewhere.
const event_schema& learner::schema_for_message(learned_record& record) {
  etl::event_header& header = record.header;
  const event_schema& schema = statements_.schema_for(header.provider, header.descriptor.id);
  if (!schema.fields_known) record.missing = missing_schema::format;
  if (schema.statement == nullptr) return schema;
  header.descriptor.level = schema.descriptor.level;
  header.descriptor.keywords = schema.descriptor.keywords;
  if (const guid* const told = statement_activities_.find(thread_of(record)))
    header.activity = *told;
  if (schema.provider_id != guid{}) record.provider = schema.provider_id;
  return schema;
}

bool learner::lacks_manifest(const etl::located_record& record) {
  return record.kind == etl::record_kind::event && !is_manifest_piece(record.header) &&
         !is_string_only(record.header) && !describes_itself(record) &&
         manifests_.schema_for(record) == nullptr && !manifests_.is_bound(record);
}

void learner::learn_ahead(etl::located_record record) {
  record.file = process_key::any_file;
  if (use_embedded_ && record.kind == etl::record_kind::event && is_manifest_piece(record.header))
    manifests_.add_piece(record);
}

const event_schema& learner::take_manifest_piece(const etl::located_record& record) {
  const guid& provider = record.header.provider;
  if (const std::string fault = use_embedded_ ? manifests_.add_piece(record) : ""; !fault.empty()) {
    tell_.damage(record.describe("an embedded manifest cannot be read: " + fault));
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

const event_schema& learner::placeholder(const guid& provider) {
  if (const auto known = placeholders_.find(provider); known != placeholders_.end())
    return *known->second;
  if (arena_.full()) return arena_.unknown();
  return *(placeholders_[provider] = &arena_.add(
               {.provider_name = manifests_.provider_name(provider), .fields_known = false}));
}

void learner::learn_from_payload(const learned_record& record) {
  const bool is_classic = record.schema->origin == schema_origin::classic;
  if (is_classic ? !record.schema->fields_known : record.provider != model::session_provider_id)
    return;
  decode_record(record, scratch_);
  names_.learn(scratch_);
  const auto is = [&](model::session_event id) {
    return !is_classic && record.header.descriptor.id == static_cast<std::uint16_t>(id);
  };
  byte_reader payload{record.payload};
  if (is(model::session_event::schema_binding)) {
    const auto provider = payload.read<guid>();
    manifests_.bind(record, provider, payload.read<std::uint64_t>());
  } else if (is(model::session_event::message_format) && scratch_.top_level.size() == 2 &&
             use_embedded_) {
    statements_.add_piece(as_text(scratch_.field(1).bytes), scratch_.field(0).bits() != 0);
  } else if (is(model::session_event::trace_context)) {
    const auto activity = payload.read<guid>();
    if (const auto trace = detail::from_hex<detail::trace_id>(as_text(payload.terminated(1))))
      continued_traces_.set(activity, *trace);
  } else if (is(model::session_event::module_load)) {
    modules_.learn(scratch_);
  } else if (is(model::session_event::thread_name) ||
             is(model::session_event::statement_activity)) {
    const guid activity = is(model::session_event::thread_name) ? guid{} : payload.read<guid>();
    statement_activities_.erase(thread_of(record));
    if (activity != guid{}) statement_activities_.set(thread_of(record), activity);
  }
}

std::optional<detail::trace_id> learner::trace_of_start(const learned_record& record) {
  const guid& activity = record.header.activity;
  if (record.items.empty() || record.item(etl::item_type::related_activity).empty())
    return detail::trace_id::of_family(detail::family_of(activity));
  const detail::trace_id* const told = continued_traces_.find(activity);
  if (told == nullptr) return std::nullopt;
  const detail::trace_id trace = *told;
  continued_traces_.erase(activity);
  return trace;
}

void learner::locate_code(learned_record& record) {
  const process_key process = process_of(record);
  for (const etl::item_type type : {etl::item_type::stack64, etl::item_type::stack32}) {
    byte_reader item{record.item(type)};
    for (item.read<std::uint64_t>(); !item.at_end();) {
      const std::uint64_t address =
          type == etl::item_type::stack64 ? item.read<std::uint64_t>() : item.read<std::uint32_t>();
      record.stack.push_back(modules_.locate(process, address, 1));
    }
  }
  if (!record.schema->has_code_pointers) return;
  decode_record(record, scratch_);
  for (const field_value& value : scratch_.values) {
    if (is_code_pointer(value))
      record.code_pointers.push_back(modules_.locate(process, value.bits(), 0));
  }
}

}  // namespace evtrace::inline v1::decode
