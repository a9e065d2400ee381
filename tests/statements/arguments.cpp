// Every kind of argument that printf takes under -Wall.

#include <alloca.h>
#include <arpa/inet.h>
#include <sys/types.h>

#include <algorithm>
#include <cinttypes>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <string>
#include <vector>

#include "like_printf.hpp"

// NOLINTBEGIN(readability-*,modernize-*,bugprone-*): the point is code as people write it
namespace {

enum plain { minus = -3 };
enum wide : std::uint64_t { huge = UINT64_MAX };
enum { unnamed = 4 };

void integers() {
  LOG("%d %d %d %d %d\n", true, 'a', static_cast<signed char>(-1), static_cast<short>(-2), minus);
  LOG("%hhu %hu %u %lu %llu\n", std::uint8_t{255}, std::uint16_t{65535}, UINT32_MAX, huge, ~0ULL);
  LOG("%jd %zd %td %" PRId64 " %" PRIx16 "\n", INTMAX_MIN, ssize_t{-1}, std::ptrdiff_t{-2},
      INT64_MIN, std::uint16_t{0xABCD});
  LOG("%d %u %d %d %c %lc\n", u'a', U'b', u8'c', unnamed, 100, std::wint_t{L'e'});
  LOG("%x %u %d %hhx %hd\n", -1, -1, UINT32_MAX, -1, 0x18000);
}

void reals() {
  LOG("%f %lf %Lf %a %La\n", 1.5F, 2.5, 1 / 3.0L, 0.1, 0.1L);
  LOG("%.40Lg %Le\n", 2 / 3.0L, 1e4000L);
}

struct fields {
  int negative : 3;
  unsigned positive : 5;
  std::uint64_t big : 40;
  volatile unsigned shaky : 2;
};

struct [[gnu::packed]] packet {
  char name[3];
  std::uint32_t length;
  double ratio;
  const char* text;
};

struct constants {
  static const int undefined = 7;
};

void awkward_lvalues(const char* __restrict restricted) {
  fields bits{-2, 17, 1ULL << 39, 2};
  LOG("bit-fields %d %u %" PRIu64 " %u\n", bits.negative, bits.positive, std::uint64_t{bits.big},
      bits.shaky);
  LOG("%s %d\n", "beside an array", bits.negative);
  alignas(8) packet sent{"ab", 9, 0.5, "far"};
  LOG("packed %u %f %s\n", sent.length, sent.ratio, sent.text);
  LOG("%s %u %f\n", sent.name, sent.length, sent.ratio);
  LOG("a constant without a definition %d\n", constants::undefined);
  volatile int number = 3;
  volatile double real = 4;
  const char* volatile pointer = "five";
  LOG("volatile %d %f %s\n", number, real, pointer);
  LOG("%s %d %f %s %s\n", "beside an array", number, real, pointer, restricted);
}

struct old_style {
  int length;
  char name[1];
};
struct padded {
  int length;
  char name[4];
};
struct flexible {
  int length;
  __extension__ char name[];
};
struct zero_length {
  int length;
  __extension__ char name[0];
};

template <class Entry>
Entry* entry_in(void* memory) {
  std::strcpy(static_cast<char*>(memory) + sizeof(int), "beyond the end");
  return static_cast<Entry*>(memory);
}

void texts(int length) {
  const unsigned char bytes[] = "unsigned";
  signed char other[] = "signed";
  const std::uint8_t* pointer = bytes;
  char buffer[32] = "a buffer";
  LOG("%s %s %s %s %s %s\n", bytes, other, pointer, +other, buffer, __func__);
  LOG("%.3s %.*s %.*s\n", bytes, 2, pointer, -1, other);
  const wchar_t wide_buffer[] = L"array";
  LOG("%ls %ls %.2ls\n", wide_buffer, +wide_buffer, wide_buffer);
  const char unterminated[4]{'t', 'a', 'g', 's'};
  LOG("%.4s %.*s\n", unterminated, 4, unterminated);

  void* const memory = std::malloc(64);
  LOG("%s %.*s\n", entry_in<old_style>(memory)->name, 6, entry_in<old_style>(memory)->name);
  LOG("%.10s %.*s\n", entry_in<padded>(memory)->name, 6, entry_in<padded>(memory)->name);
  LOG("%s %s\n", entry_in<flexible>(memory)->name, "flexible");
  LOG("%s %s\n", entry_in<zero_length>(memory)->name, "zero");
  std::free(memory);
#pragma GCC diagnostic ignored "-Wvla"
  char variable[length];
  std::strcpy(variable, "vla");
  LOG("%s %s\n", variable, "of variable length");
  LOG("%s\n", std::strcpy(static_cast<char*>(alloca(8)), "alloca"));
}

void function() {}

// Addresses differ between the builds, so the test blanks them.
void pointers(...) {
  int number = 0;
  int matrix[2][2]{};
  volatile int* shaky = &number;
  const char* text = "not read";
  LOG("%p %p\n", nullptr, static_cast<void*>(nullptr));
  LOG("%p %p %p %p %p\n", &number, shaky, text, &text, &function);
  LOG("%p %p %p %p\n", matrix, matrix[1], "literal", function);
}

template <int A, int B>
constexpr int sum = A + B;

#define LARGER(a, b)    \
  __extension__({       \
    const auto x = (a); \
    const auto y = (b); \
    x > y ? x : y;      \
  })

template <class T>
void expressions(T count, ...) {
  LOG("commas %d %d %zu\n", sum<1, 2>, std::max({1, 3, 2}), std::vector<int>{1, 2}.size());
  LOG("a statement expression %d %d\n", LARGER(count, 5), htons(static_cast<std::uint16_t>(count)));
  LOG("lambdas %d %d\n", [&] { return count; }(), [](auto x) { return x; }(count));
  LOG("a temporary %s\n", (std::string(40, 'x') + "y").c_str());
  LOG("evaluated once %d\n", count++);
  LOG("%d %d\n", count, count == 0 ? throw 1 : 2);
  va_list rest;
  va_start(rest, count);
  LOG("va_arg %d\n", va_arg(rest, int));
  LOG("the next %s\n", va_arg(rest, const char*));
  va_end(rest);
}

#define TEN(x) x, x, x, x, x, x, x, x, x, x
#define TENFOLD(x) x x x x x x x x x x

}  // namespace

int main(int argc, char**) {
  integers();
  reals();
  awkward_lvalues("restricted");
  texts(argc + 3);
  pointers();
  expressions(argc, 8, "nine");
  LOG(TENFOLD(TENFOLD("%d")) "\n", TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6), TEN(7), TEN(8),
      TEN(9), TEN(0));
}
// NOLINTEND(readability-*,modernize-*,bugprone-*)
