#pragma once

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1::detail {

/// A counted reference to a mapped pool. Nothing here waits, so a signal handler may use it.
class pool_reference {
 public:
  pool_reference() noexcept = default;

  /// Adopts a reference that release() gave up.
  pool_reference(process_state& process, std::uint16_t number) noexcept
      : process_{&process}, number_{number} {}

  pool_reference(pool_reference&& other) noexcept
      : process_{other.process_}, number_{other.release()} {}
  pool_reference& operator=(pool_reference other) noexcept {
    std::swap(process_, other.process_);
    std::swap(number_, other.number_);
    return *this;
  }
  ~pool_reference();

  /// Takes ownership of a mapping. Empty, with the mapping untouched, if the table is full.
  static pool_reference own(process_state& process, const pool_view& pool, std::uint64_t session_id,
                            std::uint32_t process_token) noexcept;

  /// The pool of the session in a slot, which is mapped now if need be. Empty on failure.
  static pool_reference to_session(const process_block& process, std::size_t slot,
                                   std::uint64_t session_id) noexcept;

  /// Empty if the attachment is gone.
  static pool_reference share(process_state& process, std::uint16_t number) noexcept;

  /// Lets other threads find this pool in `slot`.
  void install(std::size_t slot) const noexcept;

  /// The attachment's index + 1.
  std::uint16_t release() noexcept { return std::exchange(number_, 0); }

  explicit operator bool() const noexcept { return number_ != 0; }
  attachment* operator->() const noexcept { return &process_->attachments[number_ - 1U]; }

 private:
  process_state* process_ = nullptr;
  std::uint16_t number_ = 0;
};

/// Drops the slot's reference to the pool of a session that has ended.
void forget_ended_session(const process_block& process, std::size_t slot) noexcept;

}  // namespace evtrace::inline v1::detail
