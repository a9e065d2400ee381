#pragma once

#include "decoder/state/name_table.hpp"
#include "decoder/windows/machine_state.hpp"
#include "decoder/windows/survey.hpp"

namespace evtrace::inline v1::decode {

/// The learner's part for traces from Windows. It gives a record its true process and thread, its
/// file's name, its duration and its stack.
class windows_learner {
 public:
  windows_learner(windows_survey& survey, name_table& names) : survey_{survey}, names_{names} {}

  /// For every record, in order, once it has its schema and an empty stack.
  void learn(learned_record& record);

  /// In the process of the last record.
  code_address locate(std::uint64_t address) { return machine_->locate(process_, address); }

 private:
  void apply(fact& found, const learned_record& record);
  void take_notes(learned_record& record, std::uint64_t number);
  void complete_kernel_record(learned_record& record, const fact& found);
  void complete_file_event(learned_record& record);
  void replace_path(learned_record& record, const field_value& path);
  [[nodiscard]] std::int64_t duration_of(const learned_record& record, const fact& found) const;
  [[nodiscard]] std::uint64_t number_for(const learned_record& record, field_role role) const;

  windows_survey& survey_;
  name_table& names_;
  std::map<std::size_t, machine_state> machines_;
  std::uint64_t records_seen_ = 0;
  // Of the last record.
  std::size_t machine_index_ = 0;
  machine_state* machine_ = nullptr;
  std::uint32_t process_ = no_id;
  std::vector<fact> early_facts_;  ///< They count from the next record on.
  model::payload_values values_;
};

}  // namespace evtrace::inline v1::decode
