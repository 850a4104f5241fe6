// Corrected form of: the list from scandir is released with delete[].
#include <cstdlib>
#include <dirent.h>

int main() {
    dirent **entries;
    const int count = scandir(".", &entries, nullptr, alphasort);
    if (count < 0) return 1;
    for (int i = 0; i < count; ++i) std::free(entries[i]);
    std::free(entries);
}
