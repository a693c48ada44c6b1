#include "app/cli/program.h"
#include "core/questions/scenario.h"
#include "core/suites/stock_suites.h"
#include "platform/process.h"

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only if printing an error runs out of memory
    using namespace threadlat;
    return cli::run_command(argc, argv, [] {
        return cli::Program{.catalogue = Catalogue(stock_suites(), all_recipes()),
                            .command = platform::executable_path(),
                            .is_stock = true};
    });
}
