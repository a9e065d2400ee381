#include <fmt/format.h>

#include "cli/manual/manual.hpp"

namespace evtrace::inline v1::cli {
namespace {

/// So that what a reader copies from the page is what a shell takes, and no line is a request.
std::string roff(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      case '.': escaped += escaped.empty() || escaped.ends_with('\n') ? "\\&." : "."; break;
      default: escaped += c;
    }
  }
  return escaped;
}

constexpr const char* manual_place =
    "The manual is in /usr/share/doc/evtrace, or in share/doc/evtrace under the prefix of another "
    "installation. It begins with README.md.\n";

std::string heading(std::string_view name, std::string_view summary) {
  return fmt::format(".TH {0} 1 \"\" \"evtrace " EVTRACE_VERSION
                     "\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {1}\n",
                     roff(name), roff(summary));
}

std::string verbatim(std::string_view lines) {
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  return fmt::format(".nf\n{}\n.fi\n", roff(lines));
}

std::string synopsis_of(const command& subject, const command_description& described) {
  std::string text = fmt::format(".B evtrace {}\n", subject.name);
  std::string positionals;
  for (const parameter& next : described.parameters) {
    if (!next.is_option()) {
      positionals +=
          fmt::format(fmt::runtime(next.is_required ? "\\fI{}\\fR{}\n" : "[\\fI{}\\fR]{}\n"),
                      roff(next.names[0]), next.repeats ? "..." : "");
    } else if (next.is_required) {
      text += fmt::format("\\fB{}\\fR \\fI{}\\fR\n", roff(next.names[0]), roff(next.placeholder));
    }
  }
  return text + "[\\fIOPTION\\fR]...\n" + positionals;
}

std::string entry_of(const parameter& subject) {
  std::string text;
  for (const std::string& name : subject.names)
    text += fmt::format("{}\\fB{}\\fR", text.empty() ? "" : ", ", roff(name));
  const bool takes_value = subject.is_option() && !subject.placeholder.empty();
  if (takes_value) text += fmt::format(" \\fI{}\\fR", roff(subject.placeholder));
  return fmt::format(".TP\n{}\n{}.{}\n", text, roff(subject.help),
                     takes_value && subject.repeats ? " It may be given several times." : "");
}

}  // namespace

std::string main_page(const std::vector<command_group>& groups) {
  std::string text = heading("evtrace", program_summary) +
                     ".SH SYNOPSIS\n.B evtrace\n\\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n"
                     ".SH COMMANDS\n";
  for (const command_group& group : groups) {
    text += fmt::format(".SS {}\n", roff(group.title));
    for (const command& next : group.commands)
      text += fmt::format(".TP\n.BR evtrace\\-{} (1)\n{}.\n", next.name, roff(next.summary));
  }
  return text + ".SH EXIT STATUS\n" + roff(exit_statuses) + "\n.SH SEE ALSO\n" + manual_place;
}

std::string page_of(const command& subject) {
  std::string text = heading(std::string{"evtrace-"} + subject.name, subject.summary);
  if (subject.define == nullptr) {
    text += ".SH DESCRIPTION\n" + verbatim(subject.usage());
  } else {
    const command_description described = describe(subject);
    text += ".SH SYNOPSIS\n" + synopsis_of(subject, described);
    if (!described.note.empty()) text += ".SH DESCRIPTION\n" + roff(described.note) + "\n";
    text += ".SH ARGUMENTS\n";
    for (const parameter& next : described.parameters) text += entry_of(next);
  }
  return text + ".SH EXAMPLE\n" + verbatim(subject.example()) +
         ".SH SEE ALSO\n.BR evtrace (1)\n.PP\n" + manual_place;
}

}  // namespace evtrace::inline v1::cli
