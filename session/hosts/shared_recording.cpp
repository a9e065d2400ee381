#include "session/hosts/shared_recording.hpp"

#include "session/control/other_versions.hpp"
#include "session/control/session_description.hpp"
#include "session/control/warnings.hpp"
#include "session/hosts/dead_sessions.hpp"

namespace evtrace::inline v1::collect {

shared_recording::shared_recording(const session_plan& plan, const teller& tell, std::string folder,
                                   file_store& files)
    : listed_recording{std::move(folder)},
      ends_with_command_{plan.descendants_only},
      find_stray_{plan.find_stray},
      other_versions_{table_.folder(), !plan.descendants_only} {
  check_session_name(plan.name);
  check_size(plan.filter);
  const session_description description = describe_session(plan.name, plan.path, plan.settings);
  const descriptor lock = table_.lock();
  const cleared_way way = make_way(table_, description, files, tell);
  slot_ = way.slot;
  recording_options options = plan.options;
  options.follows_crash = options.follows_crash || way.follows_crash;
  options.raise_generation = [this] { table_.raise_generation(); };
  pool_.emplace(table_.folder(), sys::random_number() | 1, description);
  try {
    recording_.emplace(*pool_, slot(), files, options, tell);
  } catch (const std::exception&) {
    pool_->remove(false);
    throw;
  }
  if (const std::optional<std::string> warning = slow_folder_warning(table_.folder())) {
    pool_->note(*warning);
    if (!ends_with_command_) tell(*warning);
  }
  table_.publish(slot_, pool_->id(), plan.filter, plan.descendants_only ? sys::process_id() : 0,
                 options.sample_one_in);
}

void shared_recording::note_unreached_programs(bool is_asked) {
  if (const std::optional<std::string> warning = find_stray_ ? find_stray_() : std::nullopt)
    pool_->note_unreached(*warning);
  if (!is_asked && std::chrono::steady_clock::now() < next_look_at_folder_) return;
  next_look_at_folder_ = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
  for (const std::string& line : other_versions_.look(load_filter(slot()).processes))
    pool_->note_unreached(line);
}

void shared_recording::run() noexcept {
  recording_->run({.disable =
                       [this] {
                         note_unreached_programs(true);
                         leave_table();
                       },
                   .before_round =
                       [this](bool will_flush) {
                         if (!ends_with_command_) stop_if_folder_is_deleted();
                         note_unreached_programs(will_flush);
                       },
                   .before_removal =
                       [this] {
                         if (ends_with_command_ && table_.is_deleted()) {
                           pool_->note_unreached(
                               "the runtime folder was deleted, so programs that started after "
                               "that were not recorded");
                         }
                         set_warnings(*pool_, warnings_of(*pool_, final_filter()));
                       }});
}

}  // namespace evtrace::inline v1::collect
