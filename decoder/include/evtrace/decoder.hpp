#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <chrono>
#include <concepts>
#include <evtrace/detail/library_abi.hpp>
#include <evtrace/error.hpp>
#include <evtrace/event_info.hpp>
#include <evtrace/guid.hpp>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// Reads .etl files. Failures throw evtrace::error.
namespace evtrace::inline v1 {

namespace model {
struct field_value;
}
namespace decode {
class decoded_event;
}

/// A field, an array's element or a struct's member. It lasts as long as its event.
class event_field {
 public:
  enum class kind : std::uint8_t {
    integer,
    real,
    boolean,
    text,
    bytes,
    guid,
    time,
    array,
    structure,
    absent  ///< An optional or a variant without a value.
  };

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] kind type() const;

  /// The value as an integer type, enum, bool, floating-point type, std::string, guid, system_clock
  /// time point or span of const bytes. Throws if it is no such thing, or out of T's range. Every
  /// value has a std::string form, in which an enum is its name.
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_enum_v<T>) {
      // Either sign, since a trace stores a described enum as unsigned.
      using number = std::conditional_t<sizeof(T) == 1, char, std::underlying_type_t<T>>;
      return static_cast<T>(
          integer_within(std::numeric_limits<std::make_signed_t<number>>::min(),
                         std::numeric_limits<std::make_unsigned_t<number>>::max()));
    } else if constexpr (std::same_as<T, bool>) {
      return bits() != 0;
    } else if constexpr (std::integral<T>) {
      return static_cast<T>(
          integer_within(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(real());
    } else {
      T value{};
      get(value);
      return value;
    }
  }

  /// An array's elements or a struct's members.
  EVTRACE_DETAIL_PASSES_VECTORS [[nodiscard]] std::vector<event_field> children() const;

  /// Throws if the struct has no such member.
  [[nodiscard]] event_field operator[](std::string_view member) const;

 private:
  friend class trace_event;
  event_field(const model::field_value& value, const decode::decoded_event& event)
      : value_{&value}, event_{&event} {}

  [[noreturn]] void refuse(std::string_view wanted) const;
  [[nodiscard]] std::uint64_t bits() const;
  [[nodiscard]] std::uint64_t integer_within(std::int64_t least, std::uint64_t most) const;
  [[nodiscard]] double real() const;
  EVTRACE_DETAIL_PASSES_STRINGS void get(std::string& text) const;
  void get(guid& id) const;
  void get(std::chrono::system_clock::time_point& time) const;
  void get(std::span<const std::byte>& bytes) const;

  const model::field_value* value_;
  const decode::decoded_event* event_;
};

/// One record of a trace. It lasts until the reader moves on.
class trace_event {
 public:
  /// Empty where the trace and the imports do not say.
  [[nodiscard]] std::string_view provider_name() const;
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view process_name() const;
  [[nodiscard]] std::string_view thread_name() const;
  EVTRACE_DETAIL_PASSES_STRINGS [[nodiscard]] std::string message() const;

  [[nodiscard]] guid provider_id() const;
  [[nodiscard]] std::uint16_t id() const;
  [[nodiscard]] std::uint8_t version() const;
  [[nodiscard]] evtrace::level level() const;
  [[nodiscard]] std::uint16_t task() const;
  [[nodiscard]] std::uint8_t opcode() const;
  [[nodiscard]] std::uint64_t keywords() const;
  [[nodiscard]] std::chrono::system_clock::time_point time() const;
  [[nodiscard]] std::uint32_t process_id() const;
  [[nodiscard]] std::uint32_t thread_id() const;
  [[nodiscard]] guid activity() const;
  [[nodiscard]] std::optional<guid> related_activity() const;

  /// A line of text for each frame, innermost first.
  EVTRACE_DETAIL_PASSES_VECTORS [[nodiscard]] std::vector<std::string> stack_text() const;

  /// Whether a schema is at hand, and accounts for the whole payload.
  [[nodiscard]] bool decoded() const;
  [[nodiscard]] std::span<const std::byte> payload() const;
  EVTRACE_DETAIL_PASSES_VECTORS [[nodiscard]] std::vector<event_field> fields() const;
  [[nodiscard]] std::optional<event_field> find(std::string_view field) const;

  /// Throws if there is no such field.
  [[nodiscard]] event_field operator[](std::string_view field) const;

 private:
  friend class trace_reader;
  trace_event() = default;

  const decode::decoded_event* event_ = nullptr;
};

struct reader_options {
  std::vector<std::string> manifests{};  ///< As --import.
  std::vector<std::string> formats{};    ///< As --tmf.
  std::vector<std::string> symbols{};    ///< As --symbols.
  bool bookkeeping = false;              ///< Also the records that only help to decode others.
};

/// The events of one or more files, merged by time, as a range that can be walked once.
class trace_reader {
 public:
  class iterator {
   public:
    using value_type = trace_event;
    using difference_type = std::ptrdiff_t;

    const trace_event& operator*() const { return reader_->current_; }
    const trace_event* operator->() const { return &reader_->current_; }
    iterator& operator++() {
      reader_->advance();
      return *this;
    }
    void operator++(int) { reader_->advance(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return reader_->at_end(); }

   private:
    friend class trace_reader;
    trace_reader* reader_ = nullptr;
  };

  EVTRACE_DETAIL_PASSES_VECTORS explicit trace_reader(const std::string& path,
                                                      const reader_options& options = {})
      : trace_reader{std::span{&path, 1}, options} {}
  EVTRACE_DETAIL_PASSES_VECTORS explicit trace_reader(std::span<const std::string> paths,
                                                      const reader_options& options = {});
  trace_reader(trace_reader&&) noexcept;
  trace_reader& operator=(trace_reader&&) noexcept;
  ~trace_reader();

  iterator begin();
  static std::default_sentinel_t end() { return {}; }

  /// Each damaged place that was passed over, with its offset, and what else the evtrace program
  /// would warn of. Both are complete at the end of the range.
  EVTRACE_DETAIL_PASSES_VECTORS [[nodiscard]] const std::vector<std::string>& damage() const;
  EVTRACE_DETAIL_PASSES_VECTORS [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// As the files' headers count them.
  [[nodiscard]] std::uint64_t events_lost() const;

 private:
  void advance();
  [[nodiscard]] bool at_end() const { return current_.event_ == nullptr; }

  struct state;
  std::unique_ptr<state> state_;
  trace_event current_;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
