// Every conversion that printf takes under -Wall, and every way of giving it a format.

#include <libintl.h>

#include <cerrno>
#include <cwchar>
#include <string>

#include "like_printf.hpp"

// NOLINTBEGIN(readability-*,modernize-*,bugprone-*): the point is code as people write it
namespace {

void conversions() {
  LOG("%'d %qd %C %S %% %F %G %A\n", 1234567, -1LL, std::wint_t{L'c'}, L"s", 1.0, 1e-10, 2.0);
  LOG("%b %#b\n", 5U, 5U);
  errno = ENOENT;
  LOG("%m|%30m|%-5.2m|%d\n", 1);
#ifndef __clang__  // Its -Wall refuses these.
  LOG("%Zu %Id %'I5u %Ld %B\n", sizeof(int), 5, 6U, -7LL, 2U);
  errno = EACCES;
  LOG("%*m|%.*m|%m|%d\n", 20, 4, 1);
#endif
}

void positions() {
  LOG("%2$s %1$d\n", 1, "two");
  LOG("%1$d %1$x %1$#o %2$s %2$.1s %%\n", 255, "twice");
  LOG("[%2$*1$d] [%3$-*1$.*4$s] [%5$.*4$f]\n", 6, 42, "truncated", 3, 2.0);
  const char unterminated[2]{'o', 'k'};
  LOG("%1$.*2$s\n", unterminated, 2);
  errno = ENOENT;
  LOG("%2$ld %m %1$c\n", 'c', -2L);
}

constexpr const char* constant_pointer = "a constexpr pointer %d\n";
constexpr char constant_array[] = "a constexpr array %d\n";
const char const_array[] = "a const array %d\n";
const char* const const_pointer = "a const pointer %d\n";
const char* variable = "a variable %d %s %.1f %Lf %ls %c %lu\n";
constexpr const char* chosen(bool first) { return first ? "a call %d\n" : "never %d\n"; }

struct convertible {
  constexpr operator const char*() const { return "a class %d\n"; }
};

struct holder {
  static constexpr const char* shared = "a static member %d\n";
  const char* own = "a member %d\n";
  void call() const { LOG(own, 1); }
};

template <class T>
void dependent(const char* given) {
  LOG(T::shared, 1);
  LOG(given, 2);
}

void sources(int one) {
  constexpr const char* local = "a local constant %d\n";
  constexpr char local_array[] = "a local array %d\n";
  char buffer[] = "a buffer %2$d %1$s\n";
  LOG(constant_pointer, 1);
  LOG(constant_array, 1);
  LOG(const_array, 1);
  LOG(const_pointer, 1);
  LOG(convertible{}, 1);
  LOG(local, 1);
  LOG(local_array, 1);
  [&] { LOG(local, 2); }();
  LOG(chosen(true), 1);
  LOG(chosen(one == 1), 2);
  LOG(("in parentheses %d\n"), 1);
  LOG(R"(raw \%d)"
      "\n",
      1);
  LOG(variable, -1, "two", 3.0F, 4.0L, L"five", '6', ~0UL);
  LOG(buffer, "one", 2);
  LOG(one == 1 ? "a choice %d\n" : "never, of another length %d\n", 1);
  LOG(one == 1 ? "a choice without arguments\n" : "never\n");
  LOG(gettext("a translation %s\n"), "of this");
  LOG((std::string(one, 'a') + " string %d\n").c_str(), 1);
  const char* list[]{"evaluated once %d\n", "then the next %d\n"};
  const char** next = list;
  LOG(*next++, 1);
  SCOPE(*next, 2);
  errno = EPERM;
  LOG(one == 1 ? "%m %d\n" : "%d", 1);
  holder{}.call();
  dependent<holder>("a parameter %d\n");
}

}  // namespace

int main(int argc, char**) {
  conversions();
  positions();
  sources(argc);
}
// NOLINTEND(readability-*,modernize-*,bugprone-*)
