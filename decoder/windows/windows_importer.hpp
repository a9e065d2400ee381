#pragma once

#include "decoder/machine/machine_model.hpp"
#include "decoder/windows/machine_state.hpp"
#include "decoder/windows/prescan.hpp"

namespace evtrace::inline v1::decode {

/// Feeds the machine model from the records of Windows. It gives each record its true process and
/// thread, its file's name, its duration and its stack.
class windows_importer {
 public:
  windows_importer(windows_prescan& prescan, machine_model& model)
      : prescan_{prescan}, model_{model} {}

  /// It must be given every record, in order. Returns false if a kernel record does not fit its
  /// layout. The completed payload lasts until the next call.
  bool import(etl::located_record& record, const event_type& type, bool finds_stack,
              event_extras& extras);

 private:
  void apply(fact& found, const etl::located_record& record);
  void apply_to_code(const fact& found);
  void take_notes(etl::located_record& record, std::uint64_t number, bool finds_stack);
  void complete_kernel_record(const etl::located_record& record, const fact& found,
                              event_extras& extras);
  void complete_file_event(const etl::located_record& record);
  void replace_path(const etl::located_record& record, const model::field_value& path);
  [[nodiscard]] std::int64_t duration_of(const etl::located_record& record,
                                         const fact& found) const;
  [[nodiscard]] std::uint64_t number_for(field_role role) const;

  windows_prescan& prescan_;
  machine_model& model_;
  std::map<std::size_t, machine_state> machines_;
  std::uint64_t records_seen_ = 0;

  // These are of the last record.
  std::size_t machine_index_ = 0;
  machine_state* machine_ = nullptr;
  const event_schema* schema_ = nullptr;
  std::vector<fact> early_facts_;  ///< They count from the next record on.
  model::payload_values values_;
  std::vector<code_address> stack_;
  std::vector<std::byte> completed_;
};

}  // namespace evtrace::inline v1::decode
