// A program whose events were declared on Windows, in transfer.man. The build makes transfer.hpp.
//
//   evtrace record -o transfer.etl -- transfer

#include "transfer.hpp"

int main() {
  const std::array<std::uint32_t, 2> blocks{4096, 512};

  // BlockCount is worked out from the span.
  namespace events = Transfer_events;
  events::provider::write(events::FileDone{u"notes.txt", events::Direction::Upload, blocks});

  // Call sites that were written for mc.exe's header compile as they are.
  EventRegisterExample_Transfer();
  EventWriteFileDone(L"notes.txt", 1, 2, blocks.data());
  EventUnregisterExample_Transfer();
}
