#pragma once

#include "sdk/common/fixed_text.hpp"
#include "sdk/linux/system.hpp"
#include "sdk/shm/control_layout.hpp"

// The per-user folder that holds the control file and the pools.
namespace evtrace::inline v1::detail {

using folder_path = fixed_text<1000>;

enum class folder_fault : std::uint8_t {
  none,
  system_error,  ///< errno tells which.
  symbolic_link,
  wrong_owner,
  wrong_mode,
  other_version
};

/// $EVTRACE_DIR made absolute, or /dev/shm/evtrace-UID. A set-uid program ignores the variable.
void find_runtime_folder(folder_path& path) noexcept;

struct opened_folder {
  sys::descriptor folder{};
  folder_fault fault = folder_fault::none;
};

/// Creates the folder if need be, and refuses one that another user could read or change.
opened_folder open_runtime_folder(const folder_path& path) noexcept;

struct mapped_control {
  control_file* control = nullptr;  ///< With other_version, only its prefix may be touched.
  folder_fault fault = folder_fault::none;
};

/// Maps the control file, creating it if need be.
mapped_control map_control_file(int folder) noexcept;

fixed_text<32> pool_file_name(std::uint64_t session_id) noexcept;

}  // namespace evtrace::inline v1::detail
