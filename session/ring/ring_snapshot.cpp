#include "session/ring/ring_snapshot.hpp"

#include <fmt/format.h>

#include "writer/encode/record_list.hpp"
#include "writer/record_file.hpp"

namespace evtrace::inline v1::collect {
namespace {

/// One attempt to write a snapshot, from one of its parts on.
class snapshot_writer {
 public:
  snapshot_writer(const ring_snapshot& snapshot, std::size_t first_part,
                  std::atomic<std::uint64_t>& progress)
      : snapshot_{snapshot},
        parts_{std::span{snapshot.parts}.subspan(first_part)},
        start_{parts_.empty() ? snapshot.totals : parts_.front().segment->earlier},
        progress_{progress} {
    const trace_totals& oldest = snapshot.parts.front().segment->earlier;
    identity_.anchor = identity_.anchor.moved_to(start_.time);
    result.events = snapshot.totals.events - start_.events;
    result.overwritten = oldest.events;
    result.left_out = start_.events - oldest.events;
    result.lost = snapshot.totals.lost - oldest.lost + result.left_out;
    result.complete_from = identity_.anchor.filetime;
  }

  void write(std::unique_ptr<etl::sector_file> file) {
    file_.emplace(std::move(file), identity_, snapshot_.totals.time);
    const record_list front = front_records();
    for (const auto& record : front.records()) file_->add_records(record);
    for (const ring_snapshot::part& next : parts_) {
      if (file_->failure().empty()) add_segment(next.segment->read(next.size));
    }
    result.bytes = file_->close(result.lost, snapshot_.totals.crashes != start_.crashes);
    result.has_file = true;
    result.failure = file_->failure();
  }

  saved_snapshot result;

 private:
  [[nodiscard]] record_list front_records() const {
    using model::session_event;
    const etl::time_anchor& anchor = identity_.anchor;
    record_list front{{.time = start_.time}, file_->buffer_capacity()};
    front.add_session_manifest();
    front.add(session_event::snapshot_start, result.complete_from, result.overwritten);
    front.add_session_facts(snapshot_.sample_one_in);
    for (const snapshot_cause& cause : snapshot_.causes) {
      constexpr std::size_t longest = 1000;  // Two fit the smallest buffer.
      front.add(session_event::snapshot_cause, bytes_of(cause.trigger.substr(0, longest)), '\0',
                anchor.filetime + (static_cast<std::int64_t>(cause.time - anchor.ticks) / 100),
                bytes_of(cause.what.substr(0, longest)), '\0');
    }
    if (result.left_out != 0) {
      front.add(session_event::events_lost, static_cast<std::uint32_t>(loss_cause::not_written),
                result.left_out, result.complete_from);
    }
    for (const known_schema& schema : snapshot_.schemas) {
      if (!schema.is_statement) front.add_binding(schema);
      front.add_definition(schema);
    }
    return front;
  }

  void add_segment(byte_view bytes) {
    byte_reader entries{bytes.subspan(sizeof(ring_entry) + sizeof(trace_totals))};
    while (!entries.at_end()) {
      const auto entry = entries.read<ring_entry>();
      const byte_view stored = entries.bytes(entry.stored);
      if (stored.empty() || entry.expanded > file_->buffer_capacity() ||
          entry.stored > entry.expanded)
        return;
      file_->add_buffer({stored, entry.expanded});
      ++progress_;
    }
  }

  const ring_snapshot& snapshot_;
  std::span<const ring_snapshot::part> parts_;
  trace_totals start_;
  std::atomic<std::uint64_t>& progress_;
  etl::file_identity identity_ = snapshot_.identity;
  std::optional<record_file> file_;
};

}  // namespace

saved_snapshot ring_snapshot::save(file_store& files, const std::string& path, bool overwrite,
                                   std::atomic<std::uint64_t>& progress) const noexcept {
  const trace_totals& oldest = parts.front().segment->earlier;
  const std::uint64_t held = totals.events - oldest.events;
  std::uint64_t size = 0;
  for (const part& next : parts) size += next.size;
  std::string failure;
  try {
    for (std::size_t first = 0;;) {
      snapshot_writer attempt{*this, first, progress};
      attempt.write(files.open(
          path, {overwrite || first != 0 ? etl::open_mode::overwrite : etl::open_mode::create,
                 false, identity.buffer_size}));
      saved_snapshot& result = attempt.result;
      if (failure.empty()) failure = result.failure;
      if (result.failure.empty() || first == parts.size()) {
        if (!failure.empty())
          result.failure = fmt::format("{}; it has the newest {} of the ring's {}", failure,
                                       result.events, counted(held, "event"));
        return result;
      }
      // What fits is less than one batch more than was written.
      const std::uint64_t budget =
          std::min(result.bytes + etl::file_writer::batch_size, size - size / 8 - 1);
      while (size > budget) size -= parts[first++].size;
    }
  } catch (const std::exception& cause) {
    return {.overwritten = oldest.events,
            .left_out = held,
            .lost = totals.lost - oldest.lost + held,
            .failure = cause.what()};
  }
}

}  // namespace evtrace::inline v1::collect
