#include "grouped.hpp"

extern "C" void join() { Grouped_events::provider::write(Grouped_events::Joined{}); }
