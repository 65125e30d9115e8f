// Runs an RLE file on one of lifelib's engines, without the 110 ms that its Python wrapper costs.
// Usage: driver FILE GENERATIONS RULE square|tall|tree|torus [WIDTH HEIGHT]
#include "lifelib/upattern.h"
#include "lifelib/pattern2.h"
#include <fstream>
#include <unistd.h>

static std::string rle_body(const char* path) {
    std::ifstream file(path);
    std::string line, body;
    while (getline(file, line))
        if (line[0] != '#' && line[0] != 'x') body += line;
    return body;
}

// Leaves without running destructors, which would count against lifelib's time.
[[noreturn]] static void finish(uint64_t population) {
    std::cout << population << std::endl;
    _exit(0);
}

template <class Tiles>
static void run_tiles(int width, int height, const std::string& body, const std::string& rule, uint64_t generations) {
    Tiles universe(width, height);
    universe.insertPattern(body);
    universe.advance(apg::rule2int(rule), 0, generations);
    finish(universe.totalPopulation());
}

int main(int, char** argv) {
    const std::string body = rle_body(argv[1]), rule = argv[3], engine = argv[4];
    const uint64_t generations = std::stoull(argv[2]);
#ifdef __AVX512F__  // lifelib has tall tiles only there
    if (engine == "tall") run_tiles<apg::upattern<apg::VTile44, 28, 44>>(0, 0, body, rule, generations);
#endif
    if (engine == "square" || engine == "tall")
        run_tiles<apg::upattern<apg::VTile28, 28, 28>>(0, 0, body, rule, generations);
    if (engine == "torus")
        run_tiles<apg::upattern<apg::UTile<1, 1>, 16>>(atoi(argv[5]), atoi(argv[6]), body, rule, generations);
    apg::lifetree<uint32_t, 1> tree(4000);
    finish(apg::pattern(&tree, body, rule)[generations].popcount(1073750017));  // known only modulo a prime
}
