// Gives saxpy.cpp the other examples' --help and error handling, so that it stays a whole program of ten
// lines.

#include "common/command_line.hpp"

/// The `main` of saxpy.cpp, which the build renames.
int saxpy();

int main(int argc, char** argv) {
    return examples::command_line("Prints 2 * x + y for x = 1, 2, 3, 4 and y = 10.").run(argc, argv, saxpy);
}
