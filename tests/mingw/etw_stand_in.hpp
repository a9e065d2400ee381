#pragma once

#include <array>
#include <cstdint>
#include <string>

#ifdef etw_stand_in_EXPORTS
#define STAND_IN_API [[gnu::dllexport]]
#else
#define STAND_IN_API
#endif

// The controls of a DLL that answers ETW's provider calls as Microsoft documents them, and ends a
// program that breaks their rules. With STAND_IN_TRACE set, session 0 wants everything from the
// start, and is saved there as an .etl file.
namespace stand_in {

struct wanted {
  std::uint8_t level = 255;
  std::uint64_t any_keyword = UINT64_MAX;
  std::uint64_t all_keywords = 0;
};

struct data_descriptor {
  const char* data;
  std::uint32_t size;
  std::uint32_t type;
};

struct observations {
  int registered = 0;  ///< Now.
  int manifest_pieces = 0;
  std::string last_id;  ///< Of the provider that registered last.
  std::string last_traits;
  // These leave out the pieces of manifests.
  int writes = 0;                 ///< Also those that no session has wanted.
  std::array<int, 8> recorded{};  ///< By session.
  std::size_t descriptor_count = 0;
  std::array<data_descriptor, 128> descriptors{};
  std::size_t payload_size = 0;
  std::array<char, 1 << 16> payload{};
};

/// A session enables every provider.
STAND_IN_API void start(std::size_t session, wanted filter = {});
STAND_IN_API void stop(std::size_t session);
STAND_IN_API void capture_state();

/// Until it is called with 0.
STAND_IN_API void fail_writes_with(unsigned long code);
STAND_IN_API void fail_registrations_with(unsigned long code);

STAND_IN_API const observations& seen();

}  // namespace stand_in
