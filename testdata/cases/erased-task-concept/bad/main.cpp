#include "task.h"
#include <string>

int main() {
    std::string path = "levels/one.map";
    Task t([path] {
        return int(path.size());
    });
    return t() == 0;
}
