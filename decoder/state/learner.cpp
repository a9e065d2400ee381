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
  return !record.item<etl::item_type::event_schema>().empty();
}

bool has_stack(const etl::record& record) {
  return !record.item<etl::item_type::stack64>().empty() ||
         !record.item<etl::item_type::stack32>().empty();
}

}  // namespace

learner::learner(const schema_sources& sources, diagnostics tell, windows_survey* survey)
    : tell_{std::move(tell)}, use_embedded_{sources.embedded_manifests}, survey_{survey} {
  for (imported_manifest& file : read_imports(sources.manifests, tell_))
    manifests_.import(std::move(file));
  for (const std::string& path : sources.formats) statements_.import(path);
  if (survey == nullptr) return;
  windows_.emplace(*survey, names_);
  if (use_embedded_) event_infos_.emplace(survey->schemas, arena_, tell_);
}

void learner::learn(const etl::located_record& record, learned_record& into) {
  static_cast<etl::located_record&>(into) = record;
  into.provider = record.header.provider;
  into.missing = missing_schema::none;
  const event_schema& schema = schema_for(into);
  into.schema = &schema;
  into.stack.clear();
  into.code_pointers.clear();
  if (windows_) [[unlikely]]
    windows_->learn(into);
  if (schema.bookkeeping) [[unlikely]]
    learn_from_payload(into);
  into.machine = survey_ != nullptr ? survey_->machine_of[into.file] : into.file;
  into.writer = names_.names_for(thread_of(into), into.machine);
  into.trace.reset();
  if (schema.role == model::event_role::span && record.header.descriptor.opcode == opcode::start)
    into.trace = trace_of_start(into);
  if (schema.has_code_pointers || has_stack(record)) [[unlikely]]
    locate_code(into);
}

const event_schema& learner::schema_for(learned_record& record) {
  if (record.kind == etl::record_kind::event) [[likely]]
    return schema_for_event(record);
  if (record.kind == etl::record_kind::message) return schema_for_message(record);
  const event_schema* schema = &classic_.schema_for(record);
  if (const event_schema* const described =
          schema->fields_known ? nullptr : described_in_trace(record))
    schema = described;
  if (!schema->provider_name.empty()) record.provider = schema->provider_id;
  // Every merge adds a record that Microsoft has not documented, which is not worth a hint.
  if (!schema->fields_known && !schema->provider_name.empty() && schema->name != "SysConfig/37")
    record.missing = missing_schema::kernel_layout;
  return *schema;
}

const event_schema* learner::described_in_trace(const etl::record& record) {
  return event_infos_ ? event_infos_->schema_for(record) : nullptr;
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
  if (const event_schema* const described = described_in_trace(record)) return *described;
  record.missing = manifests_.provider_name(record.provider).empty() ? missing_schema::manifest
                                                                     : missing_schema::event;
  return placeholder(record.provider);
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
         manifests_.schema_for(record) == nullptr && !manifests_.is_bound(record) &&
         described_in_trace(record) == nullptr;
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
  if (record.provider != model::session_provider_id) return;
  const auto is = [&](model::session_event id) {
    return record.header.descriptor.id == static_cast<std::uint16_t>(id);
  };
  // That one is frequent, and is read as it is.
  if (!is(model::session_event::statement_activity)) {
    decode_record(record, scratch_);
    names_.learn(scratch_);
  }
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
    activity != guid{} ? statement_activities_.set(thread_of(record), activity)
                       : statement_activities_.erase(thread_of(record));
  }
}

std::optional<detail::trace_id> learner::trace_of_start(const learned_record& record) {
  const guid& activity = record.header.activity;
  if (record.item<etl::item_type::related_activity>().empty())
    return detail::trace_id::of_family(detail::family_of(activity));
  const detail::trace_id* const told = continued_traces_.find(activity);
  if (told == nullptr) return std::nullopt;
  const detail::trace_id trace = *told;
  continued_traces_.erase(activity);
  return trace;
}

void learner::locate_code(learned_record& record) {
  const auto locate = [&](std::uint64_t address, std::uint64_t before) {
    code_address place = modules_.locate(process_of(record), address, before);
    return place.module == nullptr && windows_ ? windows_->locate(address) : place;
  };
  for (const bool is_wide : {true, false}) {
    byte_reader item{is_wide ? record.item<etl::item_type::stack64>()
                             : record.item<etl::item_type::stack32>()};
    if (!item.at_end()) record.stack.clear();
    for (item.read<std::uint64_t>(); !item.at_end();) {
      const std::uint64_t address =
          is_wide ? item.read<std::uint64_t>() : item.read<std::uint32_t>();
      record.stack.push_back(locate(address, 1));
    }
  }
  if (!record.schema->has_code_pointers) return;
  decode_record(record, scratch_);
  for (const field_value& value : scratch_.values) {
    if (is_code_pointer(value)) record.code_pointers.push_back(locate(value.bits(), 0));
  }
}

}  // namespace evtrace::inline v1::decode
