#include "decoder/windows/windows_importer.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr guid kernel_file_provider = guid::parse("edd08927-9cc4-4e65-b970-c2560fb5c289").value();

void append_bytes(std::vector<std::byte>& to, byte_view bytes) {
  to.insert(to.end(), bytes.begin(), bytes.end());
}

}  // namespace

bool windows_importer::import(etl::located_record& record, const event_type& type, bool finds_stack,
                              event_extras& extras) {
  const std::uint64_t number = records_seen_++;
  for (fact& early : early_facts_) apply(early, record);
  early_facts_.clear();
  if (!type.is_from_windows) return true;
  machine_index_ = prescan_.machine_of[record.file];
  machine_ = &machines_[machine_index_];
  schema_ = type.schema;
  completed_.clear();
  stack_.clear();

  etl::event_header& header = record.header;
  const std::pair written_by{header.process_id, header.thread_id};
  const bool is_kernels = schema_->kernel.stored_fields != 0;
  fact found = is_kernels ? kernel_fact(record, *schema_, values_) : runtime_fact(record);
  const bool is_whole = is_kernels && values_.unfit == nullptr;
  machine_->identify(found, record);
  if (is_whole) complete_kernel_record(record, found, extras);
  if (type.provider == kernel_file_provider) complete_file_event(record);
  apply(found, record);
  take_notes(record, number, finds_stack);
  if (finds_stack && stack_.empty() && is_whole && schema_->kernel.has(field_role::code))
    stack_.push_back(
        model_.code.locate({machine_index_, header.process_id}, number_for(field_role::code)));
  extras.stack = model_.stacks.intern(stack_);
  extras.completed = completed_;
  if (written_by != std::pair{header.process_id, header.thread_id}) extras.written_by = written_by;
  return is_whole || !is_kernels;
}

void windows_importer::apply(fact& found, const etl::located_record& record) {
  const process_key process{machine_index_, found.process};
  if (found.about == subject::process) {
    model_.threads.name_process(process, found.name);
    if (found.stage == life_stage::begins) model_.code.begin_process(process);
    if (found.stage == life_stage::ends) model_.code.end_process(process);
  }
  if (found.about == subject::computer) model_.threads.name_host(machine_index_, found.name);
  if (found.about == subject::thread && (!found.name.empty() || found.stage == life_stage::begins))
    model_.threads.name_thread({process, found.thread}, found.name);
  if (found.about == subject::image || found.about == subject::file ||
      found.about == subject::file_handle)
    found.name = prescan_.volumes[machine_index_].with_drive(found.name);
  if (found.about == subject::image || found.about == subject::method) apply_to_code(found);
  machine_->apply(found, record);
}

void windows_importer::apply_to_code(const fact& found) {
  const process_key owner{machine_index_, found.code_owner()};
  const bool is_image = found.about == subject::image;
  if (found.stage == life_stage::ends) {
    is_image ? model_.code.unload_module(owner, found.key)
             : model_.code.unload_method(owner, found.key);
  } else if (is_image) {
    model_.code.load_module(owner, found.key, found.size, found.key,
                            {.path = found.name, .is_of_windows = true});
  } else {
    model_.code.load_method(owner, found.key, found.size, found.name);
  }
}

/// The latest note comes first. So of two facts about one id the earlier stays, and each part of a
/// stack goes before those that were written after it.
void windows_importer::take_notes(etl::located_record& record, std::uint64_t number,
                                  bool finds_stack) {
  using enum late_notes::note_kind;
  std::vector<code_address> runtimes;
  std::size_t in_kernel = 0;
  prescan_.notes.for_each_note(number, [&](const late_notes::note& note, byte_view bytes) {
    if (note.kind == early_fact) return early_facts_.push_back(late_notes::fact_in(bytes));
    if (record.header.process_id == no_id) record.header.process_id = note.process;
    if (!finds_stack) return;
    std::vector<code_address>& frames = note.kind == runtime_frames ? runtimes : stack_;
    const std::size_t earlier = frames.size();
    for (byte_reader reader{bytes}; reader.rest().size() >= note.pointer_size;)
      frames.push_back(model_.code.locate({machine_index_, note.process},
                                          take_pointer(reader, note.pointer_size)));
    const auto at = [&](std::size_t i) { return frames.begin() + static_cast<std::ptrdiff_t>(i); };
    std::rotate(at(note.kind == user_frames ? in_kernel : 0), at(earlier), frames.end());
    if (note.kind == kernel_frames) in_kernel += frames.size() - earlier;
  });
  if (stack_.empty() && !runtimes.empty()) stack_ = std::move(runtimes);
}

std::uint64_t windows_importer::number_for(field_role role) const {
  const model::kernel_meaning& meaning = schema_->kernel;
  return meaning.has(role) ? values_.field(meaning.field_for(role)).unsigned_bits() : 0;
}

std::int64_t windows_importer::duration_of(const etl::located_record& record,
                                           const fact& found) const {
  __extension__ using product = unsigned __int128;
  constexpr std::int64_t longest = INT64_MAX / 8;
  const etl::logfile_header& file = record.source->header();
  if (schema_->kernel.has(field_role::began))
    return std::min(nanoseconds_between(file.time_of(found.began), record.time), longest);
  const product length =
      found.about == subject::sample
          ? product{found.size} * machine_->sample_interval() * 100
          : product{number_for(field_role::took)} * 1'000'000'000 /
                static_cast<std::uint64_t>(std::max<std::int64_t>(file.back.ticks_per_second, 1));
  return static_cast<std::int64_t>(std::min<product>(length, longest));
}

void windows_importer::complete_kernel_record(const etl::located_record& record, const fact& found,
                                              event_extras& extras) {
  constexpr std::uint64_t in_dpc_or_interrupt = 3;
  const model::kernel_meaning& meaning = schema_->kernel;
  if (meaning.has(field_role::path))
    return replace_path(record, values_.field(meaning.field_for(field_role::path)));
  if (!meaning.hides_rest && meaning.stored_fields == schema_->fields.size()) return;
  append_bytes(completed_, record.payload.first(record.payload.size() - values_.undecoded.size()));
  if (meaning.has(field_role::file_name)) {
    append_bytes(completed_, bytes_of(machine_->file_name(found)));
    completed_.emplace_back();
  }
  if (meaning.has(field_role::duration)) {
    extras.duration = duration_of(record, found);
    append_bytes(completed_, object_bytes(extras.duration));
  }
  if (!meaning.hides_rest) append_bytes(completed_, values_.undecoded);
  extras.is_idle = found.about == subject::sample && found.thread == 0 &&
                   (number_for(field_role::flags) & in_dpc_or_interrupt) == 0;
}

void windows_importer::complete_file_event(const etl::located_record& record) {
  values_.read(schema_->fields, record.payload, record.pointer_size);
  for (const std::string_view name : {"FileName", "FilePath"}) {
    const model::field_value* const path = values_.find(name);
    if (path != nullptr && path->field->in == in_type::unicode_string && !path->field->length &&
        !path->field->count)
      return replace_path(record, *path);
  }
}

void windows_importer::replace_path(const etl::located_record& record,
                                    const model::field_value& path) {
  const std::string stored = from_utf16le(path.bytes);
  const std::string known = prescan_.volumes[machine_index_].with_drive(stored);
  if (known == stored) return;
  const auto start = static_cast<std::size_t>(path.bytes.data() - record.payload.data());
  const std::u16string units = to_utf16(known);
  append_bytes(completed_, record.payload.first(start));
  append_bytes(completed_, std::as_bytes(std::span{units}));
  append_bytes(completed_, record.payload.subspan(start + path.bytes.size()));
}

}  // namespace evtrace::inline v1::decode
