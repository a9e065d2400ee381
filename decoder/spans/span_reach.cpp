#include "decoder/spans/span_reach.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// So much is read in a few milliseconds, and then what is usual comes from all of it.
constexpr std::uint64_t min_bytes_to_seek_in = 16 << 20;

/// One buffer of a recording.
struct stretch {
  moment begin;
  moment end;
  moment spans_since;
};

using stretches = std::vector<stretch>;

/// By recording. It is empty if seeking would not be safe, or would not pay.
std::map<std::uint32_t, stretches> stretches_of(std::span<const etl::trace_file> files, const recordings& sources) {
  std::map<std::uint32_t, stretches> all;
  std::uint64_t bytes = 0;
  for (const std::uint32_t index : etl::by_start(files)) {
    const etl::logfile_header& header = files[index].header();
    if (!header.is_evtraces() || files[index].streams().size() != 1) return {};
    stretches& own = all[sources.thread_of({.file = index}).recording];
    moment reached = header.time_of(header.record.ticks);
    for (const etl::buffer_entry& place : std::span{files[index].streams().front()}.subspan(1)) {
      const moment end = header.time_of(place.ticks);
      if (end < reached || place.follows_damage || (!own.empty() && end < own.back().end)) return {};
      own.push_back({std::exchange(reached, end), end, place.spans_since != 0 ? header.time_of(place.spans_since) : moment{}});
      bytes += place.used;
    }
  }
  return bytes >= min_bytes_to_seek_in ? all : std::map<std::uint32_t, stretches>{};
}

/// `margin` counts buffers.
etl::time_window covering_spans(const stretches& all, const etl::time_window& wanted, std::ptrdiff_t margin) {
  auto first = std::ranges::lower_bound(all, wanted.from, {}, &stretch::end);
  auto last = std::ranges::upper_bound(all, wanted.to, {}, &stretch::end);
  // A span may begin in a recording that is over, and end in another.
  if (first == all.end() || wanted.to < all.front().begin) return {};
  first -= std::min(margin, first - all.begin());
  last += std::min(margin, all.end() - last);
  const moment to = last != all.end() ? last->end : wanted.to;
  last = std::ranges::find_if(last, all.end(), [&](const stretch& next) { return next.spans_since > to; });
  return {std::min({wanted.from, first->begin, first->spans_since}), last != all.end() ? last->end : etl::time_window{}.to};
}

}  // namespace

etl::time_window time_to_read(std::span<const etl::trace_file> files, const recordings& sources, const etl::time_window& wanted) {
  const std::map<std::uint32_t, stretches> by_recording = wanted.is_all() ? std::map<std::uint32_t, stretches>{} : stretches_of(files, sources);
  if (by_recording.empty()) return {};
  etl::time_window needed = wanted;
  for (const bool adds_margin : {false, true}) {
    const etl::time_window inner = needed;
    for (const auto& [recording, all] : by_recording) {
      const etl::time_window own = covering_spans(all, inner, adds_margin ? 8 + std::ssize(all) / 400 : 0);
      needed = {std::min(needed.from, own.from), std::max(needed.to, own.to)};
    }
  }
  return needed;
}

}  // namespace evtrace::inline v1::decode
