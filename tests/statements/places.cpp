// Every kind of place where a call can stand.

#include <coroutine>
#include <utility>

#include "like_printf.hpp"

// NOLINTBEGIN(readability-*,modernize-*,bugprone-*): the point is code as people write it
namespace {

int at_namespace_scope = LOG("the initialiser of a global\n");
int by_a_lambda = [] { return LOG("a lambda that could otherwise be a constant\n"), 1; }();

struct members {
  int by_default = LOG("a default member initialiser\n");
  int in_list;
  static int outside;

  members() try : in_list{LOG("a constructor's list\n")} {
    LOG("a function try block\n");
  } catch (...) {
  }
  ~members() { LOG("a destructor\n"); }
  void constant() const& noexcept { LOG("this is %s\n", this == nullptr_of() ? "null" : "set"); }
  explicit operator bool() const { return LOG("a conversion\n") >= 0; }
  void operator<<(int n) { LOG("an operator %d\n", n); }
  friend void hidden_friend(members&) { LOG("a friend\n"); }
  static members* nullptr_of() { return nullptr; }
};
int members::outside = LOG("a static member\n");

void with_default(int = LOG("a default argument\n")) {}

constexpr int always(int x) {
  LOG("a constexpr function %d\n", x);
  return x + 1;
}

constexpr int on_failure(int x) {
  if (x < 0) LOG("a branch that constants do not take %d\n", x);
  if (!std::is_constant_evaluated()) {
    SCOPE("a scope in a constexpr function\n");
  }
  return x;
}
static_assert(on_failure(1) == 1);

template <class T>
void in_template(T a) {
  [](auto b) {
    SCOPE("a scope in a generic lambda %d\n", b);
    [&]<class U>(U c) { LOG("a generic lambda in another %d %d\n", b, c); }(b + 1);
  }(a);
  [=]() mutable { LOG("a mutable lambda %d\n", ++a); }();
  struct local {
    static void call(T x) { LOG("a local class %d\n", x); }
  };
  local::call(a);
  if constexpr (sizeof(T) == 1) LOG("a discarded branch %s\n", a.never_instantiated());
}

template <class T>
struct class_template {
  int member = LOG("a template's member initialiser %zu\n", sizeof(T));
  template <class U>
  void call(U value) {
    LOG("a member template %d\n", value);
  }
};

template <class T>
int variable_template = LOG("a variable template %zu\n", sizeof(T));

template <class... T>
void with_pack(T... values) {
  (LOG("a fold %d\n", values), ...);
  LOG("an expansion %d %d\n", values...);
  [[maybe_unused]] const int each[]{LOG("a braced list %d\n", values)...};
}

template <class T>
#ifdef __clang__  // It cannot mangle the name of such a function.
int in_signature(T value) {
#else
auto in_signature(T value) -> decltype(LOG("a return type %d\n", value)) {
#endif
  return LOG("a return statement %d\n", value);
}

struct task {
  struct promise_type {
    task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

struct next_number : std::suspend_never {
  int await_resume() {
    static int count = 0;
    return ++count;
  }
};

task coroutine() {
  SCOPE("a scope in a coroutine\n");
  LOG("an awaited argument %d\n", co_await next_number{});
  LOG("it was awaited once: %d\n", co_await next_number{});
}

#ifdef __x86_64__
#define OTHER_PROCESSOR gnu::target("arch=nehalem")
[[gnu::target_clones("default", "sse4.2")]] void cloned(int x) { LOG("a cloned function %d\n", x); }
#else
#define OTHER_PROCESSOR gnu::target("cpu=cortex-a53")
void cloned(int x) { LOG("a cloned function %d\n", x); }
#endif

[[OTHER_PROCESSOR]] void for_another_processor(int x) {
  SCOPE("a scope for another processor %d\n", x);
  LOG("another processor %d %s\n", x, "and an array");
}
[[gnu::target("general-regs-only")]] void without_vectors(int x) { LOG("no vectors %d\n", x); }
[[gnu::always_inline]] inline void forced_inline() { LOG("always_inline\n"); }
[[gnu::flatten, gnu::cold]] void flattened() { LOG("flatten\n"); }
[[gnu::no_sanitize_address]] void unsanitized(int x) { LOG("no_sanitize %d\n", x); }
[[gnu::constructor]] void before_main() { SCOPE("before main\n"); }
[[gnu::destructor]] void after_main() { LOG("after main\n"); }

void in_expressions(int one) {
  one == 1 && LOG("after &&\n");
  one == 0 || LOG("after ||\n");
  one == 1 ? LOG("a conditional\n") : LOG("never\n");
  (void)LOG("cast to void\n"), LOG("after a comma\n");
  if (LOG("a condition\n") < 0) return;
  for (LOG("a loop's start\n"); one < 2; LOG("a loop's step\n")) ++one;
  LOG("another's argument %d\n", (LOG("as an argument\n"), one));
  with_default();
  with_default(__extension__({ LOG("a statement expression\n"); }));
  static_assert(sizeof(LOG("unevaluated\n")) == sizeof(int));
}

void in_statements(int one) {
  if (one == 0)
    LOG("never\n");
  else
    LOG("an else without braces\n");
  if (one == 1) SCOPE("a scope without braces\n");
  if (SCOPE("a scope in an if's head\n"); one == 1) LOG("its branch\n");
  switch (one) {
    case 0: LOG("never\n"); break;
    case 1: LOG("a case\n"); [[fallthrough]];
    default: LOG("a default\n");
  }
  goto label;
  LOG("never\n");
label:
  LOG("after a label\n");
  try {
    throw one;
  } catch (int caught) {
    LOG("a handler %d\n", caught);
  }
  for (int i = 0; i < 2; ++i) {
    [[maybe_unused]] static const int once = LOG("a static, once\n");
    [[maybe_unused]] thread_local const int per_thread = LOG("a thread_local, once\n");
  }
  const auto [first, second] = std::pair{1, 2};
  LOG("structured bindings %d %d\n", first, second);
#define TWO_OF_EACH   \
  SCOPE("twice\n");   \
  SCOPE("twice\n");   \
  LOG("on a line\n"); \
  LOG("on a line\n")
  TWO_OF_EACH;
#ifndef WITH_PRINTF
#define TWO_UNNAMED    \
  EVTRACE_SCOPE(Like); \
  EVTRACE_SCOPE(Like)
  TWO_UNNAMED;
#endif
}

void in_openmp(int one) {
#pragma omp parallel default(none) num_threads(1) shared(one)
  {
    SCOPE("a scope in a team\n");
    LOG("a team %d %s\n", one, "shared");
#pragma omp task default(none) firstprivate(one)
    LOG("a task %d\n", one);
  }
#pragma omp simd
  for (int i = 0; i < 2; ++i) LOG("a simd loop\n");
}

}  // namespace

int main(int argc, char**) {
  at_namespace_scope = by_a_lambda + members::outside;
  {
    members object;
    object.constant();
    if (object) object << 1;
    hidden_friend(object);
  }
  always(argc);
  [[maybe_unused]] const int looks_constant = always(2);
  on_failure(-argc);
  in_template(1);
  class_template<char>{}.call(2);
  variable_template<short> = 0;
  with_pack(1, 2);
  in_signature(3);
  coroutine();
  cloned(4);
  for_another_processor(5);
  without_vectors(6);
  forced_inline();
  flattened();
  unsanitized(7);
  in_expressions(argc);
  in_statements(argc);
  in_openmp(argc);
}
// NOLINTEND(readability-*,modernize-*,bugprone-*)
