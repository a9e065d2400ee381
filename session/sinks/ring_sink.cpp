#include "session/sinks/ring_sink.hpp"

#include <evtrace/error.hpp>

#include "etl/xpress/record_compressor.hpp"
#include "sdk/common/fixed_text.hpp"
#include "session/encode/record_list.hpp"

namespace evtrace::inline v1::collect {

ring_sink::ring_sink(const session_description& session, const etl::time_anchor& anchor)
    : identity_{std::string{detail::padded_text(session.name)},
                static_cast<std::uint32_t>(session.settings.buffer_size), anchor,
                session.settings.compress},
      // One more is open.
      most_buffers_{session.settings.size_limit / session.settings.buffer_size - 1},
      segment_buffers_{std::max<std::size_t>(most_buffers_ / 16, 1)},
      segments_{{anchor.ticks}} {}

void ring_sink::next_segment(std::uint64_t time, std::uint64_t events, std::uint64_t lost) {
  segments_.push_back({time, events, lost});
}

void ring_sink::add(etl::buffer& full, std::uint64_t /*time*/) {
  segments_.back().buffers.push_back(
      std::make_shared<std::vector<std::byte>>(full.records().begin(), full.records().end()));
  full.clear();
  for (++buffers_; buffers_ > most_buffers_ && segments_.size() > 1; segments_.pop_front())
    buffers_ -= segments_.front().buffers.size();
}

void ring_sink::commit(etl::buffer& open, etl::commit_request request, completion done) {
  if (request.kind == etl::commit_kind::close && !open.empty()) add(open, request.ticks);
  done(true, {.anchor = identity_.anchor});
}

ring_snapshot ring_sink::snapshot(const etl::buffer& open, const catalog& types, std::uint64_t time,
                                  std::uint64_t events, std::uint64_t lost) const {
  const segment& oldest = segments_.front();
  ring_snapshot result{.identity = identity_,
                       .schemas = {types.schemas().begin(), types.schemas().end()},
                       .complete_from = oldest.start_time,
                       .end_time = time,
                       .events = events - oldest.earlier_events,
                       .overwritten = oldest.earlier_events,
                       .lost = lost - oldest.earlier_losses};
  result.identity.anchor = identity_.anchor.moved_to(oldest.start_time);
  for (const segment& next : segments_)
    result.buffers.insert(result.buffers.end(), next.buffers.begin(), next.buffers.end());
  if (!open.empty())
    result.buffers.push_back(
        std::make_shared<std::vector<std::byte>>(open.records().begin(), open.records().end()));
  return result;
}

std::uint64_t ring_snapshot::save(const std::string& path, bool overwrite,
                                  std::atomic<std::uint64_t>& buffers_saved) const {
  etl::file_writer file{path, overwrite ? etl::open_mode::overwrite : etl::open_mode::create, false,
                        identity};
  etl::buffer open{identity.buffer_size};
  etl::record_compressor compressor;
  const auto seal = [&] {
    file.add(identity.compressed ? compressor.pack(open.records()) : open.records(), end_time);
    ++buffers_saved;
    open.clear();
  };
  record_list front{{.time = complete_from}, open.capacity()};
  front.add_session_manifest();
  front.add(model::session_event::snapshot_start, identity.anchor.filetime_of(complete_from),
            overwritten);
  for (const known_schema& schema : schemas) {
    if (!schema.is_statement) front.add_binding(schema);
    front.add_definition(schema);
  }
  for (const auto& record : front.records()) {
    if (record.size() > open.room()) seal();
    etl::put(open.append(record.size()), record);
  }
  for (const shared_records& records : buffers) {
    seal();
    etl::put(open.append(records->size()), *records);
  }
  seal();
  file.commit(open, {etl::commit_kind::close, end_time, lost}, {});
  file.wait();
  if (file.failed()) throw error{file.failure()};
  return file.length();
}

}  // namespace evtrace::inline v1::collect
