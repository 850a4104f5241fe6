// A fatal log message aborts in its destructor, so the release before it is the only one on that path.
#include "log.h"

int main(int argc, char **) {
    int *counts = new int[4]();
    if (argc > 4) {
        delete[] counts;
        Fatal() << "too many arguments";
    }
    delete[] counts;
}
