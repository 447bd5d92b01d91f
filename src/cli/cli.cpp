#include "cli/cli.h"

#include <arrow/type.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <iterator>

#include "cli/help.h"
#include "cli/prompt.h"
#include "cli/settings.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "commands/engine.h"

namespace footfall {
namespace {

void run_and_print(Engine& engine, const CommandLine& line) {
  const Screen screen = screen_of(STDOUT_FILENO);
  const OutputForm form = output_form(line, screen);
  TerminalJob job(line.has("quiet"));
  job.set_memory(memory_budget(line));
  const SignalGuard signals(job);
  const Rows rows = engine.run(*line.command, line.arguments, job);
  // Once a change is committed, it is too late for Ctrl-C to call it off.
  const bool has_written = line.command->writes || line.arguments.contains("into");
  if (has_written) job.set_cancelled(false);
  if (rows.schema->num_fields() == 0) {
    collect(rows);
    return;
  }
  try {
    write_rows(rows, form, [&](std::string_view bytes) { job.print(bytes); }, screen);
  } catch (const Error& failure) {
    if (!has_written) throw;
    throw Error("{} The command itself has done its work.", failure.what());
  }
}

void run_typed_sql(Engine& engine, CommandLine line) {
  const auto run = [&](const std::string& query) {
    line.arguments["query"] = {query};
    run_and_print(engine, line);
  };
  if (::isatty(STDIN_FILENO) != 0) {
    run_prompt(run, [&] { return engine.sql_words(); });
  } else {
    run({std::istreambuf_iterator<char>(std::cin), {}});
  }
}

std::string help_for(const CommandLine& line) {
  if (line.has("version")) return "footfall " FOOTFALL_VERSION "\n";
  if (line.text("output") == "markdown") return reference_page();
  return line.command != nullptr ? command_help(*line.command) : general_help();
}

int run(const CommandLine& line) {
  if (line.has("help") || line.has("version")) {
    TerminalJob(/*quiet=*/true).print(help_for(line));
    return 0;
  }
  if (line.command == nullptr) {
    std::fputs(general_help().c_str(), stderr);
    return 2;
  }
  const ThreadLimit threads(threads_to_use(line));
  Engine engine(store_folder(line));
  if (line.command->name == "sql" && !line.arguments.contains("query")) {
    run_typed_sql(engine, line);
  } else {
    run_and_print(engine, line);
  }
  return 0;
}

int fail(const char* message, int status) {
  end_by_signal_if_any();
  std::fprintf(stderr, "footfall: %s\n", message);
  return status;
}

}  // namespace

int run_cli(const Names& words) {
  try {
    return run(parse_command_line(words));
  } catch (const UsageError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("The machine ran out of memory. Give a lower --memory.", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace footfall
