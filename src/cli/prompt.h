// The SQL prompt, with line editing, history and completion. Standard input must be a terminal.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace footfall {

// Gives `run` each statement that is typed, until the user leaves. An Error from it is printed and the prompt goes on.
// Tab completes from `words`.
void run_prompt(const std::function<void(const std::string& sql)>& run,
                const std::function<std::vector<std::string>()>& words);

}  // namespace footfall
