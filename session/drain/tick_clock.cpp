#include "session/drain/tick_clock.hpp"

#include <chrono>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <evtrace/detail/wire/wire_types.hpp>

namespace evtrace::inline v1::collect {

detail::cycle_counter_kind trusted_cycle_counter() {
  using enum detail::cycle_counter_kind;
  std::array<char, 32> source{};
  const std::size_t size =
      sys::read_start("/sys/devices/system/clocksource/clocksource0/current_clocksource", source);
  // An emulator shows the clock source of the machine beneath it, so only our own name counts.
  const std::string_view own_name =
      detail::own_cycle_counter == aarch64 ? "arch_sys_counter\n" : "tsc\n";
  return std::string_view{source.data(), size} == own_name ? detail::own_cycle_counter : none;
}

etl::time_anchor anchor_now() {
  constexpr std::uint64_t longest_reading_ns = 1'000'000;
  std::uint64_t ticks = 0;
  std::int64_t wall = 0;
  // The thread may be pre-empted between the two clocks.
  for (int attempt = 0; attempt < 10; ++attempt) {
    ticks = detail::boot_time();
    wall = std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count();
    if (detail::boot_time() - ticks <= longest_reading_ns) break;
  }
  return {ticks - static_cast<std::uint64_t>(wall % 100), wall / 100 + detail::unix_epoch_filetime};
}

std::int64_t clock_step_since(const etl::time_anchor& anchor, std::int64_t known) {
  constexpr std::int64_t least_step = 100'000;
  const etl::time_anchor now = anchor_now();
  const std::int64_t step =
      now.filetime - anchor.filetime - static_cast<std::int64_t>(now.ticks - anchor.ticks) / 100;
  return std::abs(step - known) >= least_step ? step : known;
}

clock_pair system_clocks(bool cycle_counter) {
  const auto ticks = [cycle_counter] {
    // Fenced, or the processor could read the counter after the loads that must follow it.
    const auto fence = [] {
#if defined(__x86_64__)
      __builtin_ia32_lfence();
#elif defined(__aarch64__)
      asm volatile("dsb ld; isb" ::: "memory");
#endif
    };
    fence();
    const std::uint64_t now = detail::read_ticks(cycle_counter);
    fence();
    return now;
  };
  return {ticks, cycle_counter ? detail::boot_time : nullptr};
}

clock_point tick_clock::read() const {
  if (!clocks_.nanoseconds) {
    const std::uint64_t now = clocks_.ticks();
    return {now, now};
  }
  // The tightest of three, in case the thread was pre-empted between the two clocks.
  clock_point best;
  std::uint64_t best_gap = UINT64_MAX;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const std::uint64_t before = clocks_.ticks();
    const std::uint64_t nanoseconds = clocks_.nanoseconds();
    const std::uint64_t gap = clocks_.ticks() - before;
    if (gap <= best_gap) best = {before + gap / 2, nanoseconds};
    best_gap = std::min(gap, best_gap);
  }
  return best;
}

void tick_clock::bound_writers() {
  // More than processors' counters differ by. A time later than this was scribbled on.
  constexpr std::uint64_t credible_skew = 1 << 20;
  const std::uint64_t ticks = clocks_.ticks();
  bound_ = {ticks + credible_skew, clocks_.nanoseconds ? clocks_.nanoseconds() : ticks};
}

// A program for another processor under an emulator gives the boot time. To take a very late event
// for such a one does no harm: either way it is given a time in this round, when it was still
// inside its write.
std::uint64_t tick_clock::ticks_of_stray(std::uint64_t written) const {
  if (was_suspended_) return time_beside_suspension(written);
  if (written < from_.nanoseconds || written > bound_.nanoseconds)
    return written < from_.ticks ? written : 0;
  if (written >= to_.nanoseconds) return to_.ticks + (written - to_.nanoseconds);
  if (slope_ == 0) return from_.ticks;
  return from_.ticks +
         static_cast<std::uint64_t>((wide{written - from_.nanoseconds} << slope_bits) / slope_);
}

// The counter has stood still, or started again, while the boot clock went on. A round is short,
// and suspending and resuming take long, so an event lies on the side of the nearer reading.
std::uint64_t tick_clock::time_beside_suspension(std::uint64_t written) const {
  const auto duration = [this](std::uint64_t ticks) {
    return static_cast<std::uint64_t>(std::min<wide>(wide{ticks} * usual_slope_ >> slope_bits,
                                                     to_.nanoseconds - from_.nanoseconds));
  };
  const auto distance = [written](std::uint64_t reading) {
    return std::max(written, reading) - std::min(written, reading);
  };
  const bool is_boot_time = std::min(distance(from_.nanoseconds), distance(to_.nanoseconds)) <
                            std::min(distance(from_.ticks), distance(to_.ticks));
  if (is_boot_time) return written <= bound_.nanoseconds ? written : 0;
  if (distance(from_.ticks) < distance(to_.ticks))
    return from_.nanoseconds + (written > from_.ticks ? duration(distance(from_.ticks)) : 0);
  if (written > bound_.ticks) return 0;
  return written < to_.ticks ? to_.nanoseconds - duration(distance(to_.ticks))
                             : to_.nanoseconds + duration(distance(to_.ticks));
}

void tick_clock::advance() {
  constexpr std::uint64_t long_enough_ns = 100'000;
  constexpr std::uint64_t shortest_suspension_ns = 100'000'000;
  from_ = to_;
  to_ = read();
  to_.nanoseconds = std::max(to_.nanoseconds, from_.nanoseconds);
  const std::uint64_t elapsed = to_.nanoseconds - from_.nanoseconds;
  const std::uint64_t ticks = to_.ticks - std::min(to_.ticks, from_.ticks);
  slope_ = ticks == 0 ? 0 : static_cast<std::uint64_t>((wide{elapsed} << slope_bits) / ticks);
  // A tenth is more than the usual rate can be wrong by.
  const wide counted = wide{ticks} * usual_slope_ >> slope_bits;
  was_suspended_ = usual_slope_ != 0 && elapsed > counted + counted / 10 + shortest_suspension_ns;
  if (!was_suspended_ && elapsed >= long_enough_ns) usual_slope_ = slope_;
}

}  // namespace evtrace::inline v1::collect
