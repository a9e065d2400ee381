#include "session/ring/snapshot_records.hpp"

#include "etl/read/expand.hpp"
#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::collect {
namespace {

using model::session_event;

bool is_own(const etl::record& record, session_event id) {
  return record.kind == etl::record_kind::event &&
         record.header.provider == model::session_provider_id &&
         record.header.descriptor.id == static_cast<std::uint16_t>(id);
}

/// A ThreadName has the key of a StatementActivity, since it sets that to none.
std::optional<std::tuple<bool, std::uint32_t, guid>> context_set_by(const etl::record& record) {
  const std::uint32_t process = record.header.process_id;
  if (is_own(record, session_event::schema_binding))
    return {{false, process, byte_reader{record.payload}.read<guid>()}};
  if (is_own(record, session_event::statement_activity) ||
      is_own(record, session_event::thread_name))
    return {{true, process, guid{record.header.thread_id}}};
  return std::nullopt;
}

}  // namespace

/// It stops at the first that evtrace cannot have written, since a recovered ring may be damaged.
template <class Visit>
void snapshot_records::for_each_record(byte_view records, Visit visit) const {
  for (etl::record record; !records.empty();) {
    const byte_view rest = records;
    if (etl::take_record(records, 8, record) != nullptr) return;
    const byte_view bytes{rest.data(), record.payload.data() + record.payload.size()};
    const bool is_statement =
        record.kind == etl::record_kind::message && bytes.size() >= sizeof(etl::statement_header);
    if ((record.kind != etl::record_kind::event && !is_statement) ||
        bytes.size() > file_.buffer_capacity())
      return;
    visit(bytes, record);
  }
}

void snapshot_records::add_at(std::uint64_t time, byte_view records) {
  for_each_record(records, [&](byte_view bytes, const etl::record& /*record*/) {
    std::vector<std::byte> copy{bytes.begin(), bytes.end()};
    etl::put(&copy[offsetof(etl::event_header, ticks)], time);
    file_.add_record(copy);
  });
}

void snapshot_records::add_kept_before(std::uint64_t time) {
  for (; has_kept_before(time); kept_ = kept_.subspan(1)) {
    const kept_event& next = kept_.front();
    std::map<context_key, byte_view> unsaid;
    for_each_record(next.records, [&](byte_view bytes, const etl::record& record) {
      file_.add_record(bytes);
      const auto key = context_set_by(record);
      if (const auto said = key ? context_.find(*key) : context_.end(); said != context_.end())
        unsaid[*key] = said->second;
    });
    for (const auto& [key, said] : unsaid) add_at(next.time, said);
  }
}

void snapshot_records::add_among_kept(const etl::stored_buffer& buffer) {
  std::vector<std::byte> expanded;
  if (!buffer.is_plain()) {
    expanded.resize(buffer.expanded_size);
    // It is damaged, and the file's reader will say so.
    if (etl::expand(file_.form(), buffer.bytes, expanded) != expanded.size())
      return file_.add_buffer(buffer);
  }
  for_each_record(buffer.is_plain() ? buffer.bytes : byte_view{expanded},
                  [&](byte_view bytes, const etl::record& record) {
                    // Within one tick, what sampling left out of a request came before its rest.
                    add_kept_before(record.header.ticks + 1);
                    file_.add_record(bytes);
                    if (const auto key = context_set_by(record))
                      context_[*key].assign(bytes.begin(), bytes.end());
                  });
}

}  // namespace evtrace::inline v1::collect
