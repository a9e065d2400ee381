#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <spdlog/sinks/sink.h>

#include <evtrace/log.hpp>

namespace evtrace::inline v1 {

/// Makes each message of an spdlog logger a log statement of the provider, with its level and
/// place, after the logger's name if that has one. It takes no lock, and has no use for a pattern.
template <class Provider, std::uint64_t Keywords = 0>
class spdlog_sink final : public spdlog::sinks::sink {
 public:
  void log(const spdlog::details::log_msg& message) override {
    detail::site& where = detail::text_site<Provider, Keywords>(level_of(message.level));
    if (!detail::is_enabled(where)) return;
    const std::array pieces{piece("["), piece(message.logger_name), piece("] "),
                            piece(message.payload)};
    const std::size_t first = pieces[1].size() == 0 ? 3 : 0;
    const spdlog::source_loc source =
        message.source.empty() ? spdlog::source_loc{"spdlog", 0, ""} : message.source;
    detail::write_text_at(
        where, {source.filename, static_cast<std::uint32_t>(source.line), source.funcname},
        &pieces[first], pieces.size() - first);
  }

  void flush() override {}
  void set_pattern(const std::string& /*pattern*/) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter> /*formatter*/) override {}

 private:
  static event_data piece(spdlog::string_view_t text) noexcept {
    return event_data{std::string_view{text.data(), text.size()}};
  }

  static evtrace::level level_of(spdlog::level::level_enum given) noexcept {
    switch (given) {
      case spdlog::level::critical: return evtrace::level::critical;
      case spdlog::level::err: return evtrace::level::error;
      case spdlog::level::warn: return evtrace::level::warning;
      case spdlog::level::info: return evtrace::level::info;
      default: return evtrace::level::verbose;
    }
  }
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
