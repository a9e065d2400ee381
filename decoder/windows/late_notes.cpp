#include "decoder/windows/late_notes.hpp"

namespace evtrace::inline v1::decode {

late_notes::place late_notes::append(byte_view bytes) {
  kept_.write(end_, bytes);
  return std::exchange(end_, end_ + bytes.size());
}

late_notes::place late_notes::keep(byte_view bytes) {
  const place at = append(object_bytes(bytes_header{.size = bytes.size()}));
  append(bytes);
  return at;
}

void late_notes::fulfil(place promised, place content) {
  kept_.write(promised, object_bytes(bytes_header{.moved_to = content}));
}

void late_notes::attach(std::uint64_t record, note added) {
  added.earlier = latest_notes_.read<place>(record * sizeof(place));
  latest_notes_.write(record * sizeof(place), object_bytes(append(object_bytes(added))));
}

void late_notes::attach(std::uint64_t record, const fact& early) {
  const std::string bytes = std::string{as_text(object_bytes<fact_numbers>(early))} + early.name;
  attach(record, note{.kind = note_kind::early_fact, .content = keep(bytes_of(bytes))});
}

fact late_notes::fact_in(byte_view bytes) {
  byte_reader reader{bytes};
  fact found{reader.read<fact_numbers>()};
  found.stage = life_stage::exists;
  found.name = as_text(reader.rest());
  return found;
}

byte_view late_notes::bytes_at(place at) {
  auto header = kept_.read<bytes_header>(at);
  while (header.moved_to != 0) header = kept_.read<bytes_header>(at = header.moved_to);
  bytes_.resize(header.size);
  kept_.read(at + sizeof header, bytes_);
  return bytes_;
}

}  // namespace evtrace::inline v1::decode
