// A command is declared once. Each front end, its help and the reference page are made from the declaration.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/job.h"
#include "base/time.h"
#include "rows/rows.h"
#include "sql/database.h"
#include "store/store.h"

namespace footfall {

struct Parameter {
  // "log-format" is --log-format on the command line.
  std::string name;
  // What stands for its value in the help, such as COL. A flag has none.
  std::string value;
  std::string help;
  // The value when none is given.
  std::string fallback;
  bool positional = false;
  bool required = false;
  bool repeats = false;
  // An option with which a required parameter may be left out.
  std::string unless;

  bool is_flag() const { return value.empty(); }
};

using Parameters = std::vector<Parameter>;

// Values by the name of their parameter. A flag that is set has the value "true".
using Arguments = std::map<std::string, Names, std::less<>>;

// One run of a command. The readers of arguments throw a UsageError that names the option.
struct Call {
  Arguments arguments;
  Store& store;
  Database& database;
  Job& job;

  bool has(std::string_view name) const { return arguments.contains(name); }
  // Empty if there is none.
  Names texts(std::string_view name) const;
  std::string text(std::string_view name) const;
  int64_t integer(std::string_view name) const;
  Micros duration(std::string_view name) const;
  // The value's place among `choices`.
  size_t choice(std::string_view name, const Names& choices) const;
};

// An empty answer from a mistyped --store would otherwise look like a healthy one.
void say_if_no_store(const Call& call);

struct Command {
  // One word, or a group and a word: "generate log".
  std::string name;
  std::string summary;
  std::string details;
  // Each as it is typed after "footfall".
  Names examples;
  Parameters parameters;
  // Changes the store itself, so it takes no --into.
  bool writes = false;
  // The result may be lazy: it may use the call's store, database and job, but not the call.
  Rows (*run)(const Call&) = nullptr;
};

Parameters operator+(Parameters first, const Parameters& second);

}  // namespace footfall
