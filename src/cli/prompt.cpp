#include "cli/prompt.h"

#include <histedit.h>
#include <langinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "base/error.h"
#include "base/interface.h"
#include "base/text.h"
#include "sql/quote.h"
#include "sql/tokens.h"

namespace footfall {
namespace {

using Words = std::vector<std::string>;
using Kind = sql::Token::Kind;

constexpr int kHistoryEntries = 1000;
constexpr size_t kMostListed = 60;
constexpr const char* kHelp = R"(Type SQL and end it with a semicolon. Every table of the store is there to read.
  .tables      list the tables (DESCRIBE name; lists one's columns)
  .quit        leave (also exit or Ctrl-D)
  Tab          complete a name
  Up, Ctrl-R   earlier statements
  Ctrl-C       drop the statement, or stop it if it is running
)";

// Empty if the user has no home.
std::filesystem::path history_path() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/') {
    return std::filesystem::path(state) / "footfall/history";
  }
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::filesystem::path(home) / ".local/state/footfall/history" : "";
}

// Earlier statements. If the file cannot be written, they last as long as the prompt.
class StatementHistory {
 public:
  StatementHistory() {
    call(H_SETSIZE, kHistoryEntries);
    call(H_SETUNIQUE, 1);
    call(H_LOAD, path_.c_str());
  }

  History* get() const { return history_.get(); }

  void add(const std::string& statement) {
    // Another prompt may have added to the file.
    if (saved_) {
      call(H_CLEAR);
      call(H_LOAD, path_.c_str());
    }
    call(H_ENTER, statement.c_str());
    std::error_code ignored;
    if (std::filesystem::create_directories(path_.parent_path(), ignored)) {
      std::filesystem::permissions(path_.parent_path(), std::filesystem::perms::owner_all, ignored);
    }
    // libedit gives the file mode 0600.
    saved_ = call(H_SAVE, path_.c_str()) >= 0;
  }

 private:
  int call(int operation, auto... arguments) {
    HistEvent event;
    return history(history_.get(), &event, operation, arguments...);
  }

  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::filesystem::path path_ = history_path();
  bool saved_ = ::access(path_.c_str(), R_OK | W_OK) == 0;
};

// While this lives, Ctrl-C does nothing but end a read.
class InterruptibleRead : public Interface {
 public:
  InterruptibleRead() {
    struct sigaction action{};
    action.sa_handler = [](int) {};
    ::sigaction(SIGINT, &action, &earlier_);
  }
  ~InterruptibleRead() override { ::sigaction(SIGINT, &earlier_, nullptr); }

 private:
  struct sigaction earlier_{};
};

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

bool needs_quotes(const std::string& name) {
  const std::vector<sql::Token> tokens = sql::tokenize(name);
  return tokens.size() != 1 || tokens[0].kind != Kind::kWord || tokens[0].text != name || is_digit(name[0]);
}

// The start of a name that the line ends with, from its opening quote if it has one.
std::string_view unfinished_name(std::string_view line) {
  const std::vector<sql::Token> tokens = sql::tokenize(line);
  if (tokens.empty()) return {};
  const auto [kind, text] = tokens.back();
  const bool is_name = kind == Kind::kWord || (kind == Kind::kUnfinished && text[0] == '"');
  return is_name && text.end() == line.end() ? text : std::string_view();
}

// The words that `typed` may become, as they must be written.
Words completions(std::string_view typed, const Words& words) {
  const bool is_quoted = typed.starts_with('"');
  const std::string_view start = typed.substr(is_quoted ? 1 : 0);
  Words found;
  for (const std::string& word : words) {
    // A control character in a column's name must not reach the terminal.
    if (!same_name(word.substr(0, start.size()), start) || excerpt(word, word.size()) != word) continue;
    std::string written = is_quoted || needs_quotes(word) ? quote_name(word) : word;
    if (!std::ranges::contains(found, written)) found.push_back(std::move(written));
  }
  return found;
}

std::string common_start(const Words& words) {
  const std::string& first = words.front();
  size_t length = first.size();
  for (const std::string& word : words) {
    while (!same_name(word.substr(0, length), first.substr(0, length)) || !starts_character(first[length])) --length;
  }
  return first.substr(0, length);
}

class Editor : public Interface {
 public:
  Editor(const StatementHistory& earlier, const std::function<Words()>& words) : words_(words) {
    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, earlier.get());
    el_set(editor, EL_PROMPT, +[](EditLine* it) { return of(it).prompt_; });
    el_set(editor, EL_ADDFN, "complete", "Complete a name", +[](EditLine* it, int) { return of(it).complete(); });
    el_set(editor, EL_BIND, "^I", "complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  }

  // With its newline. Empty after Ctrl-C, and nothing at the end of the input.
  std::optional<std::string> read_line(const char* prompt) {
    prompt_ = prompt;
    const InterruptibleRead interruptible;
    int length = 0;
    if (const char* line = el_gets(editor_.get(), &length)) return line;
    const bool interrupted = length < 0 && errno == EINTR;
    fmt::print(terminal_, "\n");
    return interrupted ? std::optional<std::string>("") : std::nullopt;
  }

 private:
  static Editor& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<Editor*>(self);
  }

  unsigned char complete() {
    const LineInfo* line = el_line(editor_.get());
    const std::string typed(unfinished_name({line->buffer, line->cursor}));
    // Pasted SQL may be indented with tabs.
    if (typed.empty()) return el_insertstr(editor_.get(), " ") == 0 ? CC_REFRESH : CC_ERROR;
    Words found;
    try {
      found = completions(typed, words_());
    } catch (const Error&) {
      return CC_ERROR;
    }
    if (found.empty()) return CC_ERROR;

    if (const std::string start = common_start(found); found.size() == 1 || start.size() > typed.size()) {
      el_deletestr(editor_.get(), static_cast<int>(std::ranges::count_if(typed, starts_character)));
      el_insertstr(editor_.get(), start.c_str());
      return CC_REFRESH;
    }
    std::string list;
    for (const std::string& word : std::span(found).first(std::min(found.size(), kMostListed))) list += word + "  ";
    fmt::print(terminal_, "\n{}{}\n", list, found.size() > kMostListed ? "..." : "");
    return CC_REDISPLAY;
  }

  const std::function<Words()>& words_;
  const char* prompt_ = "";
  // Results may be going to a file.
  FILE* terminal_ = ::isatty(STDOUT_FILENO) == 1 ? stdout : stderr;
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{el_init("footfall", stdin, terminal_, stderr), el_end};
};

// libedit decodes input by the locale, and SQL is UTF-8 whatever that is.
void use_utf8_characters() {
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(::nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
}

bool asks_to_leave(const std::vector<sql::Token>& tokens) {
  std::string text;
  for (const sql::Token& token : tokens) text += token.is(";") ? "" : lower_case(token.text);
  return text == "exit" || text == "quit" || text == ".exit" || text == ".quit";
}

void carry_out(std::string_view typed, const std::function<void(const std::string&)>& run) {
  try {
    if (typed == ".help") {
      fmt::print(stderr, "{}", kHelp);
    } else if (typed == ".tables") {
      run("SHOW TABLES");
    } else if (typed.starts_with('.')) {
      throw UsageError("There is no command '{}'. Try .help.", excerpt(typed));
    } else {
      for (const std::string& statement : sql::split_statements(typed)) run(statement);
    }
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
}

}  // namespace

void run_prompt(const std::function<void(const std::string& sql)>& run, const std::function<Words()>& words) {
  use_utf8_characters();
  StatementHistory earlier;
  Editor editor(earlier, words);
  std::string typed;
  while (const std::optional<std::string> line = editor.read_line(typed.empty() ? "footfall> " : "     ...> ")) {
    if (line->empty()) typed.clear();
    typed += *line;
    const std::vector<sql::Token> tokens = sql::tokenize(typed);
    if (asks_to_leave(tokens)) return;
    if (!tokens.empty()) {
      if (!tokens.front().is(".") && !tokens.back().is(";")) continue;
      earlier.add(std::string(trim(typed)));
      carry_out(trim(typed), run);
      std::fflush(stdout);
    }
    typed.clear();
  }
}

}  // namespace footfall
