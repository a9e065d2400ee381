#include "session/sinks/file_sink.hpp"

#include <unistd.h>

#include "sdk/common/fixed_text.hpp"
#include "session/control/file_names.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

file_sink::file_sink(const session_description& session, const etl::time_anchor& anchor)
    : name_{detail::padded_text(session.name)},
      path_{detail::padded_text(session.path)},
      settings_{session.settings},
      position_{.anchor = anchor, .file_number = settings_.rotate ? 1U : 0U} {
  if (settings_.rotate) clear_earlier_series();
  writer_ = create(position_);
}

file_sink::file_sink(const session_description& session, const sink_position& position,
                     etl::buffer& open)
    : name_{detail::padded_text(session.name)},
      path_{detail::padded_text(session.path)},
      settings_{session.settings},
      position_{position},
      writer_{std::make_unique<etl::file_writer>(numbered_path(path_, position.file_number),
                                                 identity(position.anchor), position.file, open)} {
  settings_.size_limit = 0;
  settings_.rotate = false;
}

/// Files of an earlier run would pass for this one's, or stop its rotation halfway.
void file_sink::clear_earlier_series() const {
  const std::vector<std::string> earlier = numbered_files(path_);
  // Opening refuses what must not be overwritten, and what another session is writing.
  for (const std::string& path : earlier) {
    const etl::direct_file free_to_go{
        path, settings_.overwrite ? etl::open_mode::resume : etl::open_mode::create, false, 0};
  }
  for (const std::string& path : earlier) ::unlink(path.c_str());
}

etl::file_identity file_sink::identity(const etl::time_anchor& anchor) const {
  return {.session_name = name_,
          .buffer_size = static_cast<std::uint32_t>(settings_.buffer_size),
          .anchor = anchor,
          .compressed = settings_.compress};
}

std::unique_ptr<etl::file_writer> file_sink::create(const sink_position& position) const {
  return std::make_unique<etl::file_writer>(
      numbered_path(path_, position.file_number),
      settings_.overwrite ? etl::open_mode::overwrite : etl::open_mode::create,
      settings_.write_through, identity(position.anchor));
}

bool file_sink::has_room(std::size_t buffers) {
  return !failed() && (settings_.size_limit == 0 ||
                       writer_->length() + buffers * settings_.buffer_size <= settings_.size_limit);
}

sink::overflow file_sink::on_overflow() const {
  if (failed()) return overflow::drop_event;
  return settings_.rotate ? overflow::next_segment : overflow::stop_session;
}

void file_sink::next_segment(std::uint64_t time, std::uint64_t /*events*/, std::uint64_t lost) {
  writer_->wait();
  if (failed()) return;
  const sink_position next{.anchor = position_.anchor.moved_to(time),
                           .earlier_bytes = position_.earlier_bytes + file_size_,
                           .earlier_losses = lost,
                           .file_number = position_.file_number + 1};
  try {
    writer_ = create(next);
  } catch (const error& cause) {
    rotation_failure_ = cause.what();
    return;
  }
  position_ = next;
  file_size_ = writer_->length();
  // Only now that the new file exists: a full disk must not cost an older one.
  if (settings_.files_to_keep != 0 && next.file_number > settings_.files_to_keep) {
    ::unlink(numbered_path(path_, next.file_number - settings_.files_to_keep).c_str());
  }
}

void file_sink::commit(etl::buffer& open, etl::commit_request request, completion done) {
  request.events_lost -= position_.earlier_losses;
  writer_->commit(open, request,
                  [this, position = position_, done = std::move(done)](
                      bool written, const etl::file_position& reached) mutable {
                    file_size_ = reached.end(settings_.buffer_size);
                    position.file = reached;
                    done(written, position);
                  });
}

sink::state file_sink::current_state() const {
  return {.bytes = position_.earlier_bytes + file_size_,
          .file_number = position_.file_number,
          .direct_io = writer_->is_direct(),
          .failure = rotation_failure_.empty() ? writer_->failure() : rotation_failure_};
}

}  // namespace evtrace::inline v1::collect
