#include "cli/cli.h"

int main(int count, char** words) { return footfall::run_cli({words + 1, words + count}); }
