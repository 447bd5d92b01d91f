// An open store that runs commands: what every front end holds. Any thread may run a command.
#pragma once

#include <filesystem>

#include "commands/command.h"

namespace footfall {

class Engine {
 public:
  // Costs nothing, and creates nothing.
  explicit Engine(const std::filesystem::path& folder, FileSystem& files = local_file_system())
      : store_(folder, files) {}

  // A command that writes has done so when this returns. Other results are made as they are streamed, for which the
  // engine and the job must still live.
  Rows run(const Command& command, Arguments arguments, Job& job);

  // What a SQL prompt can complete: tables, columns, keywords and functions.
  Names sql_words();

 private:
  Store store_;
  Database database_;
};

}  // namespace footfall
