#include "writer/sinks/file_sink.hpp"

#include "support/fail.hpp"
#include "writer/files/file_names.hpp"
#include "writer/files/series.hpp"

namespace evtrace::inline v1::collect {

file_sink::file_sink(file_store& files, file_plan plan, const etl::time_anchor& anchor)
    : files_{files},
      plan_{std::move(plan)},
      position_{.anchor = anchor, .file_number = plan_.rotate ? first_number() : 0},
      // The last file of the run before outlasts the start, whatever is kept.
      keep_at_next_commit_{plan_.files_to_keep == 1 ? 2 : plan_.files_to_keep},
      writer_{create(position_)} {}

file_sink::file_sink(file_store& files, file_plan plan, const sink_position& position,
                     etl::buffer& open)
    : files_{files},
      plan_{std::move(plan)},
      position_{position},
      writer_{std::make_unique<etl::file_writer>(
          files.open(numbered_path(plan_.path, position.file_number),
                     {etl::open_mode::resume, false, plan_.buffer_size}),
          identity(position.anchor), position.file, open)} {
  // The collector may have died in the middle of a rotation.
  if (plan_.rotate)
    remove_if_shorter(files_, numbered_path(plan_.path, position.file_number + 1),
                      plan_.buffer_size + 1);
  keep_at_next_commit_ = position.earlier_bytes != 0 ? plan_.files_to_keep : 0;
  plan_.size_limit = 0;
  plan_.rotate = false;
}

std::uint32_t file_sink::first_number() const {
  const std::vector<std::uint32_t> earlier = files_.numbers(plan_.path);
  if (earlier.empty()) return 1;
  require_unused(files_, numbered_path(plan_.path, earlier.back()));
  if (!plan_.overwrite) return earlier.back() + 1;
  keep_newest(files_, plan_.path, 0);
  return 1;
}

etl::file_identity file_sink::identity(const etl::time_anchor& anchor) const {
  return {.session_name = plan_.session_name,
          .buffer_size = static_cast<std::uint32_t>(plan_.buffer_size),
          .anchor = anchor,
          .form = plan_.form};
}

std::unique_ptr<etl::file_writer> file_sink::create(const sink_position& position) const {
  return std::make_unique<etl::file_writer>(
      files_.open(numbered_path(plan_.path, position.file_number),
                  {plan_.overwrite ? etl::open_mode::overwrite : etl::open_mode::create,
                   plan_.write_through, plan_.buffer_size}),
      identity(position.anchor));
}

bool file_sink::has_room(std::size_t buffers) {
  return !failed() && (plan_.size_limit == 0 ||
                       writer_->length() + buffers * plan_.buffer_size <= plan_.size_limit);
}

sink::overflow file_sink::on_overflow() const {
  if (failed()) return overflow::drop_event;
  return plan_.rotate ? overflow::next_segment : overflow::stop_session;
}

void file_sink::next_segment(const trace_totals& so_far) {
  writer_->wait();
  if (failed()) return;
  const sink_position next{.anchor = position_.anchor.moved_to(so_far.time),
                           .earlier_bytes = position_.earlier_bytes + file_size_,
                           .earlier_losses = so_far.lost,
                           .file_number = position_.file_number + 1};
  try {
    writer_ = create(next);
  } catch (const error& cause) {
    rotation_failure_ = cause.what();
    return;
  }
  position_ = next;
  file_size_ = writer_->length();
  keep_at_next_commit_ = plan_.files_to_keep;
}

void file_sink::commit(etl::buffer& open, etl::commit_request request, completion done) {
  request.events_lost -= position_.earlier_losses;
  writer_->commit(
      open, request,
      [this, position = position_, keep = std::exchange(keep_at_next_commit_, 0),
       done = std::move(done)](bool written, const etl::file_position& reached) mutable {
        file_size_ = reached.end(plan_.buffer_size);
        position.file = reached;
        done(written, position);
        // Not before the new file exists, or a full disk would cost an older one. Nor before the
        // checkpoint names it, or a recovery would look for one that is gone.
        if (written && keep != 0) delete_all_but(keep);
      });
}

void file_sink::delete_all_but(std::uint32_t newest) const noexcept try {
  keep_newest(files_, plan_.path, newest);
} catch (const std::exception&) {
  return;  // The next rotation tries again.
}

sink::state file_sink::current_state() const {
  return {.bytes = position_.earlier_bytes + file_size_,
          .file_number = position_.file_number,
          .direct_io = writer_->is_direct(),
          .failure = rotation_failure_.empty() ? writer_->failure() : rotation_failure_};
}

}  // namespace evtrace::inline v1::collect
