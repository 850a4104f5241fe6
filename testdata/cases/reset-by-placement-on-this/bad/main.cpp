// A reset method reconstructs the object over itself without destroying it.
#include "stats.h"

int main() {
    Stats stats;
    stats.samples.push_back(1);
    stats.reset();
}
