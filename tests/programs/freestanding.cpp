// Built by each compiler without exceptions or RTTI, against nothing but the SDK's archive.

#include <evtrace/session.hpp>

#include "every_feature.hpp"
#include "every_type.hpp"

int main() {
  const evtrace::activity_scope activity;
  Counted::write(Scalars{}, activity.parent());
  Counted::write(Sequences{});
  Terminated::write(Sequences{});
  return Terminated::enabled<Scalars>() ? 1 : 0;
}
