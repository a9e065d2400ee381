#pragma once

#include "base/model/model.hpp"
#include "codegen/cpp_text.hpp"

namespace evtrace::inline v1::codegen {

/// The parameters that mc.exe gives an event's EventWrite function, and the payload that they make.
class mc_signature {
 public:
  struct parameter {
    enum class form : std::uint8_t { value, bytes, text, wide_text };
    form passed;
    std::string name;
    model::in_type type = model::in_type::unknown;  ///< Of a value.
  };

  struct part {
    enum class form : std::uint8_t {
      value,
      bytes,
      text,
      wide_text,
      units,
      wide_units,
      counted_size,
      sid
    };
    form stored;
    std::string name;                    ///< Of its parameter.
    std::vector<std::string> factors{};  ///< Numbers and parameters, whose product is its size.
  };

  /// No parameter gets a name that `scope` has given out.
  mc_signature(const std::vector<model::field>& fields, cpp_scope scope);

  std::vector<parameter> parameters;
  std::vector<part> parts;

 private:
  [[nodiscard]] std::vector<std::string> times_count(const model::field& item,
                                                     std::string size) const;
  [[nodiscard]] std::string size_text(const model::extent& size) const;
  std::string add_size_parameter(const model::field& item, model::in_type type);
  void add_text(const model::field& item, const std::string& name);
  void add_pointer(const model::field& item, const std::string& name);

  cpp_scope scope_;
  std::vector<std::string> names_;
};

/// As mc.exe names an event.
std::string mc_symbol(const model::provider& owner, const model::event& event);

}  // namespace evtrace::inline v1::codegen
