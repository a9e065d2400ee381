#pragma once

#include "sdk/linux/runtime_folder.hpp"
#include "session/control/pool.hpp"
#include "session/control/session_filter.hpp"

namespace evtrace::inline v1::collect {

struct listed_session {
  pool shared;
  std::optional<std::size_t> slot;  ///< None for a dead one that programs no longer write to.
  bool alive;
};

/// Throws unless the name is fit for a session, and so for a file in the runtime folder.
void check_session_name(const std::string& name);

/// Where this process's own sessions and programs meet.
std::string own_runtime_folder();

/// The user's table of trace sessions, as the tools see it.
class registry {
 public:
  /// Throws, with the remedy, if the runtime folder is unsafe or of another version.
  registry() : registry{own_runtime_folder()} {}
  explicit registry(std::string folder);

  [[nodiscard]] const std::string& folder() const { return folder_; }

  [[nodiscard]] bool is_deleted() const;
  /// Held while the table is changed. Programs never take it.
  [[nodiscard]] descriptor lock() const;

  /// The live ones, and those whose collector has died.
  [[nodiscard]] std::vector<listed_session> sessions() const;

  /// By name, in any letter case, or by the path of its file. Throws if there is none.
  [[nodiscard]] listed_session find(const std::string& name) const;

  [[nodiscard]] std::optional<std::size_t> free_slot() const;
  [[nodiscard]] detail::slot_view slot(std::size_t index) const;

  void publish(std::size_t index, std::uint64_t id, const session_filter& filter,
               std::uint32_t ancestor, std::uint32_t sample_one_in = 1) const;
  void update(std::size_t index, const session_filter& filter) const;
  void withdraw(std::size_t index, std::uint64_t id) const;

  /// Makes every program look at the filters again, and publish its schemas again.
  void raise_generation() const { control().generation += detail::generation_step; }

 private:
  [[nodiscard]] detail::control_file& control() const { return *control_; }
  [[nodiscard]] std::string control_path() const {
    return folder_ + "/" + detail::control_file_name().c_str();
  }

  struct unmapper {
    void operator()(detail::control_file* mapped) const { sys::unmap(mapped, sizeof *mapped); }
  };

  std::string folder_;
  descriptor control_file_;
  std::unique_ptr<detail::control_file, unmapper> control_;
};

}  // namespace evtrace::inline v1::collect
