// A session as a service manager runs it.

#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>

#include "harness.hpp"
#include "support/descriptor.hpp"

namespace {

using namespace harness;

TEST(Foreground, TellsSystemdWhenItIsLiveAndStopsCleanlyAtSigterm) {
  const evtrace::descriptor manager{socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  const sockaddr_un address{AF_UNIX, "notify"};
  ASSERT_EQ(bind(manager.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  child collector{
      words_of("env NOTIFY_SOCKET=notify evtrace start s -o t.etl --foreground --flush-period 0")};
  std::array<char, 16> notice{};
  wait_until([&] { return recv(manager.get(), notice.data(), notice.size() - 1, 0) > 0; });
  EXPECT_STREQ(notice.data(), "READY=1");
  EXPECT_EQ(collector_of("s"), collector.pid());
  run_output(words_of("writer count 5"));
  collector.signal(SIGTERM);
  const outcome result = collector.wait();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("5 events, 0 lost"));
  EXPECT_EQ(tool({"decode", "t.etl"}).err, "");
}

TEST(Config, GivesWhatTheCommandLineDoesNotHoweverItWasSaved) {
  write("clean",
        "# A ring\nring = 2M  # of memory\nBuffer_Size = \"8K\"\nblocking\nlevel = error\nprovider "
        "= [\n  \"A:x,y\",\n  \"B\",\n]\nprovider = C\nsnapshot-on = [crash, \"level:error\"]\n");
  for (const std::string saving :
       {"cat", R"(sed 's/$/\r/' | iconv -t UTF-16)", R"(sed '1s/^/\xEF\xBB\xBF/')"}) {
    shell_output("(" + saving + ") <clean >s.conf");
    tool_output(words_of("start s --config s.conf --level warning"));
    EXPECT_EQ(jq("[.size_limit, .buffer_size, .blocking_deadline_ms, .providers]",
                 tool_output({"query", "s", "--json"})),
              R"([2097152,8192,5000,["A:x,y:3","B::3","C::3"]])");
    tool_output({"stop", "s"});
  }
}

TEST(Config, MistakesNameTheFileTheLineAndTheCause) {
  const std::map<std::string, std::string> complaints{
      {"rign = 1M", "'rign' is no setting"},
      {"buffers = many", "--buffers"},
      {"compress = perhaps", "--compress"},
      {"output = other.etl", "--output"},
      {"level =", "has no value"},
      {"level", "has no value"},
      {"provider = A:x,y", "in quotes"},
      {"provider = \"a#b\"", "holds a '#'"},
      {"provider = 'a#b'", "holds a '#'"},
      {"provider = [\nA\nB\n]", "commas"},
      {"provider = [A,", "not closed"},
      {"[start]", "no sections"},
      {"provider = [A,\u00A0B]", "no-break space"},
      {"pack = zstd", "--pack is true or false, and not zstd"},
      {"provider = A::loud", "not a level"}};
  for (const auto& [line, complaint] : complaints) {
    write("s.conf", "output = t.etl\n\n" + line + "\n");
    const outcome result = tool(words_of("start s --config s.conf"));
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("s.conf:3: "), HasSubstr(complaint)));
  }
  EXPECT_THAT(tool(words_of("start s --config none.conf")).err,
              HasSubstr("none.conf: cannot open"));
}

TEST(Unit, IsInstalledAndPassesSystemdsOwnCheck) {
  const outcome result =
      shell("cmake --install " + built("") +
            " --prefix usr >/dev/null &&"
            "systemd-analyze verify --man=no usr/lib/systemd/system/evtrace@.service");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out + result.err, Not(HasSubstr("evtrace")));
}

}  // namespace
