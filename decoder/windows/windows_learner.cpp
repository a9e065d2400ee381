#include "decoder/windows/windows_learner.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr guid kernel_file_provider = guid::parse("edd08927-9cc4-4e65-b970-c2560fb5c289").value();

void append_bytes(std::vector<std::byte>& to, byte_view bytes) {
  to.insert(to.end(), bytes.begin(), bytes.end());
}

}  // namespace

void windows_learner::learn(learned_record& record) {
  const std::uint64_t number = records_seen_++;
  for (fact& early : early_facts_) apply(early, record);
  early_facts_.clear();
  machine_index_ = survey_.machine_of[record.file];
  machine_ = &machines_[machine_index_];
  record.completed.clear();
  record.duration = 0;
  record.is_idle = false;
  record.written_by = {record.header.process_id, record.header.thread_id};
  process_ = record.header.process_id;
  if (record.source->header().is_evtraces()) return;

  const bool is_kernels = record.schema->kernel.stored_fields != 0;
  fact found = is_kernels ? kernel_fact(record, *record.schema, values_) : runtime_fact(record);
  machine_->identify(found, record);
  process_ = record.header.process_id;
  if (is_kernels && values_.unfit == nullptr) complete_kernel_record(record, found);
  if (record.provider == kernel_file_provider) complete_file_event(record);
  apply(found, record);
  take_notes(record, number);
  if (record.stack.empty() && is_kernels && values_.unfit == nullptr &&
      record.schema->kernel.has(field_role::code))
    record.stack.push_back(locate(number_for(record, field_role::code)));
}

void windows_learner::apply(fact& found, const learned_record& record) {
  const process_key process{machine_index_, found.process};
  if (found.about == subject::process) names_.name_process(process, found.name);
  if (found.about == subject::computer) names_.name_host(machine_index_, found.name);
  if (found.about == subject::thread && (!found.name.empty() || found.stage == life_stage::begins))
    names_.name_thread({process, found.thread}, found.name);
  if (found.about == subject::image || found.about == subject::file ||
      found.about == subject::file_handle)
    found.name = survey_.volumes[machine_index_].with_drive(found.name);
  machine_->apply(found, record);
}

/// The latest note comes first. So of two facts about one id the earlier stays, and each part of a
/// stack goes before those that were written after it.
void windows_learner::take_notes(learned_record& record, std::uint64_t number) {
  using enum hindsight::note_kind;
  std::vector<code_address> runtimes;
  std::size_t in_kernel = 0;
  survey_.notes.for_each_note(number, [&](const hindsight::note& note, byte_view bytes) {
    if (note.kind == early_fact) return early_facts_.push_back(hindsight::fact_in(bytes));
    if (process_ == no_id) process_ = record.header.process_id = note.process;
    std::vector<code_address>& frames = note.kind == runtime_frames ? runtimes : record.stack;
    const std::size_t earlier = frames.size();
    for (byte_reader reader{bytes}; reader.rest().size() >= note.pointer_size;)
      frames.push_back(machine_->locate(note.process, take_pointer(reader, note.pointer_size)));
    const auto at = [&](std::size_t i) { return frames.begin() + static_cast<std::ptrdiff_t>(i); };
    std::rotate(at(note.kind == user_frames ? in_kernel : 0), at(earlier), frames.end());
    if (note.kind == kernel_frames) in_kernel += frames.size() - earlier;
  });
  if (record.stack.empty() && !runtimes.empty()) record.stack = std::move(runtimes);
}

std::uint64_t windows_learner::number_for(const learned_record& record, field_role role) const {
  const model::kernel_meaning& meaning = record.schema->kernel;
  return meaning.has(role) ? values_.field(meaning.field_for(role)).unsigned_bits() : 0;
}

std::int64_t windows_learner::duration_of(const learned_record& record, const fact& found) const {
  __extension__ using product = unsigned __int128;
  constexpr std::int64_t longest = INT64_MAX / 8;
  const etl::logfile_header& file = record.source->header();
  if (record.schema->kernel.has(field_role::began))
    return std::min(nanoseconds_between(file.time_of(found.began), record.time), longest);
  const product nanoseconds =
      found.about == subject::sample
          ? product{found.size} * machine_->sample_interval() * 100
          : product{number_for(record, field_role::took)} * 1'000'000'000 /
                static_cast<std::uint64_t>(std::max<std::int64_t>(file.back.ticks_per_second, 1));
  return static_cast<std::int64_t>(std::min<product>(nanoseconds, longest));
}

void windows_learner::complete_kernel_record(learned_record& record, const fact& found) {
  constexpr std::uint64_t in_dpc_or_interrupt = 3;
  const model::kernel_meaning& meaning = record.schema->kernel;
  if (meaning.has(field_role::path))
    return replace_path(record, values_.field(meaning.field_for(field_role::path)));
  if (!meaning.hides_rest && meaning.stored_fields == record.schema->fields.size()) return;
  append_bytes(record.completed,
               record.payload.first(record.payload.size() - values_.undecoded.size()));
  if (meaning.has(field_role::file_name)) {
    append_bytes(record.completed, bytes_of(machine_->file_name(found)));
    record.completed.emplace_back();
  }
  if (meaning.has(field_role::duration)) {
    record.duration = duration_of(record, found);
    append_bytes(record.completed, object_bytes(record.duration));
  }
  if (!meaning.hides_rest) append_bytes(record.completed, values_.undecoded);
  record.is_idle = found.about == subject::sample && found.thread == 0 &&
                   (number_for(record, field_role::flags) & in_dpc_or_interrupt) == 0;
}

void windows_learner::complete_file_event(learned_record& record) {
  values_.read(record.schema->fields, record.payload, record.pointer_size);
  for (const std::string_view name : {"FileName", "FilePath"}) {
    const field_value* const path = values_.find(name);
    if (path != nullptr && path->field->in == in_type::unicode_string && !path->field->length &&
        !path->field->count)
      return replace_path(record, *path);
  }
}

void windows_learner::replace_path(learned_record& record, const field_value& path) {
  const std::string stored = from_utf16le(path.bytes);
  const std::string known = survey_.volumes[machine_index_].with_drive(stored);
  if (known == stored) return;
  const auto start = static_cast<std::size_t>(path.bytes.data() - record.payload.data());
  const std::u16string units = to_utf16(known);
  append_bytes(record.completed, record.payload.first(start));
  append_bytes(record.completed, std::as_bytes(std::span{units}));
  append_bytes(record.completed, record.payload.subspan(start + path.bytes.size()));
}

}  // namespace evtrace::inline v1::decode
