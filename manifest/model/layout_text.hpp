#pragma once

#include "base/model/model.hpp"

namespace evtrace::inline v1::model {

/// A field's name and wire form, such as "win:UInt16 ports[portsCount]". Fields with equal texts
/// decode alike.
std::string layout_text(const field& described);
std::string layout_text(const std::vector<field>& fields);

}  // namespace evtrace::inline v1::model
