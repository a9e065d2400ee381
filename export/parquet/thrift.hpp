#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace evtrace::inline v1::exports {

inline void append_varint(std::string& out, std::uint64_t number) {
  for (; number > 127; number >>= 7) out += static_cast<char>(number | 128);
  out += static_cast<char>(number);
}

/// A struct in Thrift's compact protocol, in which Parquet describes itself. Ids must rise, in
/// steps of less than 16.
class thrift_struct {
 public:
  enum type : std::uint8_t { yes = 1, no, i8, i32 = 5, i64, binary = 8, list, structure = 12 };

  thrift_struct& number(int id, type size, std::int64_t value) {
    append_varint(field(id, size), zigzag(value));
    return *this;
  }

  thrift_struct& byte(int id, char value) {
    field(id, i8) += value;
    return *this;
  }

  thrift_struct& flag(int id, bool value) {
    field(id, value ? yes : no);
    return *this;
  }

  thrift_struct& text(int id, std::string_view value) {
    field(id, binary) += element(value);
    return *this;
  }

  thrift_struct& inner(int id, const thrift_struct& value) {
    field(id, structure) += value.bytes();
    return *this;
  }

  thrift_struct& elements(int id, type of, std::size_t count, std::string_view joined) {
    field(id, list) += static_cast<char>((count < 15 ? count : 15) << 4 | of);
    if (count >= 15) append_varint(bytes_, count);
    bytes_ += joined;
    return *this;
  }

  static std::string element(std::string_view text) {
    std::string bytes;
    append_varint(bytes, text.size());
    return bytes += text;
  }

  static std::string element(std::int64_t number) {
    std::string bytes;
    append_varint(bytes, zigzag(number));
    return bytes;
  }

  [[nodiscard]] std::string bytes() const { return bytes_ + '\0'; }

 private:
  static std::uint64_t zigzag(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
  }

  std::string& field(int id, type of) {
    return bytes_ += static_cast<char>((id - std::exchange(last_id_, id)) << 4 | of);
  }

  std::string bytes_;
  int last_id_ = 0;
};

}  // namespace evtrace::inline v1::exports
